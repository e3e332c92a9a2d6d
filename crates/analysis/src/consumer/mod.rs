//! Finds the configs inside manifests, and decides who reads each.
//!
//! A manifest is itself the outermost config, read by Kubernetes. Every other config is a scalar of
//! the one around it, so a value's way to its consumer is a path down this tree.

mod choice;
mod config;
mod containers;
mod decide;
mod discover;
mod fields;
mod mounts;
mod nested;
mod operators;
mod sniff;

pub use choice::{ANNOTATION, Choice, ChoiceError, annotated};
pub use config::{Basis, Config, ConfigId, Consumer, Slot};
pub use discover::{Found, discover, discover_after, entries, from_base64, has_entry};
pub use helmloupe_programs::{Depth, fits};
pub use mounts::Mounts;
pub(crate) use operators::images;
