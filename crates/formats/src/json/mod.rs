//! JSON as Go's `encoding/json` reads and writes it.

mod emitter;
mod parser;

pub use emitter::{Layout, Remembering, emit, float_spelling};
pub use parser::{is_out_of_range, read};

use super::{Dialect, Escaping, Notation, Shape};

pub static JSON: Dialect = Dialect {
    name: "json",
    shape: Shape::Tree,
    notation: Notation::Json,
    keys_repeat: false,
    escaping: Escaping::JSON_STRINGS,
    read,
};
