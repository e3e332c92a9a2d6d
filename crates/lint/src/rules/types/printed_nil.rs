use super::landing::{artifacts, landings};
use crate::edits::{Aim, Fault, Proposal};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::Artifact;
use helmloupe_text::text;

rule! {
    /// An unset value is printed as `<nil>` or `<no value>`.
    ///
    /// A bare action prints nothing for it, but `toString`, `print` and `%v` spell it out, and the
    /// text `<nil>` then gets past `default`. Helm removes `<no value>` only from the final output,
    /// so it survives inside `b64enc`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   region: {{ .Values.region | toString | default "eu" | quote }}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   region: {{ .Values.region | default "eu" | toString | quote }}
    /// ```
    pub struct PrintedNil = "type/printed-nil";
}

impl Rule for PrintedNil {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let encoded = landings(analysis, |origin, bytes| {
            bytes == b"<no value>" && origin.stage() != Some(bytes)
        });
        for landing in artifacts(analysis, &[Artifact::Nil]).into_iter().chain(encoded) {
            let start = format!("{} is not set, and is printed as ", landing.subject());
            landing
                .report(
                    analysis,
                    report,
                    Severity::Warning,
                    text![start, wording::quoted(&landing.text())],
                )
                .help("set it, or put `default` or `required` before it becomes text");
        }
    }

    /// Only for a value that is printed by itself. As part of an address, say, it is simply missing.
    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let action = fault.actions().into_iter().next()?;
        // `quote` prints nothing for nil, and anything else as `toString` does.
        let at = action.find(&["toString"]).filter(|at| action.find(&["quote"]) == Some(at + 1))?;
        let edits = vec![action.remove(at)];
        Some(vec![Proposal::new("leave `toString` out", edits, Aim::Marks)])
    }
}
