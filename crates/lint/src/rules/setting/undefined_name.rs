use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::quoted;
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;
use helmloupe_text::text;

rule! {
    /// A config refers to a part of itself that is not there.
    ///
    /// A route names a receiver, a frontend a backend, a router a service, a pipeline an exporter. Helm
    /// drops a key whose value is null when it merges values, so write `{}` for a part without settings.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: monitoring
    /// data:
    ///   alertmanager.yml: |
    ///     {{- toYaml .Values.config | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// config:
    ///   route: {receiver: on-call}
    ///   receivers: [{name: oncall}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   route: {receiver: oncall}
    ///   receivers: [{name: oncall}]
    /// ```
    pub struct UndefinedName = "setting/undefined-name";
}

impl Rule for UndefinedName {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            if let Problem::Undefined { noun, name, meant } = &found.fault.problem {
                let what = text![format!("there is no {noun} "), quoted(name)];
                let finding = super::add(analysis, report, found, what);
                if let Some(meant) = meant {
                    finding.help(text!["did you mean ", quoted(meant), "?"]);
                }
            }
        }
    }
}
