//! From flags to a project, for every command that works on releases.

use std::path::PathBuf;

use clap::Args;

use super::fetch_flags::FetchFlags;
use super::helm_flags::HelmFlags;
use super::progress;
use helmloupe_analysis::consumer::Choice;
use helmloupe_project::{Configuration, Problem, Project, Request};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Choosing releases")]
pub struct ProjectFlags {
    /// Only the releases of this name; `*` stands for any text
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    only: Vec<String>,
    /// Only this environment of .helmloupe.yaml or of a helmfile, or this file of the chart's ci/
    #[arg(short, long, value_name = "NAME")]
    environment: Option<String>,
    /// Also include the HelmReleases and Applications that a chart renders
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    pub helm: HelmFlags,
    #[command(flatten)]
    fetch: FetchFlags,
}

#[derive(Args, Clone, Debug)]
pub struct ConfigFlags {
    /// The configuration [default: the nearest .helmloupe.yaml in or above the working folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigFlags {
    pub fn configuration(&self) -> Configuration {
        match &self.config {
            Some(path) => Configuration::At(path.clone()),
            None if self.no_config => Configuration::None,
            None => Configuration::Nearest,
        }
    }
}

/// For the commands that read the configs inside manifests.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Analysis")]
pub struct AnalysisFlags {
    /// Choose the parser for a config: app.conf=go-ini, or ConfigMap/web:*.conf=nginx; `none` skips it
    #[arg(long, value_name = "[KIND/NAME:]KEY=DIALECT")]
    consumer: Vec<Choice>,
    /// The cluster's DNS domain, if the values do not give it
    #[arg(long, value_name = "NAME")]
    cluster_domain: Option<String>,
    #[command(flatten)]
    project: ProjectFlags,
}

impl ProjectFlags {
    /// `inputs` tell which server a login on the command line is for.
    pub fn request(&self, inputs: &[PathBuf]) -> Request {
        Request {
            environment: self.environment.clone(),
            only: self.only.clone(),
            follow: self.follow,
            configuration: self.config.configuration(),
            remote: self.fetch.chart(),
            fetch: self.fetch.options(inputs),
            ..self.helm.request()
        }
    }
}

impl AnalysisFlags {
    /// Whether `--version` was given without a chart's.
    pub fn asks_for_own_version(&self) -> bool {
        self.project.fetch.version == Some(None)
    }

    pub fn request(&self, inputs: &[PathBuf]) -> Request {
        let (consumers, cluster_domain) = (self.consumer.clone(), self.cluster_domain.clone());
        Request { consumers, cluster_domain, ..self.project.request(inputs) }
    }
}

pub fn open(request: Request) -> Result<Project, Problem> {
    Project::open_with(request, progress::of_downloads())
}
