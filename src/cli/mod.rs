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

use deferred::Deferred;
use helmloupe_text::cores::{self, STACK_SIZE};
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

/// What [`Arguments`] reads if a subcommand comes first, but sooner: it has no flags to describe.
#[derive(Parser)]
#[command(name = "helmloupe")]
struct OnlyCommand {
    #[command(subcommand)]
    command: Command,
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
    Read(Deferred<read::Arguments>),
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
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let status = if first == "render" {
        let OnlyCommand { command } = OnlyCommand::parse();
        on_large_stacks(false, || command.run())
    } else {
        let arguments = Arguments::parse();
        on_large_stacks(arguments.command.is_none() && !arguments.check, || dispatch(arguments))
    };
    let status = status.unwrap_or_else(|error| {
        console::complain(&format!("error: {error:#}"));
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Completions(arguments) => completions::run(&arguments),
            Self::Diff(arguments) => diff::run(&arguments),
            Self::Snapshot(arguments) => snapshot::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Read(arguments) => read::run(&arguments),
            Self::Render(arguments) => render::run(&arguments),
        }
    }
}

fn dispatch(arguments: Arguments) -> anyhow::Result<Status> {
    match arguments.command {
        Some(command) => command.run(),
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
    match is_interactive {
        true => cores::begin_together()?,
        false => cores::begin_alone(),
    }
    stacker::grow(STACK_SIZE, || catch_unwind(AssertUnwindSafe(command)))
        .unwrap_or(Ok(Status::Trouble))
}
