//! Fetching ahead of need: for this run, or for a later one that is offline.

use std::path::Path;

use indexmap::IndexSet;

use crate::charts::{ChartKey, key_of};
use crate::dependencies::remote_dependencies;
use crate::problem::Problem;
use crate::project::Project;
use crate::reader::documents_in;
use crate::release::Release;
use helmloupe_fetch::FetchedChart;
use helmloupe_text::{Text, cores};

impl Project {
    /// Loading then finds each chart at hand, or the reason why it is not.
    pub fn prefetch<'a>(&self, releases: impl Iterator<Item = &'a Release>) {
        if self.remote.is_offline() {
            return;
        }
        let sound = releases.filter(|release| !release.problems.iter().any(Problem::stops));
        let keys: IndexSet<_> = sound.filter_map(|release| key_of(&release.chart)).collect();
        let needs = |key| match key {
            ChartKey::Local(path) => {
                let chart = self.awaits_downloads(&path).then(|| self.chart_alone(&path).ok());
                let wanted = chart.flatten().map(|chart| remote_dependencies(&chart));
                wanted.into_iter().flatten().map(ChartKey::Remote).collect()
            }
            other => vec![other],
        };
        let keys: IndexSet<_> = cores::map(keys, needs).into_iter().flatten().collect();
        self.remote.ahead(&Vec::from_iter(keys), |key| match key {
            ChartKey::Remote(chart) => _ = self.remote.chart(chart),
            ChartKey::Git(url, reference, _) => _ = self.remote.repository(url, reference),
            ChartKey::Local(_) => {}
        });
    }

    /// Whether a chart has no `charts/`, and a dependency on a server. A revision's may borrow.
    fn awaits_downloads(&self, chart: &Path) -> bool {
        let has_remote = |name| {
            let path = chart.join(name);
            self.admit_from(chart, &path).ok()?;
            let documents = documents_in(&Text::of_file(&self.files.text(&path).ok()?)).ok()?;
            let listed = documents.first()?.get("dependencies")?.items().iter();
            let mut repositories = listed.filter_map(|it| it.get("repository")?.as_str());
            Some(repositories.any(|it| !it.is_empty() && !it.starts_with("file://")))
        };
        !self.is_past
            && !self.files.is_folder(&chart.join("charts"))
            && ["Chart.yaml", "requirements.yaml"]
                .into_iter()
                .any(|it| has_remote(it) == Some(true))
    }

    /// Brings all that a release's chart needs into the cache. Gives the archives among that, and
    /// what could not be had.
    pub fn fetch(&self, release: &Release) -> (Vec<FetchedChart>, Vec<Problem>) {
        let mut problems = Vec::from_iter(release.problems.iter().filter(|it| it.stops()).cloned());
        let Some(key) = key_of(&release.chart) else { return (Vec::new(), problems) };
        let loaded = self.charts.get(&key, self.request.links, &self.remote);
        match loaded.chart {
            Ok(chart) if !release.install.skip_schema_validation => {
                let schemas = chart.all().into_iter().filter_map(|it| it.schema());
                let missing = schemas.flat_map(|schema| schema.missing_documents());
                problems.extend(missing.map(|why| Problem::not_checked(why.to_owned(), None)));
            }
            Ok(_) => {}
            Err(problem) => problems.push(problem),
        }
        (loaded.supplies.archives, problems)
    }
}
