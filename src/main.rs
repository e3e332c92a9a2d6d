//! A sandbox for Helm values.
//!
//! helmloupe renders a chart as Helm does, reads each generated config as its consumer would, and
//! shows what did not arrive intact. The command line is the supported interface.

mod cli;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run()
}
