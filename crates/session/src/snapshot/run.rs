//! Comparing a project's releases with their snapshots, and approving them.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Approved;
use super::store::{Store, Verdict};
use super::{Header, KEY_VARIABLE, Key, SnapshotError};
use crate::examination::Examination;
use crate::selection::select;
use crate::target::View;
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::{self, Root};
use helmloupe_lint::finding::Finding;
use helmloupe_project::{
    Aim, Bystander, DeclaredBy, Problem, Project, Release, Request, Survey, map_by_chart,
};
use helmloupe_report::{Approval, Comparison, Mask, Report, ShownFinding, Status, Target};
use helmloupe_text::typed_name;

/// A project's snapshots. They are in `snapshots/` of the working folder, or of the nearest folder
/// above it that has some.
pub struct Snapshots {
    store: Store,
    root: Root,
    key: Option<Key>,
    unexcluded: OnceLock<Option<Vec<Bystander>>>,
}

/// What became of one release.
struct ReleaseSnapshot {
    target: Target,
    /// Its snapshot, if it got that far.
    path: Option<PathBuf>,
    /// `None` unless it was approved.
    was_written: Option<bool>,
}

impl From<SnapshotError> for Problem {
    fn from(error: SnapshotError) -> Self {
        Self::unusable(error.to_string())
    }
}

impl Snapshots {
    pub fn open(project: &Project) -> Result<Self, Problem> {
        let key = std::env::var_os(KEY_VARIABLE).and_then(|key| Key::new(key.as_encoded_bytes()));
        let root = project.root().clone();
        let here = Store::new(Path::new("."), key.clone());
        let here = here.map_err(|cause| {
            Problem::unusable(format!("cannot find the working folder: {cause}"))
        })?;
        let is_in_use = |store: &Store| store.all().is_ok_and(|all| !all.is_empty());
        let above =
            stores_above(Path::new("."), &root, &key).skip_while(|_| here.exists()).find(is_in_use);
        Ok(Self { store: above.unwrap_or(here), root, key, unexcluded: OnceLock::new() })
    }

    /// A chart may also have been approved from its own folder, or from one on the way to it.
    fn stores_of(&self, release: &Release) -> Vec<Store> {
        let near = release.local_path().or(release.home()).unwrap_or(Path::new("."));
        let mut stores: Vec<_> = stores_above(near, &self.root, &self.key).collect();
        stores.retain(|store| store.root != self.store.root);
        stores.extend(Store::new(&self.store.base, self.key.clone()).ok().filter(Store::exists));
        stores
    }

    /// The folders that may have snapshots of a release.
    pub(crate) fn folders_of(&self, release: &Release) -> Vec<PathBuf> {
        self.stores_of(release).iter().map(|store| store.folder_of(release)).collect()
    }

    /// For a check: the findings of comparing a release with its snapshots, if it has any.
    pub(crate) fn check(
        &self,
        project: &Project,
        release: &Release,
        installed: &Analysis,
        target: &mut Target,
        mask: &Mask<'_>,
    ) -> Result<Vec<Finding>, SnapshotError> {
        let mut findings = Vec::new();
        for store in self.stores_of(release).iter().filter(|_| installed.renders()) {
            let header = store.header(release, installed);
            let Some(approved) = Approved::read(&store.path_of(&header))? else { continue };
            let (mut release, has_flags) = (release.clone(), project.request().has_options());
            // Nothing says how the chart is installed, so it is as the snapshot's flags had it.
            if !has_flags && !release.is_configured && approved.header.flags.is_empty() {
                approved.header.apply_to(&mut release);
            }
            let Some(input) = project.load(&release, Aim::Template).input else { continue };
            let analysis = release.analyse(input, Some(installed)).analysis;
            let is_flagged =
                has_flags || (!release.is_configured && !approved.header.flags.is_empty());
            let Verdict { findings: found, drift } = store.compare_if_approved(
                &analysis,
                &store.header(&release, &analysis),
                is_flagged,
            )?;
            findings.extend(found);
            if let Some(drift) = drift {
                target.comparison = Some(Comparison::of_changes(&drift.pairs(), mask));
            }
        }
        Ok(findings)
    }

    /// A finding for each stale snapshot. `all` are the releases of the working folder.
    pub(crate) fn stale(
        &self,
        project: &Project,
        all: &[&Release],
    ) -> Result<Vec<Finding>, Problem> {
        let mut approved = self.store.all()?;
        approved.retain(|it| self.store.is_below(it, Path::new(".")));
        Ok(approved.iter().filter_map(|it| self.staleness(project, it, all)).collect())
    }

    fn staleness(
        &self,
        project: &Project,
        approved: &Approved,
        all: &[&Release],
    ) -> Option<Finding> {
        let releases_of = |chart: &Path| project.releases_of(chart).unwrap_or_default();
        let stale = self.store.staleness(approved, releases_of, all)?;
        if approved.header.deployed.is_none() || !project.settings().has_exclusions() {
            return Some(stale);
        }
        // A release that is only excluded is still there.
        let others = self.unexcluded.get_or_init(|| project.bystanders(&[]).ok()).as_ref()?;
        self.store.staleness(
            approved,
            releases_of,
            &Vec::from_iter(others.iter().map(|it| &it.release)),
        )
    }

    /// Compares the releases of the inputs with their snapshots, or with `update` approves them.
    pub fn run(
        &self,
        project: &Project,
        inputs: &[PathBuf],
        update: bool,
        view: View,
    ) -> Result<Report, Problem> {
        let request = project.request();
        // With values or an environment, the run is about some snapshots of a chart and not all.
        let is_narrow =
            request.has_values() || request.environment.is_some() || !request.only.is_empty();
        let scope = if inputs.is_empty() { &[PathBuf::from(".")][..] } else { inputs };
        let mut known = if is_narrow { Vec::new() } else { self.store.all()? };
        known.retain(|approved| scope.iter().any(|path| self.store.is_below(approved, path)));

        let mut releases = select(project, inputs)?.releases;
        releases.retain(|release| !(release.is_deployed() && release.is_plain()));
        if !is_narrow {
            releases = self.with_all_values(project, releases, &known)?;
        }
        project.prefetch(releases.iter());
        let outcomes = map_by_chart(&releases, Some, |it| self.visit(project, it, update, view));

        known.retain(|approved| outcomes.iter().all(|it| it.path.as_ref() != Some(&approved.path)));
        // Where a release is not worked out in full, one that it declares is not known to be gone.
        let is_complete = outcomes.iter().all(|it| it.path.is_some());
        known.retain(|approved| is_complete || approved.header.deployed.is_none());
        let (all, mut loose, mut deleted) = (Vec::from_iter(&releases), Vec::new(), Vec::new());
        for approved in &known {
            match self.staleness(project, approved, &all) {
                Some(_) if update => {
                    deleted.push(self.store.remove(approved).map(|()| &approved.path)?)
                }
                stale => loose.push(stale.unwrap_or_else(|| approved.passed_over())),
            }
        }
        let mask = view.mask(None);
        let name = |path: &PathBuf| mask.name(&typed_name(path));
        let approved = |is_new| {
            let outcomes = outcomes.iter().filter(|it| it.was_written == Some(is_new));
            outcomes.flat_map(|it| &it.path).map(name).collect()
        };
        let approval = update.then(|| Approval {
            written: approved(true),
            unchanged: approved(false),
            deleted: deleted.into_iter().map(name).collect(),
        });
        let loose = project.policy().apply(loose).findings;
        let loose = loose.iter().map(|finding| ShownFinding::of(finding, &mask)).collect();
        let targets = outcomes.into_iter().map(|it| it.target).collect();
        Ok(Report { approval, ..Report::with_loose(targets, loose, project.root()) })
    }

    /// Adds a named chart's `ci/` files, and a release for each snapshot that was made with `-f`.
    fn with_all_values(
        &self,
        project: &Project,
        releases: Vec<Release>,
        known: &[Approved],
    ) -> Result<Vec<Release>, Problem> {
        let mut all = Vec::new();
        for own in
            releases.chunk_by(|a, b| !a.is_deployed() && !b.is_deployed() && a.path() == b.path())
        {
            let (first, start) = (&own[0], all.len());
            all.extend_from_slice(own);
            let Some(chart) = first.local_path().filter(|_| !first.is_deployed()) else { continue };
            if !first.was_found {
                let others = project.releases_of(chart)?.into_iter();
                all.extend(others.filter(|it| it.declared.kind == DeclaredBy::CiFile));
            }
            for approved in known {
                let Some(values) = self.store.values_of(approved, chart) else { continue };
                let real = |path: &Path| path.canonicalize().ok();
                let has_them = |it: &Release| {
                    it.given
                        .iter()
                        .map(|it| it.disk_path().and_then(real))
                        .eq(values.iter().map(|it| real(it)))
                        && (it.environment.is_none() || it.declared.kind == DeclaredBy::CiFile)
                };
                if !all[start..].iter().any(has_them) {
                    all.push(repeating(project, chart, &approved.header, values)?);
                }
            }
        }
        Ok(all)
    }

    fn visit(
        &self,
        project: &Project,
        release: &Release,
        update: bool,
        view: View,
    ) -> ReleaseSnapshot {
        let mut examination = Examination::of(project, &Survey::default(), release, Aim::Template);
        let mut findings = std::mem::take(&mut examination.findings);
        let mask = view.mask_for(release, examination.analysis.as_ref());
        let mut target = examination.target(project, release, &mask);
        let header = examination.analysis.as_ref().map(|it| self.store.header(release, it));
        let (path, mut was_written) = (header.as_ref().map(|it| self.store.path_of(it)), None);
        // A chart that has a snapshot once rendered, so it has no excuse.
        let has_snapshot = path.as_ref().is_some_and(|path| path.exists());
        let is_excused = examination
            .obstacle
            .as_ref()
            .is_some_and(|it| it.status == Status::Failed || !has_snapshot);
        match examination.analysis.as_ref().zip(header).filter(|_| !is_excused) {
            None => {}
            Some((analysis, _)) if !analysis.renders() => {
                (target.status, target.reason) = (Status::Checked, None);
                findings = check::check_rules(analysis, |page| page.family() == "render");
            }
            Some((analysis, header)) => {
                let done = match update {
                    true => self
                        .store
                        .approve(analysis, &header)
                        .map(|is_new| was_written = Some(is_new)),
                    false => self.store.compare(analysis, &header).map(|verdict| {
                        let drift =
                            verdict.drift.map(|it| Comparison::of_changes(&it.pairs(), &mask));
                        target.comparison = Some(drift.unwrap_or_default());
                        findings.extend(verdict.findings);
                    }),
                };
                if let Err(error) = done {
                    target = target.with_status(Status::Failed, mask.name(&error.to_string()));
                }
            }
        }
        let target = target.with_findings(&project.policy().apply(findings).findings, &mask);
        ReleaseSnapshot { target, path, was_written }
    }
}

/// The folders of snapshots at a path and above it, as far as the top of the repository.
fn stores_above(path: &Path, root: &Root, key: &Option<Key>) -> impl Iterator<Item = Store> {
    let real = path.canonicalize().unwrap_or_default();
    let folders: Vec<_> = real
        .ancestors()
        .take_while(|it| it.starts_with(&root.folder))
        .map(|it| root.typed(it))
        .collect();
    folders
        .into_iter()
        .filter_map(|folder| Store::new(&folder, key.clone()).ok())
        .filter(Store::exists)
}

/// The release that a snapshot was made of with `-f`.
fn repeating(
    project: &Project,
    chart: &Path,
    header: &Header,
    values: Vec<PathBuf>,
) -> Result<Release, Problem> {
    let request = Request { values, has_only_own_values: true, ..project.request().clone() };
    let mut release = project.with_request(request).releases_of(chart)?.swap_remove(0);
    header.apply_to(&mut release);
    release.environment = header.values.last().cloned();
    (release.cluster.api_versions, release.cluster.objects) = Default::default();
    release.cluster.has_siblings = false;
    Ok(release)
}
