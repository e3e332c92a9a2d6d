use crate::finding::{Finding, Severity};
use helmloupe_text::Span;

rule! {
    /// A snapshot's chart, values file or environment is gone, so nothing is compared with it.
    ///
    /// It still looks like approved output, and no longer guards anything.
    /// `helmloupe snapshot --update` deletes it.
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
    ///
    /// ```yaml snapshots/staging.yaml
    /// helmloupe-snapshot: 1
    /// chart: .
    /// values: [staging.yaml]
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
    ///
    /// ## Good
    ///
    /// ```yaml staging.yaml
    /// # Staging runs with the defaults.
    /// ```
    pub struct Stale = "snapshot/stale";
}

impl Stale {
    pub fn finding(span: Span, reason: &str) -> Finding {
        let message = format!("{} is stale: {reason}", span.file.name());
        let help = Some("delete it, as `helmloupe snapshot --update` does".into());
        Finding { help, ..Finding::new(Self::PAGE, Severity::Warning, Some(span), message.into()) }
    }
}
