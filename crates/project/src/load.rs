//! From a release to the input of its analysis.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::charts::{ChartKey, key_of, map_by_chart};
use crate::problem::{Problem, ProblemKind};
use crate::project::Project;
use crate::reader::documents_in;
use crate::reads::{Reads, Recording};
use crate::release::{ChartRef, Release, ValuesSource, check_release_name};
use crate::remote::as_url;
use crate::stand_in;
use helmloupe_analysis::{Input, Subject};
use helmloupe_fetch::without_credentials;
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Chart, LoadError, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_template::semver::{Constraint, Version};
use helmloupe_text::data::Node;
use helmloupe_text::{Files, SourceFile, Text, TextBuilder};

/// What a render is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To judge an install, so `.Capabilities` is that of a real cluster.
    Install,
    /// To compare with what `helm template` prints, as a snapshot does.
    Template,
    /// To print what `helm template` prints. A values file is taken as it is, even if encrypted.
    Print,
}

pub struct Loaded {
    /// `None` if one of the problems keeps the release from being rendered.
    pub input: Option<Input>,
    pub problems: Vec<Problem>,
    /// The release's own, and all that loading read.
    pub reads: Reads,
}

impl Loaded {
    /// The input, or the first problem that there is none for.
    pub fn into_input(self) -> Result<Input, Problem> {
        let stopping = self.problems.into_iter().find(Problem::stops);
        self.input
            .ok_or_else(|| stopping.unwrap_or_else(|| Problem::unusable("nothing was loaded")))
    }
}

impl Project {
    pub fn load(&self, release: &Release, aim: Aim) -> Loaded {
        let mut loading = Loading {
            project: self,
            release,
            aim,
            reads: Reads::after([&release.reads]),
            problems: release.problems.clone(),
        };
        let input = match release.problems.iter().any(Problem::stops) {
            true => None,
            false => loading.input().map_err(|problem| loading.add(problem)).ok(),
        };
        Loaded { input, problems: loading.problems, reads: loading.reads }
    }

    /// A chart on disk, without the dependencies that it lacks.
    pub fn chart_alone(&self, path: &Path) -> Result<Arc<Chart>, Problem> {
        Ok(Chart::load_from(&*self.files, path, self.request.links)?)
    }

    /// A release of the saved files, as it is under the edits. `None` if they touch more than its
    /// chart and its plain values files, so that it has to be listed again.
    pub fn under_edits(&self, release: &Release) -> Option<Release> {
        let mut edited = release.clone();
        let mut others = FxHashMap::from_iter(self.edits.iter().map(|it| (it.name(), it)));
        let mut taken = Vec::new();
        for source in edited.values.iter_mut().chain(&mut edited.chart_values) {
            if let ValuesSource::File(file) = source
                && let Some(&edit) = others.get(file.name())
            {
                *file = Arc::clone(edit);
                taken.push(edit.name());
            }
        }
        taken.into_iter().for_each(|name| _ = others.remove(name));
        let is_other = |path: &Path, _| others.contains_key(&*self.files.name(path));
        if !others.is_empty() && release.reads.any(is_other) {
            return None;
        }
        Some(edited)
    }

    /// All that a release reads, found out without fetching anything.
    pub fn reads_of(&self, releases: &[Release]) -> Vec<Reads> {
        let offline = self.offline();
        map_by_chart(releases, Some, |it| offline.load(it, Aim::Install).reads)
    }
}

struct Loading<'a> {
    project: &'a Project,
    release: &'a Release,
    aim: Aim,
    reads: Reads,
    problems: Vec<Problem>,
}

impl Loading<'_> {
    fn add(&mut self, problem: Problem) {
        let declared = &self.release.declared;
        let problem = problem.or_at(declared.chart_span.clone().or(declared.span.clone()));
        self.problems.push(if self.release.is_deployed() {
            problem.in_repository()
        } else {
            problem
        });
    }

    fn input(&mut self) -> Result<Input, Problem> {
        let (project, release) = (self.project, self.release);
        let subject = match &release.chart {
            ChartRef::File(path) => Subject::Manifests(project.read(path, &self.reads)?),
            ChartRef::Objects { name, objects } => {
                Subject::Built { name: name.clone(), text: written_out(objects) }
            }
            _ => {
                let chart = self.chart().inspect_err(|_| self.record_set_files())?;
                Subject::Chart { values: self.values(&chart)?, chart }
            }
        };
        let consumers = project.settings.consumers().chain(project.request.consumers.clone());
        Ok(Input {
            cluster_domain: release.cluster.domain.clone(),
            consumers: consumers.collect(),
            post_renderer: release.post_renderer.clone(),
            kept_secret: release.kept_secret.clone(),
            apply: release.apply,
            lacks_values: release.unavailable().next().is_some(),
            ..Input::new(subject, self.options()?)
        })
    }

    fn chart(&mut self) -> Result<Arc<Chart>, Problem> {
        let (project, release) = (self.project, self.release);
        let unknown = || Problem::not_checked("the release names no chart", None);
        let key = key_of(&release.chart).ok_or_else(unknown)?;
        let loaded = project.charts.get(&key, project.request.links, &project.remote);
        self.reads = Reads::after([&self.reads, &loaded.reads]);
        self.problems.extend(loaded.supplies.warnings);
        let mut chart = match (loaded.chart, &key) {
            (Ok(saved), _) => saved,
            // An edit may have put right what kept the saved chart from loading.
            (Err(_), ChartKey::Local(_)) if !project.edits.is_empty() => {
                let charts = crate::charts::Charts::new(Arc::clone(&project.files), None);
                charts.get(&key, project.request.links, &project.remote).chart?
            }
            (Err(problem), _) => return Err(problem),
        };
        for edit in project.edits.iter() {
            chart = chart.with_edit(edit)?.unwrap_or(chart);
        }
        if let Some((version, place)) = &release.wanted_version
            && !is_in_range(&chart.metadata().version, version)
        {
            let has = &chart.metadata().version;
            let message = format!("the release names version {version}, but is checked with {has}");
            let problem = Problem::new(ProblemKind::OtherVersion, message, place.clone());
            self.problems.push(problem.with_help("give the chart of that version"));
        }
        if let Err(why) = check_release_name(&release.name) {
            let message = format!("Helm refuses the name `{}`: {why}", release.name);
            return Err(Problem::refused(message, release.declared.span.clone()));
        }
        if release.chart_values.is_empty() {
            return Ok(chart);
        }
        let files = release.chart_values.iter().map(|source| values_file(source, &chart));
        let files: Vec<_> = files.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        Ok(chart.with_defaults(&files)?)
    }

    fn values(&self, chart: &Chart) -> Result<UserValues, Problem> {
        let read = |path: &Path| self.set_file(path);
        let mut values = UserValues::default();
        for source in &self.release.values {
            match source {
                ValuesSource::Inline(tree) => values.push_inline(tree)?,
                ValuesSource::Set(flag, argument) => {
                    values.push_argument(*flag, argument, &read)?
                }
                source => {
                    let Some(file) = values_file(source, chart)? else { continue };
                    match self.encrypted(&file) {
                        Some(document) => values.push_inline(&stand_in::decrypted(&document))?,
                        None => values.push_file(file)?,
                    }
                }
            }
        }
        Ok(values)
    }

    fn set_file(&self, path: &Path) -> Result<Arc<SourceFile>, LoadError> {
        let Some(url) = as_url(path) else {
            let files = Recording { files: &*self.project.files, reads: &self.reads };
            return files.exactly(path).map_err(|it| LoadError::unreadable(path.display(), &it));
        };
        let unreadable = |it| LoadError::unreadable("--set-file", &io::Error::other(it));
        let bytes = self.project.remote.bytes(url).map_err(unreadable)?;
        Ok(SourceFile::new(without_credentials(url), bytes.to_vec()))
    }

    /// A release depends on the files of `--set-file` even while its chart is not at hand.
    fn record_set_files(&self) {
        for source in &self.release.values {
            if let ValuesSource::Set(flag, argument) = source {
                let _ =
                    UserValues::default().push_argument(*flag, argument, &|it| self.set_file(it));
            }
        }
    }

    /// The document of a file that SOPS has encrypted.
    fn encrypted(&self, file: &Arc<SourceFile>) -> Option<Node> {
        let is_as_given = self.aim == Aim::Print && !self.release.is_deployed();
        memchr::memmem::find(file.bytes(), b"ENC[").filter(|_| !is_as_given)?;
        documents_in(&Text::of_file(file)).ok()?.into_iter().find(stand_in::is_encrypted)
    }

    fn options(&self) -> Result<Options, Problem> {
        let Release { name, namespace, cluster, install, .. } = self.release;
        let mut options = Options {
            release: name.clone(),
            namespace: namespace.clone(),
            kube_version: cluster.kube_version.clone(),
            api_versions: cluster.api_versions.clone(),
            helm: cluster.helm.unwrap_or_default(),
            is_upgrade: install.is_upgrade,
            include_crds: install.include_crds,
            skip_tests: install.skip_tests,
            no_hooks: install.no_hooks,
            skip_schema_validation: install.skip_schema_validation,
            cluster: saved_objects(&cluster.objects)?.into(),
            ..Options::default()
        };
        if self.aim == Aim::Install {
            let minor = options.effective_kube_version().minor;
            options.served_apis = Some(helmloupe_kube::served::served_apis(minor).into());
        }
        Ok(options)
    }
}

/// `None` for a source that is no file, or an optional one that is not there.
fn values_file(source: &ValuesSource, chart: &Chart) -> Result<Option<Arc<SourceFile>>, Problem> {
    let (path, is_optional, named_at) = match source {
        ValuesSource::File(file) => return Ok(Some(Arc::clone(file))),
        ValuesSource::InChart { path, is_optional, named_at } => (path, *is_optional, named_at),
        _ => return Ok(None),
    };
    let is_it = |own: &str| Path::new(".").join(own) == Path::new(".").join(path);
    let defaults =
        chart.values_file().filter(|_| is_it("values.yaml")).map(|it| Arc::clone(&it.file));
    let asset = || {
        let file = &chart.assets().iter().find(|asset| is_it(&asset.path))?.file;
        Some(SourceFile::decoded(
            file.name(),
            file.disk_path().map(Into::into),
            file.bytes().into(),
        ))
    };
    match defaults.or_else(asset) {
        None if !is_optional => {
            Err(Problem::refused(format!("the chart has no file {path}"), named_at.clone()))
        }
        found => Ok(found),
    }
}

/// What is no range at all, such as the tag `latest`, is taken to fit.
fn is_in_range(version: &str, range: &str) -> bool {
    match (Version::parse(version), Constraint::parse(range)) {
        (Ok(parsed), Ok(constraint)) => version == range || constraint.allows(&parsed),
        _ => true,
    }
}

/// Objects as one YAML stream, whose keys and values lead back to where they were typed.
fn written_out(objects: &[Node]) -> Text {
    let mut text = TextBuilder::new();
    for object in objects {
        text.push("---\n");
        text.push_text(&yaml::emit(object));
    }
    text.finish()
}

fn saved_objects(files: &[Arc<SourceFile>]) -> Result<Vec<Node>, LoadError> {
    let mut objects = Vec::new();
    for file in files {
        let reading = yaml::read_kubernetes(&Text::of_file(file));
        if let Some(error) = &reading.error {
            return Err(LoadError::in_yaml(file, error).unusable());
        }
        for document in reading.documents.into_iter().filter(Node::is_map) {
            match document.get("items") {
                Some(items) => objects.extend_from_slice(items.items()),
                None => objects.push(document),
            }
        }
    }
    Ok(objects)
}
