//! JSON as Go's `encoding/json` reads and writes it.

mod emitter;
mod parser;

pub use emitter::{Layout, Remembering, emit, float_spelling};
pub use parser::{is_out_of_range, read};

use super::{Dialect, Shape};

pub static JSON: Dialect = Dialect {
    name: "json",
    shape: Shape::Tree,
    keys_repeat: false,
    advice: "pass it through `toJson`, with no quotes around it",
    read,
};
