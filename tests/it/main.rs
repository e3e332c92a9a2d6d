//! Tests that run the built program.

mod cases;
mod charts;
mod consumers;
mod deployments;
mod diff;
#[path = "../../crates/fetch/tests/it/docker_registry.rs"]
mod docker_registry;
mod fetching;
mod fixes;
#[path = "../../crates/fetch/tests/it/fixture.rs"]
#[allow(dead_code, reason = "the fetcher's own tests use the rest")]
mod fixture;
mod lsp;
mod pipeline;
mod program;
mod programs;
mod read;
mod released;
#[path = "../../crates/fetch/tests/it/server.rs"]
#[allow(dead_code, reason = "the fetcher's own tests use the rest")]
mod server;
mod snapshots;
mod tiny_chart;
mod tui;
mod unittest;
