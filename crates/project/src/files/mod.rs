//! The three things that a project reads: the disk, the disk under edits, and a git revision.

mod edited;
mod remembering;
mod revision;
mod working;

pub use edited::{Edited, Edits};
pub use remembering::Remembering;
pub use revision::{Revision, present_name};
pub use working::WorkingTree;
