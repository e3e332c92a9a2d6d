//! Entries of the configuration that a typo keeps from applying.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::compose::Source;
use crate::problem::Problem;
use crate::project::Project;

/// How many keystrokes a file's name may be off by, to be taken for a typo.
const MOST_SLIPS: usize = 2;

impl Project {
    pub(crate) fn declared_in_vain(&self, sources: &[Source]) -> Vec<Problem> {
        let charts: Vec<_> = sources.iter().map(|source| source.configured_as.as_path()).collect();
        let exists = |path: &Path| self.files.kind(path).is_ok();
        let mut problems = self.settings.unmatched(&charts, &exists);
        let expected: Vec<_> =
            charts.iter().flat_map(|it| self.settings.per_chart_files(it)).collect();
        let in_use = sources.iter().flat_map(|it| self.environments(it)).flat_map(|it| it.values);
        let known: FxHashSet<_> = in_use.chain(expected.iter().cloned()).collect();
        // One chart of several may lack an environment on purpose, but not with such a file there.
        if problems.is_empty() {
            let missing = expected.iter().filter(|path| !exists(path));
            problems.extend(missing.filter_map(|path| self.misnamed(path, &known)));
        }
        problems
    }

    fn misnamed(&self, missing: &Path, known: &FxHashSet<PathBuf>) -> Option<Problem> {
        let name = missing.file_name()?.to_string_lossy();
        let folder = Path::new(".").join(missing.parent()?);
        let siblings = self.files.list(&folder).ok()?.into_iter().map(|(name, _)| name);
        let is_near = |other: &std::ffi::OsString| {
            let stem = name.split('.').next().unwrap_or_default();
            let slips = strsim::damerau_levenshtein(&name, &other.to_string_lossy());
            slips <= MOST_SLIPS.min(stem.len().div_ceil(4))
        };
        let mut near = siblings.filter(is_near).map(|name| missing.with_file_name(name));
        let found = near.find(|path| !known.contains(path))?;
        let message = format!(
            "no environment reads {}, and one is left out because there is no {}",
            found.display(),
            missing.display()
        );
        Some(
            Problem::not_checked(message, self.settings.place_of_charts())
                .with_help("rename the file"),
        )
    }
}
