use crate::analysis::Analysis;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, blame};
use crate::text;

rule! {
    /// A manifest is not YAML, so Helm refuses the whole release.
    ///
    /// Helm names a line of output that nobody can see. This finding names the template line, and
    /// the value that broke it if the manifest parses once that value is harmless.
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
        for (id, manifest) in analysis.manifests() {
            let Some(error) = &manifest.reading.error else { continue };
            let culprit = blame::culprit(analysis, id);
            match culprit.as_ref().and_then(|culprit| Some((culprit, culprit.origin.value()?))) {
                Some((culprit, value)) => {
                    let message =
                        text![format!("`{}` breaks the manifest: ", value.path), &error.message];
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
}
