//! Tests that run the built program.

mod charts;
mod program;
mod read;
