use std::sync::Arc;

use crate::edits::{Fault, Proposal, escaping, first_of, layout};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, blame};
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_text::text;
use helmloupe_text::{SourceFile, Span};

rule! {
    /// A manifest is not YAML, so Helm refuses the whole release.
    ///
    /// Helm names a line of output that nobody can see. This finding names the template line, and
    /// the value that broke it if the manifest parses once that value is harmless.
    ///
    /// In a file of plain manifests it also reports what kubectl cannot apply: a document without a
    /// `kind`, and documents that only a carriage return separates.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: portal
    /// data:
    ///   banner: {{ .Values.banner }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// banner: "Note: closed on Friday"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: portal
    /// data:
    ///   banner: {{ .Values.banner | quote }}
    /// ```
    pub struct InvalidManifest = "render/invalid-manifest";
}

impl Rule for InvalidManifest {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if let Subject::Manifests(file) = &analysis.input.subject {
            check_plain(analysis, file, report);
        }
        for definition in analysis.broken_definitions() {
            if let Some(error) = &definition.reading.error {
                let message = text!["this file in `crds/` is not YAML: ", &error.message];
                report.add(
                    Severity::Error,
                    definition.text.written_at(error.range.clone()),
                    message,
                );
            }
        }
        for (id, manifest) in analysis.manifests() {
            let Some(error) = &manifest.reading.error else { continue };
            let culprit = blame::culprit(analysis, id);
            match culprit.as_ref().and_then(|culprit| Some((culprit, culprit.origin.value()?))) {
                Some((culprit, value)) => {
                    let cause = match value.typed.as_bytes().starts_with(b"{{") {
                        true => text!["YAML reads its `{{` as a map"],
                        false => error.message.clone(),
                    };
                    let message = text![format!("`{}` breaks the manifest: ", value.path), cause];
                    let help = if value.typed.as_bytes().contains(&b'\n') {
                        "indent all of its lines with `nindent`, under a key that ends in `|`"
                    } else {
                        "pass it through `quote`"
                    };
                    report
                        .in_config(Severity::Error, id, culprit.range.clone(), message)
                        .origin(&culprit.origin)
                        .help(help);
                }
                None => {
                    let message = text!["the manifest is not YAML: ", &error.message];
                    let finding =
                        report.in_config(Severity::Error, id, error.range.clone(), message);
                    if let Some(origin) = manifest.text.origin_at(error.range.start) {
                        finding.origin(origin);
                    }
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        first_of([
            escaping::in_template(fault),
            Some(layout::aligned_nearby(fault)),
            escaping::in_values(fault),
        ])
    }
}

fn check_plain(analysis: &Analysis, file: &Arc<SourceFile>, report: &mut Report<'_>) {
    if let Some(at) = memchr::memmem::find(file.bytes(), b"\r---") {
        let message =
            text!["kubectl starts no new document at a `---` after a lone carriage return"];
        report
            .add(Severity::Error, Some(Span::new(file, at + 1..at + 4)), message)
            .help("save the file with LF or CRLF line ends");
    }
    for (id, manifest) in analysis.manifests().filter(|(_, it)| it.reading.error.is_none()) {
        let Some(root) = manifest.reading.root().filter(|root| root.is_map()) else { continue };
        if root.get("kind").is_none_or(|kind| kind.is_null() || kind.text().is_empty()) {
            let first = root.entries().first().map_or(root, |entry| &entry.key);
            let message = text!["this document has no `kind`, so it is not a Kubernetes object"];
            report.in_config(Severity::Error, id, first.range(), message);
        }
    }
}
