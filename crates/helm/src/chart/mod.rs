//! Charts and their values: loading folders and archives, dependencies, merging, `--set`, schemas.
//!
//! Only loading does I/O. A loaded chart is immutable and keeps whatever depends on it alone.

mod archive;
mod as_json;
mod assignment;
mod budget;
mod coalesce;
mod fence;
mod fields;
mod folder;
mod glob;
mod ignore;
mod imports;
mod lock;
mod metadata;
mod package;
mod problem;
mod raw_file;
mod resolve;
mod schema;
mod schema_documents;
mod schema_effort;
mod schema_sharing;
mod schema_words;
mod set_flag;
mod table;
mod tree;
mod user;
mod values_file;

pub use fence::{Fence, Links};
pub use fields::Fields;
pub use glob::Glob;
pub use helmloupe_template::Helm;
pub use lock::{Lock, Locked};
pub use metadata::{Dependency, Maintainer, Metadata};
pub use package::Asset;
pub use problem::{LoadError, LoadErrorKind, Warning, WarningKind};
pub use resolve::{Dependencies, Enabled, Resolved, resolve};
pub use schema::{Schema, Violation, ViolationKind};
pub use schema_documents::SchemaLoader;
pub use set_flag::SetFlag;
pub use tree::{Chart, TemplateFile};
pub use user::{UserValues, ValuesLayer};
pub use values_file::ValuesFile;
