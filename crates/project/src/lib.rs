//! Finds the releases that a command is about, and loads each into the input of an analysis.

mod analyse;
pub mod argocd;
mod bystanders;
mod changes;
mod charts;
mod compose;
mod declarations;
pub mod dependencies;
mod discover;
mod fields;
mod files;
mod flux;
mod git;
pub mod helmfile;
mod identity;
mod kept;
pub mod kustomize;
mod listing;
mod load;
mod namesakes;
mod prefetch;
mod presumed;
mod problem;
mod project;
mod read_keys;
mod reader;
mod reads;
mod release;
mod remote;
mod request;
mod scan;
mod selector;
mod set_argument;
mod settings;
pub mod sight;
mod stand_in;
mod survey;
mod templating;
mod unaffected;
mod unmatched;
mod untouched;
mod visit;
mod wildcard;

pub use analyse::{Analysed, count_stand_ins, has_stand_ins};
pub use bystanders::{Bystander, Kinship};
pub use changes::Changes;
pub use charts::map_by_chart;
pub use files::present_name;
pub use git::how_kept_out;
pub use helmloupe_fetch as fetch;
pub use listing::Listing;
pub use load::{Aim, Loaded};
pub use problem::{Problem, ProblemKind};
pub use project::Project;
pub use reader::{Reader, documents_in};
pub use reads::{Access, Reads};
pub use release::{
    ChartRef, Cluster, Declaration, DeclaredBy, GitReference, Install, Release, RemoteChart,
    ValuesSource, check_release_name,
};
pub use remote::{Progress, Remote};
pub use request::{Configuration, Request};
pub use scan::Scan;
pub use settings::Settings;
pub use survey::Survey;
pub use unaffected::Declarations;
