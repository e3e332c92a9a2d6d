//! What the flags ask of a run.

use std::path::PathBuf;

use crate::explain::Explainer;
use crate::results::Note;
use crate::snapshot::SnapshotMode;
use helmloupe_analysis::Secrets;
use helmloupe_project::Problem;

pub struct Options {
    /// For the files of suites, from a chart's folder.
    pub patterns: Vec<String>,
    /// Patterns for values files that every test takes.
    pub values: Vec<String>,
    /// The folder, inside a chart, of a chart that renders suites.
    pub suites_chart: Option<PathBuf>,
    pub with_subcharts: bool,
    pub is_strict: bool,
    pub fails_fast: bool,
    pub skips_schema_validation: bool,
    pub runs_post_renderers: bool,
    pub snapshots: SnapshotMode,
    /// Where each template's last output is written.
    pub debug_folder: Option<PathBuf>,
    pub measures_coverage: bool,
    pub shows_secrets: bool,
}

impl Options {
    /// For a problem that no render has a part in.
    pub(crate) fn note(&self, problem: &Problem) -> Note {
        let secrets = if self.shows_secrets { Secrets::shown() } else { Secrets::default() };
        Explainer(&secrets).note(problem)
    }
}
