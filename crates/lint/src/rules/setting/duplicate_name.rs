use crate::finding::Report;
use crate::rules::Rule;
use crate::rules::wording::{quoted, typed_at};
use helmloupe_analysis::Analysis;
use helmloupe_programs::Problem;
use helmloupe_text::text;

rule! {
    /// Two parts of a config have the same name, and the program wants each name once.
    ///
    /// It often comes from adding to a list that the chart already fills, such as a scrape job that has
    /// the name of a default one.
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
    ///   scrape_configs: [{job_name: shop}, {job_name: shop}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   scrape_configs: [{job_name: shop}, {job_name: blog}]
    /// ```
    pub struct DuplicateName = "setting/duplicate-name";
}

impl Rule for DuplicateName {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for found in analysis.setting_faults() {
            if let Problem::Repeated { noun, name, first } = &found.fault.problem {
                let config = &analysis.configs[found.config];
                let first = typed_at(config, first.clone())
                    .or_else(|| config.text.written_at(first.clone()));
                let what = text![format!("there is already a {noun} "), quoted(name)];
                super::add(analysis, report, found, what).related(first, "first here");
            }
        }
    }
}
