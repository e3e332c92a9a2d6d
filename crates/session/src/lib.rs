//! What the front ends do with a project's releases: check, fix, compare, approve and edit them.

pub mod check;
pub mod diff;
mod examination;
mod fixing;
pub mod live;
mod relisting;
mod selection;
pub mod snapshot;
mod target;
mod watch;
mod workbench;

pub use selection::{one_release, select};
pub use target::{View, reason, target_of};
pub use watch::Watch;
pub use workbench::{Buffers, Verdict, Workbench};
