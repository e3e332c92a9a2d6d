use super::NotChecked;
use crate::finding::{Finding, Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_helm::chart::WarningKind;

rule! {
    /// Helm renders the chart, but skips or misreads part of what it was given.
    ///
    /// It drops a manifest whose hook it does not know, ignores a map set where the chart has a
    /// scalar, and misreads files saved in some encodings.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: seed
    ///   annotations:
    ///     helm.sh/hook: pre-instal
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: seed
    ///   annotations:
    ///     helm.sh/hook: pre-install
    /// ```
    pub struct HelmWarning = "render/skipped-by-helm";
}

impl Rule for HelmWarning {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for warning in analysis.rendered.iter().flat_map(|rendered| &rendered.warnings) {
            let severity = match warning.kind {
                WarningKind::NotReproduced | WarningKind::SchemaMissing => {
                    let (span, message) = (warning.span.clone(), warning.message.clone());
                    report.push(Finding::new(NotChecked::PAGE, Severity::Warning, span, message));
                    continue;
                }
                WarningKind::CrdInstallHook if serves_helm_2_too(analysis) => Severity::Note,
                WarningKind::SavedAwkwardly
                | WarningKind::UnknownHook
                | WarningKind::CrdInstallHook => Severity::Warning,
                _ => Severity::Note,
            };
            let finding = report.add(severity, warning.span.clone(), &warning.message);
            if let Some(path) = &warning.value {
                finding.path(path);
            }
        }
    }
}

/// A chart for both Helm 2 and 3 has each CRD twice: under the hook `crd-install`, and in `crds/`.
fn serves_helm_2_too(analysis: &Analysis) -> bool {
    let charts = analysis.input.chart().into_iter().flat_map(|top| top.all());
    let mut assets = charts.flat_map(|chart| chart.assets().iter());
    assets.any(|asset| asset.path.starts_with("crds/"))
}
