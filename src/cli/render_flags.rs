//! The flags of `helm template` that only `render` has, which Argo CD, kustomize and helmfile pass.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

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
    _others: OtherFlags,
}

/// Without a cluster, these change nothing in what Helm prints. Dependencies are always fetched.
const IDLE_SWITCHES: [&str; 18] = [
    "atomic",
    "create-namespace",
    "debug",
    "dependency-update",
    "disable-openapi-validation",
    "force",
    "force-conflicts",
    "force-replace",
    "hide-notes",
    "kube-insecure-skip-tls-verify",
    "render-subchart-notes",
    "replace",
    "rollback-on-failure",
    "server-side",
    "skip-crds",
    "take-ownership",
    "wait",
    "wait-for-jobs",
];
const IDLE_OPTIONS: [&str; 18] = [
    "burst-limit",
    "color",
    "colour",
    "content-cache",
    "description",
    "keyring",
    "kube-apiserver",
    "kube-as-group",
    "kube-as-user",
    "kube-ca-file",
    "kube-context",
    "kube-tls-server-name",
    "kube-token",
    "kubeconfig",
    "post-renderer-args",
    "qps",
    "repository-cache",
    "timeout",
];

/// These would change it, so each is refused unless it is turned off.
const REFUSED_SWITCHES: [(&str, &str); 3] = [
    ("enable-dns", "helmloupe asks no name server for a template"),
    ("validate", "helmloupe asks no cluster; --cluster takes saved objects"),
    (
        "verify",
        "helmloupe does not check signatures; run `helm pull --verify` and name the archive",
    ),
];

/// The rest of Helm's flags, which are not listed in the help.
#[derive(Clone, Debug)]
struct OtherFlags;

impl Args for OtherFlags {
    fn augment_args(command: Command) -> Command {
        let option = |name: &'static str| Arg::new(name).long(name).hide(true).overrides_with(name);
        let optional = |name| option(name).num_args(0..=1).require_equals(true);
        let only = |allowed: &'static [&str], why: &'static str| {
            move |value: &str| match allowed.contains(&value) {
                true => Ok(()),
                false => Err(format!("not supported: {why}")),
            }
        };
        let refused = |(name, why)| {
            optional(name).default_missing_value("true").value_parser(only(&["false"], why))
        };
        let no_program = "helmloupe runs no program; pipe its output into the post-renderer";
        command
            .args(IDLE_SWITCHES.map(optional))
            .args(IDLE_OPTIONS.map(option))
            .arg(option("labels").short('l'))
            .args(REFUSED_SWITCHES.map(refused))
            .arg(
                optional("dry-run")
                    .value_parser(only(&["client", "true"], "helmloupe asks no cluster")),
            )
            .arg(option("post-renderer").value_parser(only(&[""], no_program)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OtherFlags {
    fn from_arg_matches(_: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self)
    }

    fn update_from_arg_matches(&mut self, _: &ArgMatches) -> Result<(), clap::Error> {
        Ok(())
    }
}
