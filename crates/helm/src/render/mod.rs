//! What Helm adds to templates: built-in objects, file and manifest order, hooks, 3 against 4.
//!
//! Nothing here does I/O. A thread that renders needs [`STACK_SIZE`](helmloupe_text::cores::STACK_SIZE).

mod capabilities;
mod chart_object;
mod dots;
mod error;
mod files;
mod harness;
mod lookup;
mod manifest;
mod memory;
mod options;
mod order;
mod output;
mod preconditions;
mod recent;
mod record;
mod rendered;
mod served;
#[cfg(test)]
mod snippets;
mod split;
mod templates;
#[cfg(test)]
mod tests;

pub use error::{ErrorKind, RenderError};
pub use harness::{Facts, Harness};
pub use manifest::Manifest;
pub use options::{KubeVersion, Options, Purpose};
pub use rendered::{Rendered, evaluate, render, render_after};
pub use served::ServedApis;
