//! One chart, loaded once for all its tests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::options::Options;
use crate::render::ValuesFiles;
use crate::suite::Suite;
use helmloupe_analysis::Input;
use helmloupe_helm::chart::Chart;
use helmloupe_lint::check::Policy;
use helmloupe_template::KeyPool;
use helmloupe_text::{Disk, Files, SourceFile};

pub struct Bench<'a> {
    pub chart: Arc<Chart>,
    /// The chart as `--check` would take it, without values.
    pub base: Input,
    pub policy: &'a Policy,
    pub options: &'a Options,
    pub files: &'a ValuesFiles,
    pub keys: Arc<KeyPool>,
    /// The suites' own files, which are assets of the chart unless it ignores them.
    suite_files: FxHashSet<PathBuf>,
    spelt: Mutex<FxHashMap<String, bool>>,
}

impl<'a> Bench<'a> {
    pub fn new(
        (chart, base): (Arc<Chart>, Input),
        policy: &'a Policy,
        options: &'a Options,
        files: &'a ValuesFiles,
        suites: &[Suite],
    ) -> Self {
        let suite_files = suites.iter().filter_map(|it| Disk.real(&it.file).ok()).collect();
        Self {
            chart,
            base,
            policy,
            options,
            files,
            suite_files,
            keys: Arc::default(),
            spelt: Mutex::default(),
        }
    }

    /// Whether a word is in any file of the chart but its suites.
    pub fn spells(&self, word: &str) -> bool {
        let is_suite = |path: &Path| Disk.real(path).is_ok_and(|it| self.suite_files.contains(&it));
        let has = |file: &Arc<SourceFile>| {
            memmem::find(file.bytes(), word.as_bytes()).is_some()
                && !file.disk_path().is_some_and(is_suite)
        };
        let is_in = |chart: &Chart| {
            let (values, schema) =
                (chart.values_file().map(|it| &it.file), chart.schema().map(|it| &it.file));
            let assets = chart.assets().iter().map(|it| &it.file);
            chart.template_files().chain(values).chain(schema).chain(assets).any(has)
        };
        let mut known = self.spelt.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(word.into()).or_insert_with(|| self.chart.all().into_iter().any(is_in))
    }
}
