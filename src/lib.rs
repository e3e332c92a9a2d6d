//! A sandbox for Helm values.
//!
//! helmloupe renders a chart as Helm does, reads each generated config as its consumer would, and
//! shows what did not arrive intact. The command line is the supported interface.
#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod text;

mod data;

mod dialect;

mod template;

mod chart;

mod render;

mod kube;

mod consumer;

mod analysis;

mod finding;

mod rules;

mod check;

mod compare;

mod git;

mod probe;

mod fix;

mod snapshot;

mod report;

mod tui;

mod cli;

#[doc(hidden)]
pub mod bench;

pub use cli::run;
