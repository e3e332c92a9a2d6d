use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::quoted;
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;
use helmloupe_text::text;

rule! {
    /// A setting that the program requires is not set.
    ///
    /// Some are required only with others: an email receiver needs a `smarthost` unless `global` has an
    /// `smtp_smarthost`.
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
    ///   scrape_configs:
    ///     - static_configs: [{targets: ['shop:8080']}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   scrape_configs:
    ///     - job_name: shop
    ///       static_configs: [{targets: ['shop:8080']}]
    /// ```
    pub struct MissingSetting = "setting/missing";
}

impl Rule for MissingSetting {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            if let Problem::Missing { within, needed } = &found.fault.problem {
                let subject = if within.is_empty() { "the config".into() } else { quoted(within) };
                super::add(analysis, report, found, text![subject, format!(" needs {needed}")]);
            }
        }
    }
}
