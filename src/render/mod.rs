//! What Helm adds to templates: built-in objects, file and manifest order, hooks, 3 against 4.
//!
//! Nothing here does I/O.

mod error;
mod manifest;
mod options;

use std::sync::Arc;

pub use error::{ErrorKind, RenderError};
pub use manifest::Manifest;
pub use options::{KubeVersion, Options, Purpose};

use crate::chart::{Chart, Dependencies, UserValues, Warning};
use crate::data::Node;
use crate::text::Text;

#[derive(Debug)]
pub struct Rendered {
    /// Merged, as templates first see them.
    pub values: Node,
    /// In Helm's order, hooks last. One whose YAML is broken is here too, and not in `errors`.
    pub manifests: Vec<Manifest>,
    /// The top chart's `NOTES.txt`.
    pub notes: Option<Text>,
    pub errors: Vec<RenderError>,
    pub warnings: Vec<Warning>,
    pub dependencies: Dependencies,
}

pub fn render(_chart: &Arc<Chart>, _user: &UserValues, _options: &Options) -> Rendered {
    todo!()
}
