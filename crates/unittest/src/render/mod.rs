//! Rendering a chart for a test, and reading what comes out, as helm-unittest does both.

mod harness;
mod helm_error;
mod output;
mod post_render;
mod values;

pub use harness::{Loaded, TestHarness};
pub use output::{Document, InConfig, Input, Output};
pub use values::ValuesFiles;
