//! Where charts come from when they are not on disk.

use std::path::PathBuf;

use clap::Args;

use super::helm_flags::Switch;
use helmloupe_project::RemoteChart;
use helmloupe_project::fetch::{Login, Options, Tls};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Fetching charts, as in Helm")]
pub struct FetchFlags {
    /// Open no connection, and use only the cache and --chart-dir [env: HELMLOUPE_OFFLINE]
    #[arg(long)]
    offline: bool,
    /// A folder of charts as NAME-VERSION.tgz, searched before the cache and the network
    #[arg(long, value_name = "FOLDER")]
    chart_dir: Vec<PathBuf>,
    /// The URL of the repository that has the chart
    #[arg(long, value_name = "URL")]
    repo: Option<String>,
    /// The chart's version, or a range; alone, prints helmloupe's own [default: the newest]
    #[arg(long = "version", id = "chart_version", value_name = "VERSION")]
    pub version: Option<Option<String>>,
    /// If no version is given, allow prereleases
    #[arg(long, go_switch())]
    devel: bool,
    /// Use HTTP instead of HTTPS for a registry
    #[arg(long, go_switch())]
    plain_http: bool,
    /// The login for the repository or the registry that the command line names
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
    /// Its password
    #[arg(long, value_name = "TEXT", requires = "username")]
    password: Option<String>,
    /// Send that login also to another server that the repository's index names
    #[arg(long, go_switch())]
    pass_credentials: bool,
    /// Trust the certificate authorities in this file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// A client certificate
    #[arg(long, value_name = "FILE")]
    cert_file: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Do not check servers' certificates
    #[arg(long, go_switch())]
    insecure_skip_tls_verify: bool,
    /// Helm's file of saved repositories
    #[arg(long, value_name = "FILE")]
    repository_config: Option<PathBuf>,
    /// Helm's file of registry logins
    #[arg(long, value_name = "FILE")]
    registry_config: Option<PathBuf>,
}

impl FetchFlags {
    /// All but the name of a chart that the command line names.
    pub fn chart(&self) -> RemoteChart {
        let version = self.version.clone().flatten().unwrap_or_default();
        RemoteChart::new(self.repo.as_deref().unwrap_or_default(), "", &version)
    }

    pub fn options(&self, inputs: &[PathBuf]) -> Options {
        let base = Options::from_environment();
        let first = || Some(inputs.first()?.to_string_lossy().into_owned());
        let login = |username: &String| Login {
            target: self.repo.clone().or_else(first).unwrap_or_default(),
            username: username.clone(),
            password: self.password.clone().unwrap_or_default(),
            pass_credentials: self.pass_credentials,
        };
        Options {
            offline: self.offline || base.offline,
            chart_dirs: self.chart_dir.clone(),
            repository_config: self.repository_config.clone().or(base.repository_config),
            registry_config: self.registry_config.clone().or(base.registry_config),
            plain_http: self.plain_http,
            devel: self.devel,
            login: self.username.as_ref().map(login),
            tls: Tls {
                ca_file: self.ca_file.clone(),
                cert_file: self.cert_file.clone(),
                key_file: self.key_file.clone(),
                insecure_skip_tls_verify: self.insecure_skip_tls_verify,
            },
            ..base
        }
    }
}
