//! What Helm does: loading a chart, merging its values, and rendering it.

pub mod chart;
pub mod render;
