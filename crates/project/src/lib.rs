//! Finds the releases that a command is about, and loads each into the input of an analysis.

pub mod argocd;
pub mod discover;
mod fields;
pub mod git;
pub mod helmfile;
pub mod kustomize;
mod problem;
mod reader;
mod reads;
mod release;
mod remote;
mod scan;
mod set_argument;
mod settings;
pub mod stand_in;
mod templating;
mod wildcard;

pub use problem::{Problem, ProblemKind};
pub use reader::{Reader, documents_in};
pub use reads::{Access, Reads};
pub use release::{
    ChartRef, Cluster, Declaration, DeclaredBy, GitReference, Install, Release, RemoteChart,
    ValuesSource, check_release_name,
};
pub use remote::Remote;
pub use scan::Scan;
pub use settings::{Environment, Settings, SettingsError};
