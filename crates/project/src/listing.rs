//! From the inputs of a command to its releases.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::compose::Source;
use crate::discover;
use crate::namesakes::Namesakes;
use crate::problem::Problem;
use crate::project::Project;
use crate::release::{ChartRef, Release, RemoteChart};
use crate::scan::Scan;
use crate::settings::Environment;
use crate::snapshot_mark::is_snapshot;
use helmloupe_analysis::consumer::fits;
use helmloupe_helm::chart::LoadError;
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::FileKind;

/// Releases that render more releases are listed alone; see [`Project::follow`].
#[derive(Default)]
pub struct Listing {
    pub releases: Vec<Release>,
    /// The other releases of the repositories that were searched. They may share a cluster or a
    /// values file with those that were asked for.
    pub others: Vec<Release>,
    /// What the configuration declares in vain.
    pub problems: Vec<Problem>,
    /// Whether it has every release that the configuration could be about.
    pub is_whole: bool,
}

/// What an input on the command line stands for.
enum Named {
    Source(Source),
    Folder(PathBuf),
}

impl Project {
    /// The releases of some charts, files of manifests, and folders to search. With no input, the
    /// working folder is searched.
    pub fn list(&self, inputs: &[PathBuf]) -> Result<Listing, Problem> {
        let (here, mut listing) = (Path::new("."), Listing::default());
        let named = match inputs {
            // Values on the command line are meant for the chart that the user stands in.
            [] if self.request.has_values() => vec![self.named(here)?],
            [] => vec![Named::Folder(here.into())],
            _ => inputs.iter().map(|input| self.named(input)).collect::<Result<_, _>>()?,
        };
        for path in &self.request.values {
            self.read_given(path, &self.reads)?;
        }
        listing.is_whole = matches!(&named[..], [Named::Folder(only)] if self.real(only) == self.real(here))
            && self.settings.folder() == here
            && !self.request.has_values()
            && self.request.environment.is_none()
            && self.request.only.is_empty();
        for input in named {
            match input {
                Named::Folder(folder) => self.search(&folder, &mut listing)?,
                Named::Source(source) => {
                    listing
                        .problems
                        .extend(self.unread_settings([].iter(), source.path().into_iter()));
                    let environments = self.environments_of_named(&source);
                    listing
                        .releases
                        .extend(environments.iter().map(|it| self.compose(&source, it)));
                }
            }
        }
        let mut seen = FxHashSet::default();
        listing.releases.retain(|release| seen.insert(self.identity(release)));
        listing.others.retain(|release| seen.insert(self.identity(release)));
        if let Some(wanted) = &self.request.environment {
            let is_wanted = |release: &mut Release| release.environment.as_ref() == Some(wanted);
            let unwanted = listing.releases.extract_if(.., |release| !is_wanted(release));
            let unwanted: Vec<_> = unwanted.collect();
            if listing.releases.is_empty() {
                return Err(no_such_environment(wanted, unwanted.iter().map(|it| &it.environment)));
            }
            listing.others.extend(unwanted);
        }
        Ok(listing)
    }

    /// Every release of the repository that holds `path`, whatever the flags narrow a run to.
    pub fn list_all(&self, path: &Path) -> Result<Vec<Release>, Problem> {
        let request = self.request.as_ref().clone();
        let (values, set, environment) = Default::default();
        let whole = self.with_request(crate::Request { values, set, environment, ..request });
        let mut listing = Listing::default();
        whole.search_in(&whole.reader(path)?.top(), &mut listing)?;
        listing.releases.append(&mut listing.others);
        Ok(listing.releases)
    }

    /// Whether there is such a chart, file or folder.
    pub fn has(&self, input: &Path) -> bool {
        self.named(input).is_ok()
    }

    /// Whether an input is a folder to search, and no chart.
    pub fn is_searched(&self, input: &Path) -> bool {
        matches!(self.named(input), Ok(Named::Folder(_)))
    }

    /// Each release of one chart or file of manifests. The first is the one that `--environment`
    /// names, or else has the chart's defaults.
    pub fn releases_of(&self, input: &Path) -> Result<Vec<Release>, Problem> {
        let source = match self.named(input)? {
            Named::Source(source) => source,
            Named::Folder(folder) => self.source(ChartRef::Local(folder), false),
        };
        let mut all = self.environments(&source);
        let first = match &self.request.environment {
            None => self.defaults(&source).into_iter().next().unwrap_or_default(),
            Some(wanted) => (all.iter().find(|it| it.name.as_ref() == Some(wanted)).cloned())
                .ok_or_else(|| no_such_environment(wanted, all.iter().map(|it| &it.name)))?,
        };
        if all.iter().all(|it| it.name.is_some()) {
            all.extend(self.defaults(&source));
        }
        all.retain(|other| other.label() != first.label());
        Ok([first].iter().chain(&all).map(|it| self.compose(&source, it)).collect())
    }

    /// Whether `--only` leaves a release.
    pub fn wants(&self, release: &Release) -> bool {
        let is_named = |pattern: &String| {
            let (namespace, name) = pattern.split_once('/').unwrap_or(("*", pattern));
            fits(namespace, &release.namespace) && release.names().any(|it| fits(name, &it))
        };
        self.request.only.is_empty() || self.request.only.iter().any(is_named)
    }

    fn named(&self, input: &Path) -> Result<Named, Problem> {
        let (typed, flags) = (input.to_string_lossy(), &self.request.remote);
        let remote = |repository: &str, name: &str| {
            let (repository, name) = (repository.into(), name.into());
            ChartRef::Remote(RemoteChart { repository, name, ..flags.clone() })
        };
        let is_url = ["oci://", "https://", "http://"].iter().any(|it| typed.starts_with(it));
        let chart = match self.files.kind(input) {
            _ if !flags.repository.is_empty() => remote(&flags.repository, &typed),
            _ if is_url => remote("", &typed),
            Ok(FileKind::Folder) if !self.files.is_file(&input.join("Chart.yaml")) => {
                return Ok(Named::Folder(input.into()));
            }
            Ok(_) if self.request.takes_only_charts => ChartRef::Local(input.into()),
            Ok(_) => self.local(input.into()),
            Err(cause) => {
                let saved = RemoteChart { name: typed.to_string(), ..flags.clone() };
                match input.iter().count() == 2 && self.remote.is_in_saved_repository(&saved) {
                    true => ChartRef::Remote(saved),
                    false => return Err(LoadError::unreadable(&typed, &cause).into()),
                }
            }
        };
        Ok(Named::Source(self.source(chart, false)))
    }

    pub(crate) fn local(&self, path: PathBuf) -> ChartRef {
        let is_archive = path.extension().is_some_and(|it| it == "tgz" || it == "gz");
        match is_archive || self.files.is_folder(&path) {
            true => ChartRef::Local(path),
            false => ChartRef::File(path),
        }
    }

    fn source(&self, chart: ChartRef, was_found: bool) -> Source {
        self.source_with_links(chart, was_found, &[])
    }

    /// The configuration may know a chart by a symbolic link to it.
    fn source_with_links(&self, chart: ChartRef, was_found: bool, links: &[PathBuf]) -> Source {
        let configured_as = match &chart {
            ChartRef::Local(path) | ChartRef::File(path) => {
                let real = self.real(path);
                let others = links.iter().cloned().chain(self.settings.listed());
                let aliases = others.filter(|other| self.real(other) == real).chain([path.clone()]);
                let mut names = [real.clone()].into_iter().chain(aliases);
                names.find(|name| self.settings.has_entry_for(name)).unwrap_or(real.clone())
            }
            ChartRef::Remote(chart) => chart.name.rsplit('/').next().unwrap_or_default().into(),
            _ => PathBuf::new(),
        };
        Source { chart, configured_as, was_found }
    }

    fn environments_of_named(&self, source: &Source) -> Vec<Environment> {
        let is_chart = matches!(source.chart, ChartRef::Local(_));
        match self.declared(source) {
            _ if self.request.environment.is_some() => self.environments(source),
            declared if is_chart && !declared.is_empty() && !self.request.has_values() => declared,
            _ => self.defaults(source),
        }
    }

    fn search(&self, folder: &Path, listing: &mut Listing) -> Result<(), Problem> {
        match self.search_in(folder, listing)? {
            0 if !self.is_past => Err(Problem::unusable(format!(
                "there is no Chart.yaml, HelmRelease, Application, helmfile or `helmCharts` in or below {}",
                folder.display()
            ))),
            _ => Ok(()),
        }
    }

    /// Tells how many charts and declarations the folder has, excluded ones too. Deployment tools
    /// are asked about the whole repository, since a release takes much from the files above it.
    fn search_in(&self, folder: &Path, listing: &mut Listing) -> Result<usize, Problem> {
        let (reader, real) = (self.reader(folder)?, self.real(folder));
        let scan_of = |folder: &Path| {
            let unreadable = |cause| LoadError::unreadable(folder.display(), &cause);
            reader.scan(folder).map_err(unreadable)
        };
        let (mut scan, top) = (scan_of(&reader.top())?, reader.top());
        // A search from the top does not enter charts, links or caches, but the user may.
        let own = if self.real(&top) == real { None } else { Some(scan_of(folder)?) };
        let is_below =
            |path: &Path| reader.real(path).unwrap_or_else(|_| self.real(path)).starts_with(&real);
        if let Some(own) = own {
            scan.charts.retain(|chart| !is_below(chart));
            scan.charts.extend(own.charts);
        }
        scan.files.iter_mut().for_each(|path| *path = reader.join(Path::new("."), &path));
        scan.files.retain(|path| !self.settings.excludes(path) && !is_snapshot(path, &reader));

        let mut deployed = discover::discover(&scan, self.request.environment.as_deref(), &reader);
        deployed
            .retain(|release| !self.home_of(release).is_some_and(|it| self.settings.excludes(it)));
        let used = deployed.iter().filter_map(|release| match &release.chart {
            ChartRef::Local(chart) => Some(self.real(chart)),
            _ => None,
        });
        let used: FxHashSet<_> = used.collect();
        let sources = self.sources(&scan)?;
        listing.problems.extend(self.declared_in_vain(&sources));
        let charts = scan.charts.iter().map(PathBuf::as_path).filter(|it| is_below(it));
        listing.problems.extend(
            self.unread_settings(
                scan.files
                    .iter()
                    .filter(|it| it.to_string_lossy().contains(".helmloupe.") && is_below(it)),
                charts,
            ),
        );
        let mut count = 0;
        for source in &sources {
            let Some(path) = source.path() else { continue };
            count += usize::from(is_below(path));
            if self.settings.excludes(&self.real(path)) {
                continue;
            }
            // A chart that is deployed has its values, and its defaults alone may not even render.
            let is_used = used.contains(&self.real(path));
            let mut environments = self.environments(source);
            environments.retain(|it| !is_used || it.is_declared || it.name.is_some());
            let into = if is_below(path) { &mut listing.releases } else { &mut listing.others };
            into.extend(environments.iter().map(|it| self.compose(source, it)));
        }
        let mut namesakes = Namesakes::default();
        let mut deployed = Vec::from_iter(deployed.into_iter().flat_map(|it| self.deployed(it)));
        deployed.retain_mut(|release| namesakes.admit(self, release));
        for release in deployed {
            let chart_is_below = matches!(&release.chart, ChartRef::Local(it) if is_below(it));
            // A file that does not parse declares nothing, and is the fault of whatever lists it.
            let mut faults =
                release.problems.iter().filter_map(|it| self.path_of(&it.span.as_ref()?.file));
            let has_fault_below = faults.any(is_below);
            match self.home_of(&release).is_none_or(is_below) || chart_is_below || has_fault_below {
                true => {
                    (count, ()) = (count + 1, listing.releases.push(self.under_values(release)))
                }
                false => listing.others.push(release),
            }
        }
        Ok(count)
    }

    /// The charts of a scan, and whatever else the configuration lists.
    fn sources(&self, scan: &Scan) -> Result<Vec<Source>, Problem> {
        let mut paths = scan.charts.clone();
        let mut seen: FxHashSet<_> = paths.iter().map(|path| self.real(path)).collect();
        for listed in self.settings.listed() {
            self.admit(&listed)?;
            match self.files.real(&listed) {
                Ok(real) => paths.extend(seen.insert(real).then_some(listed)),
                Err(_) if self.is_past => {}
                Err(cause) => {
                    let (settings, listed) = (self.settings.file_name(), listed.display());
                    let message =
                        format!("{settings} lists {listed}, which cannot be read: {cause}");
                    return Err(Problem::unusable(message));
                }
            }
        }
        paths.sort();
        let source = |path| self.source_with_links(self.local(path), true, &scan.links);
        Ok(paths.into_iter().map(source).collect())
    }

    /// A deployment tool's release on each cluster version that is configured.
    pub(crate) fn deployed(&self, release: Release) -> Vec<Release> {
        let configured_as = self.home_of(&release).map(|home| self.real(home)).unwrap_or_default();
        let source = Source { chart: ChartRef::Unknown, configured_as, was_found: true };
        let mut environments = self.defaults(&source);
        if release.cluster.kube_version.is_some() {
            environments.truncate(1);
        }
        let count = environments.len();
        let on_cluster = |environment: Environment| {
            let mut release = release.clone();
            release.cluster.has_siblings |= count > 1;
            let completed = self.complete_cluster(&mut release, &environment);
            release.problems.extend(completed.err());
            release
        };
        environments.into_iter().map(on_cluster).collect()
    }

    fn under_values(&self, mut release: Release) -> Release {
        if !release.is_plain() {
            let added = self.add_values_of_flags(&mut release);
            release.problems.extend(added.err());
        }
        release
    }
}

fn no_such_environment<'a>(
    wanted: &str,
    known: impl Iterator<Item = &'a Option<String>>,
) -> Problem {
    let mut names: Vec<_> = known.flatten().map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    let hint = did_you_mean(wanted, names.iter().copied()).unwrap_or_else(|| match names.len() {
        1..=12 => format!("; there are: {}", names.join(", ")),
        _ => String::new(),
    });
    Problem::unusable(format!("there is no environment `{wanted}`{hint}"))
}
