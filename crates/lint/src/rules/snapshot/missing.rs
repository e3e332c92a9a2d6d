use crate::finding::{Finding, Severity};
use helmloupe_text::Span;

rule! {
    /// No output has been approved for a chart and its values.
    ///
    /// Only `helmloupe snapshot` reports it. `--check` compares the snapshots that exist, and asks
    /// for no others.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   LOG_LEVEL: info
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml snapshots/default.yaml
    /// helmloupe-snapshot: 1
    /// chart: .
    /// release: release-name
    /// namespace: default
    /// helm: 4
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   LOG_LEVEL: info
    /// ```
    pub struct Missing = "snapshot/missing";
}

impl Missing {
    pub fn finding(file: &str, chart: Option<Span>) -> Finding {
        let message = format!("there is no snapshot {file}");
        let help = Some("write it with `helmloupe snapshot --update`".into());
        Finding { help, ..Finding::new(Self::PAGE, Severity::Error, chart, message.into()) }
    }
}
