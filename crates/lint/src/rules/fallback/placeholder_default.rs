use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::{Layer, Role};

rule! {
    /// A default that only stands for "put yours here" reaches the output. Always a note.
    ///
    /// These are `changeme` and the like, and addresses under `example.com`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: shop
    /// data:
    ///   url: {{ .Values.url | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// url: https://shop.example.com
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// url: https://shop.corp.internal
    /// ```
    pub struct PlaceholderDefault = "fallback/placeholder-default";
}

const PLACEHOLDERS: &[&str] = &[
    "changeme",
    "change-me",
    "change_me",
    "changeit",
    "replaceme",
    "replace-me",
    "replace_me",
    "example.com",
    "example.org",
    "example.net",
    "chart-example.local",
    "your-domain",
    "yourdomain",
];

impl Rule for PlaceholderDefault {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let mut seen = rustc_hash::FxHashSet::default();
        for (id, config) in analysis.outputs() {
            for run in config.text.runs().iter().filter(|run| run.origin.carries_value()) {
                let Some(value) = run.origin.value() else { continue };
                let is_candidate = value.layer == Layer::Default
                    && value.role == Role::String
                    && (8..100).contains(&value.typed.len());
                if !is_candidate || !seen.insert(run.origin.root().id()) {
                    continue;
                }
                let typed = value.typed.to_str().to_ascii_lowercase();
                if PLACEHOLDERS.iter().any(|placeholder| typed.contains(placeholder)) {
                    let message = format!("`{}` still has the chart's placeholder", value.path);
                    report
                        .in_config(Severity::Note, id, run.range(), message)
                        .value(value)
                        .help("set your own");
                }
            }
        }
    }
}
