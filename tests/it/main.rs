//! Tests that run the built program.

mod cases;
mod charts;
mod consumers;
mod diff;
mod fixes;
mod pipeline;
mod program;
mod read;
mod snapshots;
mod tiny_chart;
mod tui;
