use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_formats::Dialect;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A stray `-` splits one item of a list in two.
    ///
    /// The settings after it no longer apply to the item that they were written for, and both
    /// halves are often valid. It is reported where an item has nothing that says what it is for,
    /// such as a `port`, a `host` or a `name`, and has only keys that the item before it lacks.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: checks
    /// data:
    ///   checks.yaml: |
    ///     endpoints:
    ///       - port: https
    ///       - timeout: 5s
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: checks
    /// data:
    ///   checks.yaml: |
    ///     endpoints:
    ///       - port: https
    ///         timeout: 5s
    /// ```
    pub struct SplitItem = "reference/split-item";
}

/// The keys that say what an item of any list is.
const NAMES: &[&str] = &["name", "job_name", "alert", "record"];

/// The keys of which an item of this list needs one.
fn subjects(list: &str) -> &'static [&'static str] {
    match list {
        "endpoints" | "podMetricsEndpoints" => &["port", "targetPort", "portNumber", "name", "url"],
        "rules" => &["host", "alert", "record", "name"],
        "tls" => &["hosts"],
        _ => NAMES,
    }
}

impl Rule for SplitItem {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs() {
            // Kubernetes' own kinds require their names, and a definition only describes lists.
            let is_known = config.parent.is_none()
                && analysis
                    .resource_of(config)
                    .is_none_or(|it| it.is_built_in() && it.kind() != "Ingress");
            if is_known
                || config.reading.error.is_some()
                || !config.dialect().is_some_and(Dialect::is_yaml)
            {
                continue;
            }
            let mut check = |key: Option<&Node>, list: &Node| {
                let Some(key) = key.filter(|_| list.items().len() > 1) else { return };
                let subjects = subjects(key.as_str().unwrap_or_default());
                let subject =
                    |item: &Node| subjects.iter().copied().find(|it| item.get(it).is_some());
                for pair in list.items().windows(2) {
                    let (Some(subject), None) = (subject(&pair[0]), subject(&pair[1])) else {
                        continue;
                    };
                    let keys = pair[1].entries();
                    let is_new = |key: &Node| pair[0].position(key.text().as_bytes()).is_none();
                    let Some(first) =
                        keys.first().filter(|_| keys.iter().all(|it| is_new(&it.key)))
                    else {
                        continue;
                    };
                    let message = text![
                        wording::quoted(first.name()),
                        " starts a new item of ",
                        wording::quoted(key.text()),
                        format!(", which has no `{subject}`")
                    ];
                    let finding = report
                        .in_config(Severity::Warning, id, first.key.range(), message)
                        .related(wording::typed_at(config, first.key.range()), "typed here")
                        .related(config.text.written_at(pair[0].range()), "the item before it")
                        .help("if it belongs to the item before it, replace its `-` with a space");
                    if let Some(origin) = config.text.origin_at(first.key.range().start) {
                        finding.origin(origin);
                    }
                }
            };
            config.reading.documents.iter().for_each(|root| root.walk(&mut check));
        }
    }
}
