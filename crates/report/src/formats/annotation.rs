//! What the formats that pin text to a line of a repository have in common.

use std::path::Path;

use crate::shown::ShownFinding;
use crate::{Place, Report, ShownChange, Status, Target};

/// The message, and under it the label, the details and the fix.
pub fn full_text(finding: &ShownFinding, report: &Report) -> String {
    let mut lines = vec![finding.message.clone()];
    lines.extend(finding.label.clone());
    lines.extend(report.details(finding).iter().map(|(name, text)| format!("{name}: {text}")));
    let hunks = finding.fix.iter().flat_map(|fix| &fix.diff);
    lines.extend(hunks.flat_map(|hunk| &hunk.lines).map(ToString::to_string));
    lines.join("\n")
}

/// The first of a finding's places that is in a file on disk. A finding in a packaged dependency,
/// or about a flag, is pinned to a place on its way, or else to its target.
pub fn anchor(finding: &ShownFinding, report: &Report) -> Place {
    let mut places = finding.place.iter().chain(finding.related.iter().map(|it| &it.place));
    let on_disk = places.find(|place| place.is_on_disk).cloned();
    on_disk.or_else(|| report.target_of(finding).map(top_of)).unwrap_or_default()
}

/// The same for a change.
pub fn cause(change: &ShownChange, target: &Target) -> Place {
    change.place.clone().filter(|place| place.is_on_disk).unwrap_or_else(|| top_of(target))
}

/// A release's declaration, or else the first line of a chart's `Chart.yaml`, or of a file.
pub fn top_of(target: &Target) -> Place {
    if let Some(declared) = target.declared.as_ref().and_then(|it| it.place.clone()) {
        return declared;
    }
    let is_packed = [".tgz", ".gz"].iter().any(|ending| target.path.ends_with(ending));
    let is_folder = !is_packed && (target.chart.is_some() || target.status != Status::Checked);
    let file = match target.path.as_str() {
        "." => "Chart.yaml".to_owned(),
        path if is_folder => Path::new(path).join("Chart.yaml").display().to_string(),
        path => path.to_owned(),
    };
    Place { file, line: 1, column: 1, end_line: 1, end_column: 1, is_on_disk: true }
}
