//! What the command line hands to the TUI, so that it loads and checks just as `--check` does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::LoadError;
use helmloupe_lint::check::Policy;
use helmloupe_text::SourceFile;

pub trait Project: Send + Sync {
    /// The chart's folder or archive, or a file of manifests.
    fn path(&self) -> &Path;

    fn settings_file(&self) -> Option<PathBuf>;

    /// The names of the sets of values. Never empty, and the TUI starts in the first.
    fn environments(&self) -> &[String];

    /// The values files of an environment, lowest precedence first.
    fn files(&self, environment: usize) -> Result<Vec<PathBuf>, LoadError>;

    /// Reads the chart and the configuration as they are on disk now.
    fn load(&self) -> Result<Subject, LoadError>;

    /// What was loaded, in an environment, with `files` in place of that one's values files.
    fn input(
        &self,
        loaded: &Subject,
        environment: usize,
        files: &[Arc<SourceFile>],
    ) -> Result<Input, LoadError>;

    /// The check, with the configured severities and ignores.
    fn policy(&self) -> Arc<Policy>;
}
