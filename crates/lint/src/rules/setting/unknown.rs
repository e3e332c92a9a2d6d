use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::quoted;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::SettingFault;
use helmloupe_programs::Problem;
use helmloupe_programs::{Certainty, Hint};
use helmloupe_text::text;

rule! {
    /// A config has a setting that its program does not have, at least not at that level.
    ///
    /// The finding says whether the program refuses the config or ignores the setting. A table of
    /// settings ages, so this is an error only if the tag of the program's image is a version that the
    /// table covers. Otherwise it is a warning if the name is one letter or one level from a known
    /// setting, and a note if not. The same goes for the names of functions in PromQL and in templates.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: monitoring
    /// data:
    ///   prometheus.yml: |
    ///     {{- toYaml .Values.config | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// config:
    ///   global:
    ///     scrape_intervall: 30s
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   global:
    ///     scrape_interval: 30s
    /// ```
    pub struct UnknownSetting = "setting/unknown";
}

impl Rule for UnknownSetting {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            let Problem::Unknown { noun, name, hint } = &found.fault.problem else { continue };
            let is_misplaced =
                matches!(hint, Some(Hint::Inside(_) | Hint::Outside | Hint::OnlyIn(_)));
            let what = match is_misplaced {
                true => text![quoted(name), " is in the wrong place"],
                false => text![quoted(name), format!(" is not a known {noun}")],
            };
            let finding = super::add(analysis, report, found, what);
            if let Some(help) =
                hint.as_ref().map(|hint| advice(found, hint)).or_else(|| doubt(found))
            {
                finding.help(help);
            }
        }
    }
}

fn advice(found: &SettingFault, hint: &Hint) -> String {
    let own = found.by.version.map(|it| format!(", and the image is {it}")).unwrap_or_default();
    match hint {
        Hint::Meant(name) => format!("did you mean `{name}`?"),
        Hint::Inside(name) => format!("move it under `{name}`"),
        Hint::Outside => "move it one level up".into(),
        Hint::OnlyIn(places) => format!("it is allowed in: {}", places.join(", ")),
        Hint::Since(first) => format!("it was added in {first}{own}"),
        Hint::Until(last) => format!("it was removed after {last}{own}"),
    }
}

fn doubt(found: &SettingFault) -> Option<String> {
    let covered = found.by.covered().filter(|_| found.fault.certainty == Certainty::Possible)?;
    Some(format!(
        "the known settings are those of {covered}; a plugin or another version may have it"
    ))
}
