//! What the front ends do with a project's releases.

pub mod snapshot;
