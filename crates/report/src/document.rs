//! A report as JSON and report templates have it.

use serde::Serialize;

use super::summary::{Summary, headline};
use super::{Comparison, Report, ShownConfig, ShownFinding, Target};

const VERSION: u32 = 1;

impl Report {
    pub(super) fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            findings: &'a [ShownFinding],
            #[serde(flatten)]
            comparison: Option<Comparison>,
            fixed: &'a [ShownFinding],
            configs: &'a [ShownConfig],
            targets: &'a [Target],
            summary: Summary,
            headline: String,
        }
        Document {
            version: VERSION,
            findings: &self.findings,
            comparison: self.comparison(),
            fixed: &self.fixed,
            configs: &self.configs,
            targets: &self.targets,
            summary: Summary::of(self),
            headline: headline(self),
        }
    }
}
