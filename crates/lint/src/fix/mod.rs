//! Fixes. A rule proposes them, and one is offered only once it is proven: for the edited file in
//! [`document`], and for each release that reads that file in [`witness`].

mod all;
mod apart;
mod delivery;
mod document;
mod files;
mod ownership;
mod proof;
mod readings;
mod releases;
mod single;
mod together;
mod witness;

pub use all::{Blocked, Fixed, Fixes, fix_all};
pub use files::{EditedFile, EditedFiles, SaveError};
pub use ownership::is_encrypted;
pub use releases::{Releases, Standing};
pub use single::{attach, prove};
pub use witness::Reload;
