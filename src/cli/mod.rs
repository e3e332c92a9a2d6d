//! The command line: what was typed, which command it names, and the exit status.

mod check;
mod completions;
mod console;
mod deferred;
mod diff;
mod explain;
mod helm_flags;
mod read;
mod render;
mod report_flags;
mod setup;
mod snapshot;
mod tui;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::template::STACK_SIZE;
use deferred::Deferred;
use report_flags::ReportFlags;
use setup::InputFlags;

/// A sandbox for Helm values: renders a chart as Helm does, reads each generated config as its
/// consumer would, and shows what did not arrive intact.
#[derive(Parser)]
#[command(name = "helmloupe", version, args_conflicts_with_subcommands = true)]
#[command(after_help = include_str!("examples.txt"))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A chart's folder or .tgz; for --check also a folder to search for charts, a file of
    /// manifests, or - for manifests on standard input [default: .]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Report findings without the TUI, and exit 1 if any count
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: InputFlags,
    #[command(flatten)]
    check_flags: check::CheckFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Print what `helm template` prints
    Render(Deferred<render::Arguments>),
    /// Show what a change does, to manifests and to the configs inside them
    Diff(Deferred<diff::Arguments>),
    /// Compare charts with their approved output in snapshots/, or approve it
    Snapshot(Deferred<snapshot::Arguments>),
    /// Print what a consumer reads from one config file
    Read(read::Arguments),
    /// Print a rule's page, or list the rules
    Explain(explain::Arguments),
    /// Print a script that completes helmloupe's arguments in a shell
    Completions(completions::Arguments),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// There are findings, or the chart does not render.
    Failure = 1,
    /// helmloupe could not do its job. Any `Err` from a command ends so.
    Trouble = 2,
}

/// Runs the program with this process's arguments.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let is_interactive = arguments.command.is_none() && !arguments.check;
    let status = on_large_stacks(is_interactive, || dispatch(arguments)).unwrap_or_else(|error| {
        console::complain(&format!("error: {error:#}"));
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn dispatch(arguments: Arguments) -> anyhow::Result<Status> {
    match arguments.command {
        Some(Command::Completions(arguments)) => completions::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Snapshot(arguments)) => snapshot::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Read(arguments)) => read::run(&arguments),
        Some(Command::Render(arguments)) => render::run(&arguments),
        None if arguments.check => check::run(
            &arguments.inputs,
            &arguments.check_flags,
            &arguments.flags,
            &arguments.report,
        ),
        None => tui::run(&arguments.inputs, &arguments.flags, &arguments.report),
    }
}

/// Templates recurse deeply, on the command's own thread and on rayon's.
fn on_large_stacks(
    is_interactive: bool,
    command: impl FnOnce() -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE);
    // As one of a pool this thread neither starts a stand-in nor waits for the others to start.
    // But the TUI's work comes from threads of its own.
    match is_interactive {
        true => threads.build_global()?,
        false => std::mem::forget(threads.use_current_thread().build()?),
    }
    stacker::grow(STACK_SIZE, || catch_unwind(AssertUnwindSafe(command)))
        .unwrap_or(Ok(Status::Trouble))
}
