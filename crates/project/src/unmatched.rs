//! Entries of the configuration that a typo keeps from applying.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::compose::Source;
use crate::problem::Problem;
use crate::project::{Project, SETTINGS_NAMES};
use crate::request::Configuration;
use helmloupe_text::Span;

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

    /// The configurations among some files, and in some charts, that the run does not read.
    pub(crate) fn unread_settings<'a>(
        &self,
        files: impl Iterator<Item = &'a PathBuf>,
        charts: impl Iterator<Item = &'a Path>,
    ) -> Vec<Problem> {
        if !matches!(self.request.configuration, Configuration::Nearest) {
            return Vec::new();
        }
        let own = self.settings.file().and_then(|it| it.disk_path()).map(|it| self.real(it));
        let named =
            files.filter(|path| SETTINGS_NAMES.iter().any(|name| path.ends_with(name))).cloned();
        let in_charts = charts.flat_map(|chart| SETTINGS_NAMES.map(|name| chart.join(name)));
        let is_unread = |path: &PathBuf| {
            self.files.is_file(path)
                && Some(self.real(path)) != own
                && !self.settings.excludes(path)
        };
        let problem = |path: PathBuf| {
            let span = self.files.text(&path).ok().map(|file| Span::new(&file, file.line_range(1)));
            Problem::not_checked("this configuration is not read, so what it declares is not checked", span)
                .with_help("run helmloupe in its folder or give --config, and here list that folder under `exclude`")
        };
        named.chain(in_charts).filter(is_unread).map(problem).collect()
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
