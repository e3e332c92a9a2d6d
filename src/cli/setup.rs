//! From flags and `.helmloupe.yaml` to the input of an analysis, for every command that analyses.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::Args;

use super::helm_flags::{HelmFlags, read, release_name};
use helmloupe_analysis::consumer::Choice;
use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::{Fence, Links, LoadError, LoadErrorKind, SetFlag, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_lint::check::{Policy, Root, did_you_mean};
use helmloupe_project::{Environment, Settings};
use helmloupe_text::SourceFile;

const SETTINGS_NAMES: [&str; 2] = [".helmloupe.yaml", ".helmloupe.yml"];

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Analysis")]
pub struct InputFlags {
    /// Only this environment of .helmloupe.yaml, or this file of the chart's ci/
    #[arg(short, long, value_name = "NAME")]
    pub environment: Option<String>,
    /// The configuration [default: the nearest .helmloupe.yaml in or above the working folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Who reads a config: app.conf=go-ini, or ConfigMap/web:*.conf=nginx; `none` leaves it alone
    #[arg(long, value_name = "[KIND/NAME:]KEY=DIALECT")]
    consumer: Vec<Choice>,
    /// The cluster's DNS domain, where the values do not say
    #[arg(long, value_name = "NAME")]
    cluster_domain: Option<String>,
    #[command(flatten)]
    pub helm: HelmFlags,
}

/// What the flags and the configuration name, read once for all the inputs of a run.
pub struct Setup {
    pub flags: InputFlags,
    pub settings: Settings,
    settings_file: Option<PathBuf>,
    options: Options,
    /// Values that do not parse are a finding for each chart, and no fault of the command line.
    values: Result<UserValues, LoadError>,
}

impl Setup {
    pub fn new(flags: &InputFlags) -> anyhow::Result<Self> {
        let values = match flags.helm.user_values() {
            Err(error) if error.kind != LoadErrorKind::Invalid => return Err(error.into()),
            values => values,
        };
        let settings_file = settings_file(flags)?;
        let settings = settings_file.as_deref().map(settings).transpose()?.unwrap_or_default();
        Ok(Self {
            flags: flags.clone(),
            settings,
            settings_file,
            options: flags.helm.options()?,
            values,
        })
    }

    pub fn settings_file(&self) -> Option<&Path> {
        self.settings_file.as_deref()
    }

    /// The configured severities and ignores.
    pub fn policy(&self) -> &Arc<Policy> {
        &self.settings.policy
    }

    /// Takes note that a file was written, in case it is one of those after `-f`.
    pub fn note_saved(&mut self, file: &Arc<SourceFile>) {
        if let Ok(values) = &self.values
            && values.layers().iter().any(|layer| layer.file().name() == file.name())
        {
            self.values = values.with_file(Arc::clone(file));
        }
    }

    /// Whether any `-f` or `--set` was given.
    pub fn has_values(&self) -> bool {
        !self.values.as_ref().is_ok_and(|values| values.layers().is_empty())
    }

    /// Loads a chart's folder or archive, a file of manifests, or `-`. A chart has no values yet.
    pub fn load(&self, path: &Path) -> Result<Subject, LoadError> {
        if is_chart(path) {
            let chart = self.flags.helm.load_chart(path)?;
            return Ok(Subject::Chart { chart, values: UserValues::default() });
        }
        Ok(Subject::Manifests(read(path)?))
    }

    /// The environments that the configuration declares for a chart.
    pub fn declared(&self, chart: &Path) -> Vec<Environment> {
        self.under_flags(self.settings.environments(&real(chart), Path::exists))
    }

    /// A chart with no environment named: once for each configured Kubernetes version.
    pub fn defaults(&self, chart: &Path) -> Vec<Environment> {
        self.under_flags(self.settings.defaults(&real(chart)))
    }

    /// The declared environments of a chart; or else, as chart-testing has it, its defaults and
    /// each of its `ci/*-values.yaml`.
    pub fn environments(&self, chart: &Path) -> Vec<Environment> {
        let declared = self.declared(chart);
        if !declared.is_empty() {
            return declared;
        }
        let mut all = self.defaults(chart);
        let defaults = all.clone();
        for name in ci_values(chart) {
            let with_file = |it: &Environment| it.with_file(name.clone(), chart.join(&name));
            all.extend(defaults.iter().map(with_file));
        }
        all
    }

    /// The one that `--environment` names, or else the chart's defaults.
    pub fn environment(&self, chart: &Path) -> anyhow::Result<Environment> {
        let Some(wanted) = &self.flags.environment else {
            return Ok(self.defaults(chart).into_iter().next().unwrap_or_default());
        };
        let all = self.environments(chart);
        match all.iter().find(|it| it.name.as_ref() == Some(wanted)) {
            Some(found) => Ok(found.clone()),
            None => bail!(no_such_environment(wanted, &all)),
        }
    }

    /// `--kube-version` leaves one of the environments that differ only in theirs.
    fn under_flags(&self, mut environments: Vec<Environment>) -> Vec<Environment> {
        if self.flags.helm.kube_version.is_some() {
            environments.dedup_by(|a, b| a.name == b.name);
            environments.iter_mut().for_each(|environment| environment.kube_version = None);
        }
        environments
    }

    /// Refuses a path that the configuration or a chart leads to, if it is outside the repository.
    pub fn admit(&self, path: &Path) -> Result<(), LoadError> {
        admit(self.flags.helm.links(), &self.settings.folder(), path)
    }

    /// What was [loaded](Self::load), under an environment and then the flags.
    pub fn input(&self, loaded: &Subject, environment: &Environment) -> Result<Input, LoadError> {
        let Subject::Chart { chart, .. } = loaded else {
            return self.assemble(loaded.clone(), environment);
        };
        let mut values = UserValues::default();
        let folder = chart.chart_file().disk_path().and_then(Path::parent);
        for path in &environment.values {
            // A file in ci/ may be a link that loading the chart passed over as ignored.
            match folder.filter(|folder| path.starts_with(folder) && folder.is_dir()) {
                Some(folder) => admit(self.flags.helm.links(), folder, path)?,
                None => self.admit(path)?,
            }
            values.push_file(read(&as_file(path))?)?;
        }
        environment.set.iter().try_for_each(|it| values.push_flag(SetFlag::Typed, it))?;
        values.extend(self.values.as_ref().map_err(Clone::clone)?);
        self.assemble(Subject::Chart { chart: Arc::clone(chart), values }, environment)
    }

    /// [`input`](Self::input) with `files` in place of the environment's and those after `-f`.
    pub fn input_from(
        &self,
        loaded: &Subject,
        environment: &Environment,
        files: &[Arc<SourceFile>],
    ) -> Result<Input, LoadError> {
        let mut subject = loaded.clone();
        if let Subject::Chart { values, .. } = &mut subject {
            let (own, others) = files.split_at(environment.values.len().min(files.len()));
            own.iter().try_for_each(|file| values.push_file(Arc::clone(file)))?;
            environment.set.iter().try_for_each(|it| values.push_flag(SetFlag::Typed, it))?;
            others.iter().try_for_each(|file| values.push_file(Arc::clone(file)))?;
            values.extend(&self.flags.helm.user_values_with(&[])?);
        }
        self.assemble(subject, environment)
    }

    fn assemble(&self, subject: Subject, environment: &Environment) -> Result<Input, LoadError> {
        let cluster_domain = self.flags.cluster_domain.as_ref();
        Ok(Input {
            post_renderer: None,
            cluster_domain: cluster_domain.or(environment.cluster_domain.as_ref()).cloned(),
            consumers: self.settings.consumers().chain(self.flags.consumer.clone()).collect(),
            ..Input::new(subject, self.options(environment)?)
        })
    }

    fn options(&self, environment: &Environment) -> Result<Options, LoadError> {
        let (flags, mut options) = (&self.flags.helm, self.options.clone());
        if flags.cluster.is_empty() && !environment.cluster.is_empty() {
            environment.cluster.iter().try_for_each(|path| self.admit(path))?;
            let mut flags = flags.clone();
            flags.cluster = environment.cluster.iter().map(|path| as_file(path)).collect();
            options = flags.options()?;
        }
        if let Some(release) = environment.release.as_ref().filter(|_| flags.release.is_none()) {
            options.release = release_name(release).map_err(|why| LoadError {
                kind: LoadErrorKind::Unusable,
                message: format!("the configuration names the release `{release}`, but {why}")
                    .into(),
                span: None,
            })?;
        }
        let namespace = flags.namespace.as_ref().or(environment.namespace.as_ref());
        options.namespace = namespace.cloned().unwrap_or(options.namespace);
        options.helm = flags.helm.or(environment.helm).unwrap_or(options.helm);
        options.kube_version = options.kube_version.or(environment.kube_version.clone());
        options.api_versions.extend_from_slice(&environment.api_versions);
        Ok(options)
    }
}

/// Whether a path stands for a chart, and not for manifests.
pub fn is_chart(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it == "tgz" || it == "gz")
}

pub fn no_such_environment(wanted: &str, known: &[Environment]) -> String {
    let mut names: Vec<_> = known.iter().filter_map(|it| it.name.as_deref()).collect();
    names.sort_unstable();
    names.dedup();
    let hint = did_you_mean(wanted, names.iter().copied()).unwrap_or_else(|| match names.len() {
        1..=12 => format!("; there are: {}", names.join(", ")),
        _ => String::new(),
    });
    format!("there is no environment `{wanted}`{hint}")
}

/// Only the command line may ask for standard input.
fn as_file(path: &Path) -> PathBuf {
    if path == Path::new("-") { "./-".into() } else { path.into() }
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The names of a chart's `ci/*-values.yaml`, in order.
fn ci_values(chart: &Path) -> Vec<String> {
    let entries = fs::read_dir(chart.join("ci")).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let names = files.filter_map(|entry| Some(format!("ci/{}", entry.file_name().to_str()?)));
    let mut names: Vec<_> = names.filter(|name| name.ends_with("-values.yaml")).collect();
    names.sort();
    names
}

/// The search goes up from the working folder, and ends at the top of its repository.
fn settings_file(flags: &InputFlags) -> anyhow::Result<Option<PathBuf>> {
    if flags.no_config || flags.config.is_some() {
        return Ok(flags.config.clone());
    }
    let working = fs::canonicalize(".").context("cannot find the working folder")?;
    let top = working.ancestors().position(|folder| folder.join(".git").exists());
    let folders = working.ancestors().take(top.map_or(usize::MAX, |top| top + 1));
    let mut files = folders.flat_map(|folder| SETTINGS_NAMES.map(|name| (folder, name)));
    let Some((folder, name)) = files.find(|(folder, name)| folder.join(name).is_file()) else {
        return Ok(None);
    };
    let file = Root { folder: folder.into(), working: working.clone() }.typed(name);
    admit(flags.helm.links(), folder, &file)?;
    Ok(Some(file))
}

fn settings(path: &Path) -> anyhow::Result<Settings> {
    let file = read(path)?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let root = Root { folder: fs::canonicalize(folder)?, working: fs::canonicalize(".")? };
    Ok(Settings::parse(&file, root)?)
}

pub fn admit(links: Links, folder: &Path, path: &Path) -> Result<(), LoadError> {
    Fence::around(&real(folder), links).admit(&helmloupe_text::Disk, path)
}
