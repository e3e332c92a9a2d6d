//! A sandbox for Helm values.
//!
//! helmloupe renders a chart as Helm does, reads each generated config as its consumer would, and
//! shows what did not arrive intact. The command line is the supported interface.
#![forbid(unsafe_code)]

mod analysis;
#[doc(hidden)]
pub mod bench;
mod chart;
mod check;
mod cli;
mod compare;
mod consumer;
mod cores;
mod data;
mod dialect;
mod finding;
mod fix;
mod git;
mod kube;
mod probe;
mod render;
mod report;
mod rules;
mod snapshot;
mod template;
mod text;
mod tui;

pub use cli::run;
