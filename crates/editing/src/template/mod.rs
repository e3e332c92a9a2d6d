//! The names in a template: values, functions and named templates.

mod action;
mod completion;
mod functions;
mod named;
mod uses;

pub use action::{action_around, printed_by};
pub use completion::{Word, WordKind, words_at};
pub use functions::{Signature, signature_at};
pub use named::Named;
pub use uses::{Use, named_values};
