//! Giving a chart's folder the dependencies that `helm dependency build` would put in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::charts::LoadedChart;
use crate::problem::{Problem, ProblemKind};
use crate::release::RemoteChart;
use crate::remote::Remote;
use helmloupe_fetch::FetchedChart;
use helmloupe_helm::chart::{Chart, Dependency, Fence, Locked};
use helmloupe_text::Files;

/// How far `file://` dependencies may lead from one to the next.
const DEEPEST_DEPENDENCY: usize = 16;

/// What loading one chart took, and what it noticed.
#[derive(Clone, Default)]
pub(crate) struct Supplies {
    pub archives: Vec<FetchedChart>,
    pub warnings: Vec<Problem>,
}

/// Where one chart and its `file://` dependencies are read from.
pub(crate) struct Assembly<'a> {
    pub files: &'a dyn Files,
    /// For a revision, the files as they are now.
    pub present: Option<&'a dyn Files>,
    pub fence: Fence,
    pub remote: &'a Remote,
    /// Gives a fetched chart, which other charts may depend on too.
    pub load: &'a dyn Fn(&RemoteChart) -> LoadedChart,
    pub supplies: &'a mut Supplies,
}

/// Where a missing dependency comes from.
enum Supply<'a> {
    Folder(&'a str),
    Borrowed(Arc<Chart>),
    Remote(RemoteChart),
    /// The render reports it as missing.
    Nowhere,
}

impl Supply<'_> {
    fn remote(&self) -> Option<&RemoteChart> {
        match self {
            Self::Remote(chart) => Some(chart),
            _ => None,
        }
    }
}

/// Those of a chart's own dependencies that have to be fetched.
pub(crate) fn remote_dependencies(chart: &Chart) -> Vec<RemoteChart> {
    let missing = chart.missing_dependencies();
    missing.filter_map(|wanted| supply(chart, wanted, None).remote().cloned()).collect()
}

impl Assembly<'_> {
    pub fn chart(&mut self, path: &Path) -> Result<Arc<Chart>, Problem> {
        self.complete(path, 0)
    }

    fn complete(&mut self, path: &Path, depth: usize) -> Result<Arc<Chart>, Problem> {
        let chart = Chart::load_from(self.files, path, self.fence.links())?;
        if chart.missing_dependencies().next().is_none() || !self.files.is_folder(path) {
            return Ok(chart);
        }
        let now = self.present.and_then(|it| Chart::load_from(it, path, self.fence.links()).ok());
        let planned = |wanted| (wanted, supply(&chart, wanted, now.as_deref()));
        let plan: Vec<_> = chart.missing_dependencies().map(planned).collect();
        let remote = plan.iter().filter_map(|(_, supply)| supply.remote());
        self.remote.ahead(&Vec::from_iter(remote), |chart| _ = self.remote.chart(chart));

        let mut added = Vec::new();
        for (wanted, supply) in plan {
            let found = match supply {
                Supply::Folder(written) => self.folder(wanted, path, written, depth),
                Supply::Borrowed(found) => Ok(found),
                Supply::Remote(remote) => self.fetched(&chart, wanted, &remote),
                Supply::Nowhere => continue,
            };
            added.push(found.map_err(|it| it.in_repository().or_at(Some(wanted.span.clone()))));
        }
        // Only now, so that every folder is on record as read even if a download failed.
        let mut added: Vec<_> = added.into_iter().collect::<Result<_, _>>()?;
        // Of several that meet a dependency, Helm takes the first by its archive's name.
        let stem = |it: &Arc<Chart>| format!("{}-{}", it.metadata().name, it.metadata().version);
        added.sort_by_cached_key(stem);
        added.dedup_by_key(|it| stem(it));
        Ok(chart.with_subcharts(&added)?)
    }

    fn folder(
        &mut self,
        wanted: &Dependency,
        parent: &Path,
        written: &str,
        depth: usize,
    ) -> Result<Arc<Chart>, Problem> {
        if depth == DEEPEST_DEPENDENCY {
            let limit = format!("the limit of {DEEPEST_DEPENDENCY}");
            let message =
                format!("`file://` dependencies form a loop, or nest deeper than {limit}");
            return Err(Problem::not_checked(message, None));
        }
        let path = shortest(&parent.join(written), self.files);
        self.fence.admit(self.files, &path)?;
        let chart = self.complete(&path, depth + 1)?;
        if !wanted.is_met_by(chart.metadata()) {
            let (name, version) = (&chart.metadata().name, &chart.metadata().version);
            let asked = format!("the chart depends on {} {}", wanted.name, wanted.version);
            let message = format!("{asked}, but {written} has {name} {version}");
            return Err(Problem::refused(message, None));
        }
        Ok(chart)
    }

    fn fetched(
        &mut self,
        parent: &Chart,
        wanted: &Dependency,
        remote: &RemoteChart,
    ) -> Result<Arc<Chart>, Problem> {
        let LoadedChart { chart, supplies, .. } = (self.load)(remote);
        self.supplies.archives.extend(supplies.archives);
        let chart = chart?;
        if let Some(lock) = parent.lock().filter(|_| locked(parent, wanted).is_none()) {
            let (file, version) = (lock.file.name(), &chart.metadata().version);
            let message = format!(
                "{file} has no {} {}, so `helm dependency build` fails; {version} was used",
                wanted.name, wanted.version
            );
            let stale = Problem::new(ProblemKind::OtherVersion, message, Some(wanted.span.clone()));
            self.supplies.warnings.push(stale.with_help("run `helm dependency update`"));
        }
        Ok(chart)
    }
}

fn locked<'a>(parent: &'a Chart, wanted: &Dependency) -> Option<&'a Locked> {
    let position = parent.metadata().declared().iter().position(|it| std::ptr::eq(it, wanted))?;
    parent.lock()?.entry(position, wanted)
}

/// `charts/` is seldom committed. So for a revision, what lies there `now` serves, if it is a
/// version that the revision could have got.
fn supply<'a>(parent: &Chart, wanted: &'a Dependency, now: Option<&Chart>) -> Supply<'a> {
    if let Some(written) = wanted.repository.strip_prefix("file://") {
        return Supply::Folder(written);
    }
    let locked = locked(parent, wanted).filter(|_| !wanted.repository.is_empty());
    let version = locked.map_or(&wanted.version, |it| &it.version);
    let exact = Dependency { version: version.clone(), ..wanted.clone() };
    let mut at_hand = now.into_iter().flat_map(Chart::subcharts);
    if let Some(found) = at_hand.find(|it| exact.is_met_by(it.metadata())) {
        return Supply::Borrowed(Arc::clone(found));
    }
    // The lock has the URL of a repository that `Chart.yaml` knows by a saved name.
    let repository = match locked {
        _ if wanted.repository.is_empty() => return Supply::Nowhere,
        Some(it) if !wanted.repository.contains("://") && it.repository.contains("://") => {
            &it.repository
        }
        _ => &wanted.repository,
    };
    Supply::Remote(RemoteChart::new(repository, &wanted.name, version))
}

/// `charts/common` for `charts/web/../common`, so that a file has one name for all who read it.
fn shortest(path: &Path, files: &dyn Files) -> PathBuf {
    let working = std::fs::canonicalize(".");
    match files.real(path).ok().zip(working.ok()) {
        Some((real, working)) => {
            helmloupe_lint::check::Root { folder: working.clone(), working }.typed(real)
        }
        None => path.into(),
    }
}
