//! What an editor needs to know of a chart. The TUI and the language server share it.
//!
//! Whatever looks at the text under the cursor goes by eye, so it works while no parser would.

mod catalog;
mod cursor;
mod landing;
mod settings;
pub mod template;
mod yaml_line;

pub use catalog::{Candidate, Catalog, Note};
pub use cursor::{Holding, Wanted, commentable_line};
pub use landing::{Landing, landings};
pub use settings::{ProgramSetting, program_paths, program_setting};
pub use yaml_line::{YamlLine, enclosing_path};
