//! Snapshots that nothing is compared with any more.

use std::path::{Path, PathBuf};

use super::header::{declaration_of, deployed_name, environment_of, inside};
use super::{Approved, Header, Store};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::snapshot::{NotCompared, Stale};
use helmloupe_project::{Others, Release};

impl Store {
    /// Whether a snapshot is of a chart at or below a path.
    pub fn is_below(&self, approved: &Approved, path: &Path) -> bool {
        let Header { chart, deployed, .. } = &approved.header;
        let is_below = |path: String| {
            path == "." || (deployed.is_none() && Path::new(chart).starts_with(path))
        };
        inside(&self.root, path).is_some_and(is_below)
    }

    /// The values files of a snapshot that was made with `-f` alone, if they are all still there.
    pub fn values_of(&self, approved: &Approved, chart: &Path) -> Option<Vec<PathBuf>> {
        let header = &approved.header;
        let is_of_chart = inside(&self.root, chart).is_some_and(|chart| chart == header.chart);
        let files: Vec<_> = header.values.iter().map(|name| self.base.join(name)).collect();
        let can_repeat = header.environment.is_none()
            && header.deployed.is_none()
            && !header.external
            && header.flags.is_empty()
            && files.iter().all(|it| it.is_file());
        (is_of_chart && can_repeat && !files.is_empty()).then_some(files)
    }

    /// Why a snapshot is stale, if it is. `deployed` has all the releases of the repository.
    pub fn staleness(
        &self,
        approved: &Approved,
        releases_of: impl Fn(&Path) -> Vec<Release>,
        deployed: &[&Release],
    ) -> Option<Finding> {
        let header = Some(&approved.header).filter(|header| !header.external)?;
        if header.deployed.is_some() {
            let has_plain_name = approved.path == self.folder().join(header.file_name());
            let is_it = |release: &&Release| {
                let adopts_it = release
                    .standing
                    .as_ref()
                    .is_none_or(|it| it.others != Others::Present && has_plain_name);
                deployed_name(release) == header.deployed
                    && (adopts_it || declaration_of(release) == header.declaration)
            };
            let reason = "the repository declares no such release";
            return (!deployed.iter().any(is_it))
                .then(|| Stale::finding(approved.line_of("deployed"), reason));
        }
        let chart = self.base.join(&header.chart);
        let is_gone = |name: &&String| {
            !name.starts_with("--") && *name != "<stdin>" && !self.base.join(name).exists()
        };
        let (field, reason) = if !chart.is_file() && !chart.join("Chart.yaml").is_file() {
            ("chart", format!("there is no chart at {}", header.chart))
        } else if self.path_of(header) != approved.path {
            ("chart", format!("its place is {}", header.file_name()))
        } else if let Some(name) = &header.environment {
            let is_known =
                releases_of(&chart).iter().any(|it| environment_of(it) == header.environment);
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
