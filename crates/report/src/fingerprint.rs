//! Names for findings that outlast edits around them.
//!
//! A fingerprint leaves out line numbers, the wording of messages, the working folder, secrets and
//! the other releases of the run. Baselines store it, so changing its recipe needs a new baseline version.

use data_encoding::HEXLOWER;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Place, ShownFinding, Target};

/// Gives the findings of one target their fingerprints. Those that are alike are numbered in order.
///
/// A finding that lies wholly in a chart or in values files is one and the same for all releases
/// that have it. Any other belongs to its release.
pub fn assign(findings: &mut [ShownFinding], target: &Target) {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for finding in findings {
        let setting = finding.related.iter().find(|related| related.is_setting());
        let places = || finding.place.iter().chain(setting.map(|related| &related.place));
        let is_own = |place: &Place| target.own_files.contains(&place.file);
        let is_shared = places().any(|place| place.is_on_disk) && !places().any(is_own);
        let owner = if is_shared { "" } else { &target.identity };
        let files: Vec<_> = places().map(|place| target.stable_name(place)).collect();
        let key = [owner, &files.join("\0"), &finding.essence].join("\0");
        let count = seen.entry(key.clone()).or_default();
        *count += 1;
        finding.fingerprint = digest(&format!("{key}\0{count}"));
    }
}

pub fn digest(text: &str) -> String {
    HEXLOWER.encode(&Sha256::digest(text)[..16])
}
