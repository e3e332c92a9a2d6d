//! The flags of `helm template` that only `render` has, which Argo CD, kustomize and helmfile pass.

use clap::Args;

use super::helm_flags::Switch;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "As in helm template")]
pub struct TemplateFlags {
    /// A template that gives the release's name
    #[arg(long, value_name = "TEMPLATE")]
    pub name_template: Option<String>,
    /// Take no NAME; the release is then called release-name
    #[arg(short, long, go_switch())]
    pub generate_name: bool,
    /// With --output-dir, put the files in a folder named after the release
    #[arg(long = "release-name", go_switch())]
    pub uses_release_folder: bool,
    #[command(flatten)]
    _idle: IdleFlags,
}

/// Without a cluster, these change nothing in what Helm prints. Dependencies are always fetched.
#[derive(Args, Clone, Debug)]
struct IdleFlags {
    #[arg(long, hide = true, go_switch())]
    atomic: bool,
    #[arg(long, hide = true, go_switch())]
    create_namespace: bool,
    #[arg(long, hide = true, go_switch())]
    debug: bool,
    #[arg(long, hide = true, go_switch())]
    dependency_update: bool,
    #[arg(long, hide = true, go_switch())]
    disable_openapi_validation: bool,
    #[arg(long, hide = true, go_switch())]
    replace: bool,
    #[arg(long, hide = true, go_switch())]
    skip_crds: bool,
    #[arg(long, hide = true, go_switch())]
    take_ownership: bool,
    #[arg(long, hide = true, go_switch())]
    wait_for_jobs: bool,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    wait: Option<Option<String>>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, value_parser = ["client", "true"])]
    dry_run: Option<Option<String>>,
    #[arg(long, hide = true)]
    description: Option<String>,
    #[arg(long, hide = true)]
    kube_context: Option<String>,
    #[arg(long, hide = true)]
    kubeconfig: Option<String>,
    #[arg(long, short, hide = true)]
    labels: Vec<String>,
    #[arg(long, hide = true)]
    repository_cache: Option<String>,
    #[arg(long, hide = true)]
    timeout: Option<String>,
}
