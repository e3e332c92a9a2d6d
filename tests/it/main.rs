//! Tests that run the built program.

mod cases;
mod charts;
mod consumers;
mod findings;
mod layers;
mod pipeline;
mod program;
mod read;
