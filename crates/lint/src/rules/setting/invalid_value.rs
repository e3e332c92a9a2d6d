use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::quoted;
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;
use helmloupe_text::Text;
use helmloupe_text::text;

rule! {
    /// A setting has a value that its program does not accept: a wrong type, an unknown unit, a number out
    /// of range, or a word that is not among the choices.
    ///
    /// Units differ between programs. Kubernetes' `512Mi` is no size to Redis, and Prometheus' `1d` is no
    /// duration to Vault. It is an error if the table covers the image's version, and a warning
    /// otherwise. A value with a placeholder, a random value and a stand-in are not judged.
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
    ///     scrape_interval: 2min
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   global:
    ///     scrape_interval: 2m
    /// ```
    pub struct InvalidValue = "setting/invalid-value";
}

impl Rule for InvalidValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            let subject = |setting: &Text| match setting.is_empty() {
                true => "the config".into(),
                false => quoted(setting),
            };
            match &found.fault.problem {
                Problem::Invalid { setting, value, expected, meant } => {
                    let given = value.as_ref().map(|value| text![", not ", quoted(value)]);
                    let what =
                        text![subject(setting), " takes ", expected, given.unwrap_or_default()];
                    let finding = super::add(analysis, report, found, what);
                    if let Some(meant) = meant {
                        finding.help(format!("did you mean `{meant}`?"));
                    }
                }
                Problem::Mismatch { setting, why } => {
                    super::add(
                        analysis,
                        report,
                        found,
                        text![subject(setting), " does not fit its schema (", why, ")"],
                    );
                }
                _ => {}
            }
        }
    }
}
