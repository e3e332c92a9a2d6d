//! Tests that run the built program.

mod cases;
mod charts;
mod consumers;
mod diff;
mod findings;
mod pipeline;
mod program;
mod read;
mod repairs;
mod snapshots;
mod tui;
