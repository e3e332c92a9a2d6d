//! Names for findings that outlast edits around them.
//!
//! A fingerprint leaves out line numbers, the release's name, the wording of messages, the working
//! folder and secrets. Baselines store it, so changing its recipe needs a new baseline version.

use std::path::Path;

use data_encoding::HEXLOWER;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::place::Excerpt;
use super::{Mask, ShownFinding, Target};
use helmloupe_lint::finding::Finding;

/// The part of a fingerprint that needs the finding as it was before it was shown.
pub fn essence(finding: &Finding, mask: &Mask<'_>) -> String {
    let mask = mask.strict();
    let source = match &finding.span {
        Some(span) => {
            let Excerpt { before, marked, .. } = Excerpt::of(span, mask);
            before + marked.lines().next().unwrap_or_default()
        }
        None => mask.text(&finding.message).replace(|c: char| c.is_ascii_digit(), ""),
    };
    let value = finding.value.as_ref().map(ToString::to_string).unwrap_or_default();
    [finding.rule(), &value, &source.replace(char::is_whitespace, "")].join("\0")
}

/// Gives each finding its fingerprint. Findings that are alike are numbered in order.
pub fn assign(findings: &mut [ShownFinding], targets: &[Target]) {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for finding in findings {
        let target = finding.targets.first().and_then(|at| targets.get(*at));
        let inside = |file: &str| {
            let (file, chart) = (Path::new(file), target.map_or("", |target| &target.path));
            let is_here = chart == "." && !file.starts_with("..") && file.is_relative();
            let within = if is_here { Some(file) } else { file.strip_prefix(chart).ok() };
            let within = within.filter(|within| !within.as_os_str().is_empty());
            within.or(file.file_name().map(Path::new)).unwrap_or(file).display().to_string()
        };
        let file = finding.place.as_ref().map(|place| inside(&place.file)).unwrap_or_default();
        let set_in = finding.related.iter().find(|related| related.is_setting());
        let set_in = set_in.map(|related| inside(&related.place.file)).unwrap_or_default();
        let chart = finding.chart.as_deref().unwrap_or_default();
        let key = [chart, &file, &set_in, &finding.essence].join("\0");
        let count = seen.entry(key.clone()).or_default();
        *count += 1;
        finding.fingerprint = digest(&format!("{key}\0{count}"));
    }
}

pub fn digest(text: &str) -> String {
    HEXLOWER.encode(&Sha256::digest(text)[..16])
}
