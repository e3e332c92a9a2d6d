use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::quoted;
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;
use helmloupe_text::text;

rule! {
    /// A setting is written in a language of its own, and is not valid there.
    ///
    /// The languages are PromQL, regular expressions, Go templates in alerts, Alertmanager's matchers,
    /// Traefik's rules, cron schedules and URLs. Regular expressions are judged in the program's own
    /// flavour: Go's has no look-ahead and no back references.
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
    ///   remote_write:
    ///     - url: http://mimir/api/v1/push
    ///       write_relabel_configs:
    ///         - {source_labels: [__name__], regex: '(?!go_).*', action: keep}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   remote_write:
    ///     - url: http://mimir/api/v1/push
    ///       write_relabel_configs:
    ///         - {source_labels: [__name__], regex: 'go_.*', action: drop}
    /// ```
    pub struct InvalidExpression = "setting/invalid-expression";
}

impl Rule for InvalidExpression {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            if let Problem::Expression { language, setting, why } = &found.fault.problem {
                let what = text![
                    format!("the {language} in "),
                    quoted(setting),
                    " is not valid (",
                    why,
                    ")"
                ];
                super::add(analysis, report, found, what);
            }
        }
    }
}
