//! The flags that every command shares with `helm template`, and ours that shape a render.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args};

use helmloupe_helm::chart::{
    Chart, Helm, Links, LoadError, Release, SetFlag, UserValues, ValuesFile,
};
use helmloupe_helm::render::{KubeVersion, Options};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Values and release, as in Helm")]
pub struct HelmFlags {
    /// A values file, a Flux HelmRelease, an Argo CD Application, or - for standard input; later
    /// files win
    #[arg(short = 'f', long, value_name = "FILE", value_delimiter = ',')]
    pub values: Vec<PathBuf>,
    /// Set values: a.b=1,c[0]=x
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Set values that stay strings
    #[arg(long, value_name = "KEY=VALUE")]
    set_string: Vec<String>,
    /// Set values to the contents of files
    #[arg(long, value_name = "KEY=FILE")]
    set_file: Vec<String>,
    /// Set values from JSON
    #[arg(long, value_name = "KEY=JSON")]
    set_json: Vec<String>,
    /// Set one string, with no escapes and no splitting at commas
    #[arg(long, value_name = "KEY=TEXT")]
    set_literal: Vec<String>,
    /// The release's name [default: release-name]
    #[arg(long, value_name = "NAME", value_parser = release_name)]
    pub release: Option<String>,
    /// The release's namespace [default: default]
    #[arg(short, long, value_name = "NAME", overrides_with = "namespace")]
    pub namespace: Option<String>,
    /// The version in .Capabilities.KubeVersion [default: the one that Helm assumes]
    #[arg(long, value_name = "VERSION", overrides_with = "kube_version")]
    pub kube_version: Option<KubeVersion>,
    /// More versions for .Capabilities.APIVersions
    #[arg(short, long, value_name = "VERSION", value_delimiter = ',')]
    api_versions: Vec<String>,
    /// Set .Release.IsUpgrade in place of .Release.IsInstall
    #[arg(long, go_switch())]
    is_upgrade: bool,
    /// Include the files in crds/
    #[arg(long, go_switch())]
    include_crds: bool,
    /// Leave out test hooks
    #[arg(long, go_switch())]
    skip_tests: bool,
    /// Leave out all hooks
    #[arg(long, go_switch())]
    no_hooks: bool,
    /// Do not check the values against values.schema.json
    #[arg(long, go_switch())]
    skip_schema_validation: bool,
    /// Only the manifests of these templates: templates/service.yaml
    #[arg(short, long, value_name = "TEMPLATE")]
    pub show_only: Vec<String>,
    /// The version of Helm to follow, such as 3 or 4.2.4 [default: 4, which is 4.2.0]
    #[arg(long, value_name = "VERSION")]
    pub helm: Option<Helm>,
    /// Saved `kubectl get -o yaml` output, which answers `lookup`, selectors and references
    #[arg(long, value_name = "FILE")]
    pub cluster: Vec<PathBuf>,
    /// Follow a chart's symbolic links even out of the enclosing repository
    #[arg(long)]
    allow_outside_links: bool,
}

impl HelmFlags {
    pub fn links(&self) -> Links {
        if self.allow_outside_links { Links::Anywhere } else { Links::InsideRepository }
    }

    pub fn load_chart(&self, path: &Path) -> Result<Arc<Chart>, LoadError> {
        Chart::load(path, self.links())
    }

    pub fn user_values(&self) -> Result<UserValues, LoadError> {
        self.user_values_with(&self.values)
    }

    /// With `files` in place of those after `-f`.
    pub fn user_values_with(&self, files: &[PathBuf]) -> Result<UserValues, LoadError> {
        let mut user = UserValues::default();
        for path in files {
            user.push_file(read(path)?)?;
        }
        for (flag, arguments) in [
            (SetFlag::Json, &self.set_json),
            (SetFlag::Typed, &self.set),
            (SetFlag::String, &self.set_string),
            (SetFlag::File, &self.set_file),
            (SetFlag::Literal, &self.set_literal),
        ] {
            arguments.iter().try_for_each(|argument| user.push_flag(flag, argument))?;
        }
        Ok(user)
    }

    /// For an analysis. This reads the files after `--cluster`.
    pub fn options(&self) -> Result<Options, LoadError> {
        let defaults = Options::default();
        let Release { name, namespace, .. } = self.declared_release().unwrap_or_default();
        let name = name.filter(|name| release_name(name).is_ok());
        Ok(Options {
            release: self.release.clone().or(name).unwrap_or(defaults.release),
            namespace: self
                .namespace
                .clone()
                .filter(|it| !it.is_empty())
                .or(namespace)
                .unwrap_or(defaults.namespace),
            kube_version: self.kube_version.clone(),
            api_versions: self.api_versions.clone(),
            helm: self.helm.unwrap_or_default(),
            is_upgrade: self.is_upgrade,
            include_crds: self.include_crds,
            skip_tests: self.skip_tests,
            no_hooks: self.no_hooks,
            skip_schema_validation: self.skip_schema_validation,
            cluster: self.cluster_objects()?.into(),
            ..defaults
        })
    }

    /// The last `HelmRelease` or `Application` after `-f`. A pipe can be read only once, and that
    /// is left to `user_values`, as is any complaint.
    fn declared_release(&self) -> Option<Release> {
        let files = self.values.iter().rev().filter(|path| path.is_file());
        let candidates =
            files.filter_map(|path| read(path).ok()).filter(|it| Release::may_be_in(it));
        candidates.filter_map(|file| ValuesFile::parse(file).ok()?.release).next()
    }

    fn cluster_objects(&self) -> Result<Vec<Node>, LoadError> {
        let mut objects = Vec::new();
        for path in &self.cluster {
            let file = read(path)?;
            let reading = helmloupe_formats::yaml::read_kubernetes(&Text::of_file(&file));
            if let Some(error) = &reading.error {
                return Err(LoadError::in_yaml(&file, error).unusable());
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
}

trait Switch {
    /// Helm's switches may be repeated, and take a value after `=`: `--no-hooks=false`.
    fn go_switch(self) -> Self;
}

impl Switch for Arg {
    fn go_switch(self) -> Self {
        let name = self.get_id().clone();
        self.action(ArgAction::Set)
            .value_parser(BoolishValueParser::new())
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_value("false")
            .default_missing_value("true")
            .hide_default_value(true)
            .hide_possible_values(true)
            .overrides_with(name)
    }
}

pub fn read(path: &Path) -> Result<Arc<SourceFile>, LoadError> {
    SourceFile::read(path).map_err(|cause| LoadError::unreadable(path.display(), &cause))
}

pub fn release_name(name: &str) -> Result<String, &'static str> {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let is_label = |label: &str| {
        !label.is_empty() && label.trim_matches('-') == label && label.bytes().all(allowed)
    };
    match name.len() <= 53 && name.split('.').all(is_label) {
        true => Ok(name.into()),
        false => Err("a release name is a lower-case DNS name of at most 53 characters"),
    }
}
