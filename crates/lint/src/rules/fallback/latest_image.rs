use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::Layer;

rule! {
    /// An image falls back to `latest`. Always a note.
    ///
    /// It has no tag, or the tag `latest` that the user did not ask for. What runs then depends on
    /// the day on which each node pulled it.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: web
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: "nginx:{{ .Values.tag }}"
    /// ```
    ///
    /// ```yaml values.yaml
    /// tag: latest
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// tag: 1.29.1
    /// ```
    pub struct LatestImage = "fallback/latest-image";
}

impl Rule for LatestImage {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (resource, container) in analysis.containers().filter(|_| analysis.rendered.is_some()) {
            let Some(image) = container.node.get("image").filter(|image| !image.text().is_empty())
            else {
                continue;
            };
            let tag = &container.image()[container.repository().len()..];
            let value =
                image.text().origin_at(image.text().len() - 1).and_then(|origin| origin.value());
            if tag.is_empty()
                || (tag == ":latest" && value.is_none_or(|value| value.layer == Layer::Default))
            {
                let message =
                    format!("the image of container {} falls back to `latest`", container.name());
                let finding = report
                    .in_resource(Severity::Note, resource, image, message)
                    .help("set a tag or a digest");
                if let Some(value) = value {
                    finding.value(value);
                }
            }
        }
    }
}
