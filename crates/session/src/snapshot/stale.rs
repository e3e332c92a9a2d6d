//! Snapshots that nothing is compared with any more.

use std::path::{Path, PathBuf};

use super::header::inside;
use super::{Approved, Store};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::snapshot::{NotCompared, Stale};

impl Store {
    /// Whether a snapshot is of a chart at or below a path.
    pub fn is_below(&self, approved: &Approved, path: &Path) -> bool {
        let is_below =
            |path: String| path == "." || Path::new(&approved.header.chart).starts_with(path);
        inside(&self.root, path).is_some_and(is_below)
    }

    /// The values files of a snapshot that was made with `-f` alone, if they are all still there.
    pub fn values_of(&self, approved: &Approved, chart: &Path) -> Option<Vec<PathBuf>> {
        let header = &approved.header;
        let is_of_chart = inside(&self.root, chart).is_some_and(|chart| chart == header.chart);
        let files: Vec<_> = header.values.iter().map(|name| self.base.join(name)).collect();
        let can_repeat = header.environment.is_none()
            && !header.external
            && header.flags.is_empty()
            && files.iter().all(|it| it.is_file());
        (is_of_chart && can_repeat && !files.is_empty()).then_some(files)
    }

    /// Why a snapshot is stale, if it is. `environments` names those that a chart has now.
    pub fn staleness(
        &self,
        approved: &Approved,
        environments: impl Fn(&Path) -> Vec<Option<String>>,
    ) -> Option<Finding> {
        let header = Some(&approved.header).filter(|header| !header.external)?;
        let chart = self.base.join(&header.chart);
        let is_gone = |name: &&String| {
            !name.starts_with("--") && *name != "<stdin>" && !self.base.join(name).exists()
        };
        let (field, reason) = if !chart.is_file() && !chart.join("Chart.yaml").is_file() {
            ("chart", format!("there is no chart at {}", header.chart))
        } else if self.path_of(header) != approved.path {
            ("chart", format!("its place is {}", header.file_name()))
        } else if let Some(name) = &header.environment {
            let is_known = environments(&chart).contains(&header.environment);
            ("environment", (!is_known).then(|| format!("the chart has no environment `{name}`"))?)
        } else {
            ("values", format!("{} is gone", header.values.iter().find(is_gone)?))
        };
        Some(Stale::finding(approved.line_of(field), &reason))
    }
}

impl Approved {
    /// The note for one that a run over its chart had no render for.
    pub fn passed_over(&self) -> Finding {
        NotCompared::other_values(self.line_of("values"))
    }
}
