use crate::finding::{Finding, Severity};
use helmloupe_text::Span;

rule! {
    /// The output is no longer the one that was approved.
    ///
    /// The report lists each change, as `diff` would. Lists that are only in another order, where
    /// order means nothing, do not count. A changed secret does, and stays masked.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   LOG_LEVEL: debug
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
    ///   LOG_LEVEL: debug
    /// ```
    pub struct Drifted = "snapshot/drift";
}

impl Drifted {
    /// `field` is the header's `release` or `namespace`.
    pub fn of_field(file: &str, span: Span, field: &str) -> Finding {
        let message = format!("{file} was approved for another {field}").into();
        Finding { message, ..Self::finding(file, span, 0) }
    }

    pub fn finding(file: &str, span: Span, changes: usize) -> Finding {
        let places = if changes == 1 { "place" } else { "places" };
        let message = format!("the output differs from {file} in {changes} {places}");
        let help = Some("if that is meant, approve it with `helmloupe snapshot --update`".into());
        Finding { help, ..Finding::new(Self::PAGE, Severity::Error, Some(span), message.into()) }
    }
}
