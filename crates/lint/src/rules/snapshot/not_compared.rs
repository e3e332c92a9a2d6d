use crate::finding::{Finding, Severity};
use helmloupe_text::Span;

rule! {
    /// A snapshot, or the secrets in it, could not be compared in this run.
    ///
    /// It was written with a key that is not set now, as in a pull request from a fork, with flags
    /// that this run does not have, or in format 1 without a key. It is always a note.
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
    /// key-id: 5f0c2a9e41d7b386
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
    ///   LOG_LEVEL: info
    /// ```
    pub struct NotCompared = "snapshot/not-compared";
}

impl NotCompared {
    pub fn without_key(span: Span) -> Finding {
        Self::finding(
            span,
            "is compared without its secrets",
            "set HELMLOUPE_SNAPSHOT_KEY to compare those too",
        )
    }

    pub fn without_digests(span: Span) -> Finding {
        Self::finding(
            span,
            "has format 1 and no key, so it is compared without its secrets",
            "write it again with `helmloupe snapshot --update`",
        )
    }

    pub fn other_options(span: Span) -> Finding {
        Self::finding(
            span,
            "is for another release or cluster, and is not compared",
            "give the flags that its header names",
        )
    }

    pub fn other_values(span: Span) -> Finding {
        Self::finding(
            span,
            "is for other values, and is not compared",
            "give those flags, or delete it",
        )
    }

    fn finding(span: Span, limit: &str, help: &str) -> Finding {
        let message = format!("{} {limit}", span.file.name());
        Finding {
            help: Some(help.into()),
            ..Finding::new(Self::PAGE, Severity::Note, Some(span), message.into())
        }
    }
}
