//! The flags that every command shares with `helm template`, and ours that shape a render.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args};

use helmloupe_helm::chart::{Helm, Links, SetFlag};
use helmloupe_helm::render::KubeVersion;
use helmloupe_project::{Install, Request, check_release_name};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Values and release, as in Helm")]
pub struct HelmFlags {
    /// A values file or its URL, a Flux HelmRelease, an Argo CD Application, or - for standard
    /// input; later files win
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
    pub fn request(&self) -> Request {
        let in_order = [
            (SetFlag::Json, &self.set_json),
            (SetFlag::Typed, &self.set),
            (SetFlag::String, &self.set_string),
            (SetFlag::File, &self.set_file),
            (SetFlag::Literal, &self.set_literal),
        ];
        let set = in_order
            .into_iter()
            .flat_map(|(flag, all)| all.iter().map(move |it| (flag, it.clone())));
        Request {
            values: self.values.clone(),
            set: set.collect(),
            release: self.release.clone(),
            namespace: self.namespace.clone().filter(|name| !name.is_empty()),
            helm: self.helm,
            kube_version: self.kube_version.clone(),
            api_versions: self.api_versions.clone(),
            cluster: self.cluster.clone(),
            install: Install {
                is_upgrade: self.is_upgrade,
                include_crds: self.include_crds,
                skip_tests: self.skip_tests,
                no_hooks: self.no_hooks,
                skip_schema_validation: self.skip_schema_validation,
            },
            links: if self.allow_outside_links { Links::Anywhere } else { Links::InsideRepository },
            ..Request::default()
        }
    }
}

pub trait Switch {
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

pub fn release_name(name: &str) -> Result<String, &'static str> {
    check_release_name(name).map(|()| name.into())
}
