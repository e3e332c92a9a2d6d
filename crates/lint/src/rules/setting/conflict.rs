use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;

rule! {
    /// Settings that are each valid do not go together.
    ///
    /// A scrape timeout is longer than its interval, or both a password and a password file are given. One
    /// of the two may be a default of the chart or of the program.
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
    ///   global: {scrape_interval: 5s, scrape_timeout: 10s}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   global: {scrape_interval: 5s, scrape_timeout: 5s}
    /// ```
    pub struct Conflict = "setting/conflict";
}

impl Rule for Conflict {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            if let Problem::Conflict { why } = &found.fault.problem {
                super::add(analysis, report, found, why.clone());
            }
        }
    }
}
