//! The releases that a run was not asked about, and that an edit of a file can reach all the same.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::problem::Problem;
use crate::project::{Project, SETTINGS_NAMES};
use crate::release::{ChartRef, DeclaredBy, Release, ValuesSource};
use crate::request::{Configuration, Request};
use crate::scan::Scan;
use helmloupe_helm::chart::LoadError;
use helmloupe_text::{SourceFile, Text};

pub struct Bystander {
    /// With no flags that give values, and with the configuration that declares the release.
    pub project: Project,
    pub release: Release,
    pub kinship: Kinship,
}

/// What a bystander is to the releases of the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kinship {
    Stranger,
    /// One of them as it is declared, without what the flags do to it.
    Twin,
    /// Nothing says that it is installed anywhere: a chart's defaults, a file in its `ci/`, or a
    /// values file that lies where that of another environment would.
    Presumed,
}

/// Tells apart the lists of values that one chart can be given.
fn values_of(release: &Release) -> Vec<Text> {
    let name = |source: &ValuesSource| match source {
        ValuesSource::File(file) => Some(file.name().into()),
        ValuesSource::Set(_, argument) => Some(argument.clone()),
        _ => None,
    };
    let given = release.given.iter().map(|file| file.name().into());
    release.values.iter().filter_map(name).chain(given).collect()
}

impl Release {
    /// Whether its declaration could not be worked out, and has the name of this file, of its folder
    /// or of its chart somewhere.
    pub fn may_name(&self, file: &SourceFile) -> bool {
        let problems = self.problems.iter().filter(|_| matches!(self.chart, ChartRef::Unknown));
        let places =
            problems.filter(|it| it.stops()).flat_map(|it| [&it.span, &self.declared.span]);
        let parts = || Path::new(file.name()).iter().rev();
        let chart = || parts().skip_while(|part| *part != "templates").nth(1);
        places.flatten().any(|place| {
            let mut names = parts().take(2).chain(chart()).filter(|it| *it != "." && *it != "..");
            names.any(|name| memmem::find(place.file.bytes(), name.as_encoded_bytes()).is_some())
        })
    }
}

impl Project {
    /// The other releases of the repositories that `selected` are in: whatever the flags narrow the
    /// run to or the configuration excludes, and under each configuration that lies in them.
    pub fn bystanders(&self, selected: &[Release]) -> Result<Vec<Bystander>, Problem> {
        let key =
            |project: &Self, release: &Release| (project.identity(release), values_of(release));
        let mut seen: FxHashSet<_> = selected.iter().map(|it| key(self, it)).collect();
        let names: FxHashSet<_> = selected.iter().map(|it| self.identity(it)).collect();
        let by_flags = selected.iter().filter(|it| !it.is_deployed());
        let uses: FxHashSet<_> = by_flags.map(|it| (it.path(), values_of(it))).collect();
        let (whole, mut all) = (self.unnarrowed()?, Vec::new());
        for top in self.tops(selected) {
            let own = whole.survey(whole.list_all(&top)?, Vec::new()).releases;
            let own = own.into_iter().map(|release| (whole.clone(), release));
            for (project, release) in own.chain(whole.configured_elsewhere(&top)?) {
                let (name, values) = key(&project, &release);
                let is_twin =
                    names.contains(&name) || uses.contains(&(release.path(), values.clone()));
                let kinship = match release.declared.kind {
                    DeclaredBy::Search | DeclaredBy::CiFile => Kinship::Presumed,
                    _ if is_twin => Kinship::Twin,
                    _ => Kinship::Stranger,
                };
                all.extend(seen.insert((name, values)).then_some(Bystander {
                    project,
                    release,
                    kinship,
                }));
            }
        }
        let known = selected.iter().chain(all.iter().map(|it| &it.release));
        let presumed = whole.presumed_releases(selected, known).into_iter();
        let kinship = Kinship::Presumed;
        all.extend(presumed.map(|release| Bystander { project: whole.clone(), release, kinship }));
        Ok(all)
    }

    /// A release as the files now declare it, wherever in its repository that is.
    pub fn find_again(&self, release: &Release) -> Option<Release> {
        let identity = self.identity(release);
        let find = |all: &[Release]| all.iter().find(|it| self.identity(it) == identity).cloned();
        self.tops(std::slice::from_ref(release)).iter().find_map(|top| {
            let listed = self.list_all(top).ok()?;
            find(&listed).or_else(|| find(&self.survey(listed, Vec::new()).releases))
        })
    }

    pub(crate) fn tops(&self, releases: &[Release]) -> Vec<PathBuf> {
        let here = self.top_of(Path::new("."));
        let places = releases.iter().flat_map(|it| it.local_path().into_iter().chain(it.home()));
        let places: FxHashSet<_> = places.collect();
        let mut tops = Vec::from_iter(places.into_iter().map(|it| self.top_of(it)));
        // The working folder may be any folder, such as the user's home.
        let mut given = releases.iter().flat_map(|it| &it.given).filter_map(|it| it.disk_path());
        if self.settings.file().is_some() || given.any(|it| self.top_of(it) == here) {
            tops.push(here);
        }
        tops.sort();
        tops.dedup();
        tops
    }

    pub(crate) fn unnarrowed(&self) -> Result<Self, Problem> {
        let (values, set, only, has_only_own_values) = Default::default();
        let (release, namespace, environment) = Default::default();
        let flags = self.request.as_ref().clone();
        let request = Request {
            values,
            set,
            only,
            has_only_own_values,
            release,
            namespace,
            environment,
            ..flags
        };
        // Its record of reads starts anew, without the files after `-f`.
        let mut whole = self.with_request(request).configured()?;
        whole.settings = Arc::new(whole.settings.excluding_nothing()?);
        Ok(whole)
    }

    /// What the repository's other configurations declare. One that cannot be used declares nothing.
    fn configured_elsewhere(&self, top: &Path) -> Result<Vec<(Self, Release)>, Problem> {
        let scan =
            Scan::of(&*self.files, top).map_err(|it| LoadError::unreadable(top.display(), &it))?;
        let in_charts =
            scan.charts.iter().flat_map(|chart| SETTINGS_NAMES.map(|it| chart.join(it)));
        let own = self.settings.file().and_then(|it| it.disk_path()).map(|it| self.real(it));
        let is_other = |path: &PathBuf| {
            path.file_name().is_some_and(|name| SETTINGS_NAMES.iter().any(|it| name == *it))
                && self.files.is_file(path)
                && Some(self.real(path)) != own
        };
        let declared = |path: PathBuf| {
            let request =
                Request { configuration: Configuration::At(path), ..(*self.request).clone() };
            let project = self.with_request(request).unnarrowed().ok()?;
            let all = project.list_all(top).ok()?.into_iter();
            let all = all.filter(|it| it.declared.kind == DeclaredBy::Configuration);
            Some(all.map(move |release| (project.clone(), release)))
        };
        let paths = scan.files.iter().cloned().chain(in_charts).filter(is_other);
        Ok(paths.filter_map(declared).flatten().collect())
    }
}
