//! A repository under an editor's unsaved buffers: all that the language server does but speak.
//!
//! An [`Index`] has every release as the disk has it. A [`Scene`] has the releases of the open
//! files, checked under the buffers, and is made from the last one after each edit.

mod checked;
mod index;
mod rename;
mod scene;

pub use checked::Checked;
pub use index::Index;
pub use rename::{Refusal, Symbol};
pub use scene::{OpenFile, Scene};
