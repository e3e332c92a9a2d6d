//! The releases of a chart that was named or found: its environments, under the flags.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::discover;
use crate::problem::Problem;
use crate::project::Project;
use crate::reads::{Reads, Recording};
use crate::release::{
    ChartRef, Cluster, Declaration, DeclaredBy, Install, Release, RemoteChart, ValuesSource,
    check_release_name,
};
use crate::settings::Environment;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::Files;

/// A chart or a file of manifests, before it has values.
#[derive(Clone)]
pub(crate) struct Source {
    pub chart: ChartRef,
    /// The path that the configuration knows it by, as an absolute one.
    pub configured_as: PathBuf,
    /// Whether a search found it, as against the user naming it.
    pub was_found: bool,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match &self.chart {
            ChartRef::Local(path) | ChartRef::File(path) => Some(path),
            _ => None,
        }
    }
}

impl Project {
    /// The environments that the configuration declares for a chart.
    pub(crate) fn declared(&self, source: &Source) -> Vec<Environment> {
        let exists = |path: &Path| self.files.kind(path).is_ok();
        self.under_flags(self.settings.environments(&source.configured_as, exists))
    }

    /// A chart with no environment named: once for each configured Kubernetes version.
    pub(crate) fn defaults(&self, source: &Source) -> Vec<Environment> {
        self.under_flags(self.settings.defaults(&source.configured_as))
    }

    /// The declared environments of a chart; or else, as chart-testing has it, its defaults and
    /// each of its `ci/*-values.yaml`.
    pub(crate) fn environments(&self, source: &Source) -> Vec<Environment> {
        let ChartRef::Local(chart) = &source.chart else { return self.defaults(source) };
        let declared = self.declared(source);
        if !declared.is_empty() {
            return declared;
        }
        let defaults = self.defaults(source);
        let mut all = defaults.clone();
        for (name, _) in self.files.list(&chart.join("ci")).unwrap_or_default() {
            let name = format!("ci/{}", name.to_string_lossy());
            if name.ends_with("-values.yaml") && self.files.is_file(&chart.join(&name)) {
                all.extend(defaults.iter().map(|it| it.with_file(name.clone(), chart.join(&name))));
            }
        }
        all
    }

    /// `--kube-version` leaves one of the environments that differ only in theirs.
    fn under_flags(&self, mut environments: Vec<Environment>) -> Vec<Environment> {
        if self.request.kube_version.is_some() {
            environments.dedup_by(|a, b| a.name == b.name);
            environments.iter_mut().for_each(|environment| environment.has_siblings = false);
        }
        environments
    }

    /// A source in one environment. What the flags say wins over a HelmRelease or an Application
    /// among the values files, and the configuration lies between the two.
    pub(crate) fn compose(&self, source: &Source, environment: &Environment) -> Release {
        let kind = match (environment.is_declared, &environment.name) {
            (true, _) => DeclaredBy::Configuration,
            (false, Some(_)) => DeclaredBy::CiFile,
            _ if source.was_found && !self.request.has_values() => DeclaredBy::Search,
            _ => DeclaredBy::Flags,
        };
        let reads = Reads::after([&self.reads]);
        let mut release =
            Release::new(source.chart.clone(), Declaration::new(kind, "", None), reads);
        // Whether these exist decides which environments a chart has.
        let files = Recording { files: &*self.files, reads: &release.reads };
        for path in self.settings.per_chart_files(&source.configured_as) {
            files.is_file(&path);
        }
        release.is_configured = environment.is_declared || environment.shapes_render();
        release.was_found = source.was_found;
        release.environment = environment.name.clone();
        release.cluster.has_siblings = environment.has_siblings;
        if let Err(problem) = self.fill(&mut release, source, environment) {
            release.problems.push(problem);
        }
        release
    }

    fn fill(
        &self,
        release: &mut Release,
        source: &Source,
        environment: &Environment,
    ) -> Result<(), Problem> {
        if !release.is_plain() && !self.request.has_only_own_values {
            for path in &environment.values {
                // A file in ci/ may be a link that loading the chart passed over as ignored.
                match source.path().filter(|chart| path.starts_with(chart)) {
                    Some(chart) => self.admit_from(chart, path)?,
                    None => self.admit(path)?,
                }
                self.add_file(release, path)?;
            }
            let set = environment.set.iter().map(|it| it.as_str().into());
            release.values.extend(set.map(|it| ValuesSource::Set(SetFlag::Typed, it)));
        }
        if !release.is_plain() {
            self.add_values_of_flags(release)?;
        }
        let request = &self.request;
        if let Some(name) = request.release.as_ref().or(environment.release.as_ref()) {
            check_release_name(name).map_err(|why| {
                Problem::unusable(format!(
                    "the configuration names the release `{name}`, but {why}"
                ))
            })?;
            release.name = name.clone();
        }
        let namespace = request.namespace.as_ref().or(environment.namespace.as_ref());
        if let Some(namespace) = namespace.filter(|it| !it.is_empty()) {
            release.namespace = namespace.clone();
        }
        let version = request.kube_version.as_ref().or(environment.kube_version.as_ref());
        release.cluster.kube_version = version.or(release.cluster.kube_version.as_ref()).cloned();
        self.complete_cluster(release, environment)
    }

    pub(crate) fn add_values_of_flags(&self, release: &mut Release) -> Result<(), Problem> {
        self.request.values.iter().try_for_each(|path| self.add_file(release, path))?;
        let flags = self.request.set.iter();
        release.values.extend(flags.map(|(flag, it)| ValuesSource::Set(*flag, it.as_str().into())));
        Ok(())
    }

    /// Adds what the flags and the configuration know of the cluster, where the release is silent.
    pub(crate) fn complete_cluster(
        &self,
        release: &mut Release,
        environment: &Environment,
    ) -> Result<(), Problem> {
        let request = &self.request;
        let saved = match request.cluster.as_slice() {
            [] => environment
                .cluster
                .iter()
                .try_for_each(|it| self.admit(it))
                .map(|()| &environment.cluster)?,
            _ => &request.cluster,
        };
        let objects = saved.iter().map(|path| self.read(path, &release.reads));
        let objects = objects.collect::<Result<_, _>>()?;
        let own = std::mem::take(&mut release.cluster);
        let version = request.kube_version.as_ref().or(environment.kube_version.as_ref());
        let mut api_versions = request.api_versions.clone();
        for version in environment.api_versions.iter().chain(&own.api_versions) {
            api_versions.extend((!api_versions.contains(version)).then(|| version.clone()));
        }
        release.cluster = Cluster {
            helm: request.helm.or(own.helm).or(environment.helm),
            kube_version: own.kube_version.or(version.cloned()),
            api_versions,
            objects,
            domain: request
                .cluster_domain
                .clone()
                .or(own.domain)
                .or(environment.cluster_domain.clone()),
            ..own
        };
        release.install = release.install.or(request.install);
        Ok(())
    }

    fn add_file(&self, release: &mut Release, path: &Path) -> Result<(), Problem> {
        let file = self.read_given(path, &release.reads)?;
        let chart = release.local_path().unwrap_or(Path::new(".")).to_owned();
        let reader = self.reader(&chart)?.after([&release.reads]);
        release.given.push(Arc::clone(&file));
        match discover::given(&file, &chart, &reader)? {
            Some(declared) => release.adopt(declared),
            None => release.values.push(ValuesSource::File(file)),
        }
        Ok(())
    }
}

impl Release {
    /// Takes all but the chart from a HelmRelease or an Application that was given as values.
    fn adopt(&mut self, declared: Self) {
        let unstated = Self::new(ChartRef::Unknown, declared.declared.clone(), Reads::default());
        if declared.name != unstated.name && check_release_name(&declared.name).is_ok() {
            self.name = declared.name;
        }
        if declared.namespace != unstated.namespace {
            self.namespace = declared.namespace;
        }
        if let ChartRef::Remote(RemoteChart { version, .. }) = declared.chart {
            let place = declared.declared.chart_span.or(declared.declared.span);
            self.wanted_version = Some((version, place));
        }
        (self.is_adopted, self.is_configured) = (true, true);
        (self.post_renderer, self.apply) = (declared.post_renderer, declared.apply);
        self.chart_values.extend(declared.chart_values);
        self.values.extend(declared.values);
        self.kept_secret.extend(declared.kept_secret);
        self.cluster.kube_version = declared.cluster.kube_version;
        self.cluster.api_versions.extend(declared.cluster.api_versions);
        self.install = self.install.or(declared.install);
        self.problems.extend(declared.problems);
        self.reads = Reads::after([&self.reads, &declared.reads]);
    }
}

impl Install {
    fn or(self, other: Self) -> Self {
        Self {
            is_upgrade: self.is_upgrade || other.is_upgrade,
            include_crds: self.include_crds || other.include_crds,
            skip_tests: self.skip_tests || other.skip_tests,
            no_hooks: self.no_hooks || other.no_hooks,
            skip_schema_validation: self.skip_schema_validation || other.skip_schema_validation,
        }
    }
}
