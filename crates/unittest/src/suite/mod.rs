//! Suites, as their files state them.

mod assertion;
mod fields;
mod read;
mod setup;

use std::path::PathBuf;

pub use assertion::{Assertion, Check, FindingFilter, Selection, Selector, ValueCheck};
pub use read::{Source, read_suites};
pub use setup::{Command, Setup};

use helmloupe_project::Problem;
use helmloupe_text::Span;

pub struct Suite {
    pub name: String,
    pub file: PathBuf,
    /// What tells its snapshots from those of the file's other suites.
    pub snapshot_id: String,
    /// The chart that it belongs to: `demo`, or `demo/charts/redis`.
    pub route: String,
    /// Patterns for the templates that are loaded.
    pub templates: Vec<String>,
    pub excluded: Vec<String>,
    pub includes_crds: bool,
    pub tests: Vec<Test>,
    pub warnings: Vec<Problem>,
}

pub struct Test {
    pub name: String,
    pub span: Option<Span>,
    /// With its suite's filled in.
    pub setup: Setup,
    /// Those that its assertions are about, if not all of its suite's.
    pub templates: Vec<String>,
    /// Why it is not run.
    pub skip: Option<String>,
    /// Whether an assertion is skipped when its selector finds no document.
    pub skips_empty: bool,
    pub assertions: Vec<Assertion>,
}

impl Suite {
    /// What Helm calls a template that a suite names: `demo/templates/service.yaml`.
    pub fn full_name(&self, name: &str) -> String {
        let has_folder =
            ["templates", "charts", "crds", "**"].iter().any(|it| name.starts_with(it));
        let folder = if has_folder { "" } else { "templates" };
        let mut parts = Vec::new();
        for part in [&self.route, folder, name].into_iter().flat_map(|it| it.split('/')) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }
}
