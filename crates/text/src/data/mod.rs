//! The one tree for values, manifests and parsed configs.
//!
//! A tree is immutable and shares its parts. It keeps what a plain data model drops: where each
//! node was spelt, scalars as they were typed, and every one of several equal keys.

mod equality;
mod keys;
mod locate;
mod lookup;
mod node;
mod rebased;
mod secrecy;
mod stamp;

pub use keys::{FEW_KEYS, KeyIndex};
pub use locate::locate;
pub use node::{Content, Entry, Node, Scalar, Style, Type};
pub use secrecy::is_password_like;
pub use stamp::stamp;

/// How deep lists and maps may nest, in any input. Code that walks a tree may recurse this far.
pub const DEEPEST_NESTING: usize = 500;
