//! Fetching charts ahead of need, on more threads than there are cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;

use crate::charts::remote_chart;
use crate::problem::Problem;
use crate::project::Project;
use crate::release::{ChartRef, Release, RemoteChart};
use helmloupe_fetch::FetchedChart;

const CONNECTIONS: usize = 8;

impl Project {
    /// Loading then finds each chart at hand, or the reason why it is not.
    pub fn prefetch<'a>(&self, releases: impl Iterator<Item = &'a Release>) {
        let remote = releases.filter_map(|release| match &release.chart {
            ChartRef::Remote(chart) if !release.problems.iter().any(Problem::stops) => Some(chart),
            _ => None,
        });
        let charts: IndexSet<_> = remote.collect();
        if self.request.fetch.offline || charts.len() < 2 {
            return;
        }
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(chart) = charts.get_index(next.fetch_add(1, Ordering::Relaxed)) {
                // The fetcher remembers a failure too.
                let _ = self.remote.chart(chart);
            }
        };
        std::thread::scope(|scope| {
            (0..CONNECTIONS.min(charts.len())).for_each(|_| _ = scope.spawn(work))
        });
    }

    /// The archives that a release needs: its chart, or the dependencies that its folder lacks.
    pub fn archives(&self, release: &Release) -> Result<Vec<FetchedChart>, Problem> {
        let mut wanted = Vec::new();
        match &release.chart {
            ChartRef::Remote(chart) => wanted.push(chart.clone()),
            ChartRef::Local(path) => self.add_dependencies(path, &mut wanted, &mut Vec::new())?,
            ChartRef::Git { url, reference, .. } => _ = self.remote.repository(url, reference)?,
            _ => {}
        }
        wanted.iter().map(|chart| self.remote.chart(chart)).collect()
    }

    fn add_dependencies(
        &self,
        path: &std::path::Path,
        wanted: &mut Vec<RemoteChart>,
        seen: &mut Vec<std::path::PathBuf>,
    ) -> Result<(), Problem> {
        if seen.contains(&self.real(path)) || !self.files.is_folder(path) {
            return Ok(());
        }
        seen.push(self.real(path));
        let chart = self.chart_alone(path)?;
        for dependency in chart.missing_dependencies().filter(|it| !it.repository.is_empty()) {
            match dependency.repository.strip_prefix("file://").map(|it| path.join(it)) {
                Some(local) => {
                    self.admit_from(path, &local)?;
                    self.add_dependencies(&local, wanted, seen)?;
                }
                None => wanted.push(remote_chart(&chart, dependency)),
            }
        }
        Ok(())
    }
}
