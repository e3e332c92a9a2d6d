//! `helmloupe lsp`: the language server.

use clap::Args;

use super::project_flags::AnalysisFlags;
use super::status::Status;

#[derive(Args)]
pub struct Arguments {
    /// Accepted because some editors pass it; there is no other way to connect
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    helmloupe_lsp::serve_standard_streams(arguments.flags.request(&[]))?;
    Ok(Status::Success)
}
