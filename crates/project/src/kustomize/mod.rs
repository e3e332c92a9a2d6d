//! kustomize, in process, on trees that keep their origins.
//!
//! `load` reads a kustomization and all that it names into a list of steps, and `plan` runs them.
//! Nothing is executed: what would need a plugin is a problem of the objects that it could change.

mod build;
mod changes;
mod charts;
mod configuration;
mod edits;
mod fields;
mod generator;
mod image;
mod json_patch;
mod load;
mod location;
pub(crate) mod manifests;
mod merge;
mod object;
mod patch;
mod plan;
mod post_render;
mod references;
mod replacement;
mod rewrite;
mod settings;
mod target;
mod transformer;
pub(crate) mod tree;

pub(crate) use build::patched;
pub use build::{Build, post_renderer};
pub(crate) use fields::split as split_path;
pub(crate) use generator::{in_base64, with_pairs};
pub use load::{FILE_NAMES, file_in};
