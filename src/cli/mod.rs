//! The command line: what was typed, which command it names, and the exit status.

mod check;
mod completions;
mod console;
mod coverage_flags;
mod diff;
mod explain;
mod fetch;
mod fetch_flags;
mod helm_flags;
mod lsp;
mod progress;
mod project_flags;
mod read;
mod releases;
mod render;
mod render_flags;
mod report_flags;
mod snapshot;
mod status;
mod test;
mod tui;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use helmloupe_analysis::Secrets;
use helmloupe_helm::chart::LoadError;
use helmloupe_project::Problem;
use helmloupe_text::cores::{self, STACK_SIZE};
use project_flags::AnalysisFlags;
use report_flags::ReportFlags;
use status::Status;

/// A sandbox for Helm values: renders a chart as Helm does, reads each generated config as the
/// program that uses it would, and shows what did not arrive intact.
#[derive(Parser)]
#[command(
    name = "helmloupe",
    version,
    disable_version_flag = true,
    args_conflicts_with_subcommands = true
)]
#[command(after_help = include_str!("examples.txt"))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A folder to search for releases and charts; a chart's folder, .tgz, URL, oci://… or
    /// REPO/NAME; a file of manifests; or - for manifests on standard input [default: .]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Report findings without the TUI, and exit 1 on errors or warnings
    #[arg(long)]
    check: bool,
    /// Print helmloupe's version
    #[arg(short = 'V', action = ArgAction::Version)]
    version: (),
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: AnalysisFlags,
    #[command(flatten)]
    check_flags: check::CheckFlags,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print what `helm template` prints
    Render(Box<render::Arguments>),
    /// Show what a change does, to manifests and to the configs inside them
    Diff(Box<diff::Arguments>),
    /// Compare releases with their approved output in snapshots/, or approve it
    Snapshot(Box<snapshot::Arguments>),
    /// Run the tests of a chart, written as helm-unittest suites
    Test(Box<test::Arguments>),
    /// List the releases of a folder
    Releases(Box<releases::Arguments>),
    /// Download the charts that the releases of a folder need
    Fetch(Box<fetch::Arguments>),
    /// Run a language server on standard input and output, for findings in your editor
    Lsp(Box<lsp::Arguments>),
    /// Print the settings of one config file, as a program's parser reads them
    Read(Box<read::Arguments>),
    /// Explain a rule with examples, or list the rules
    Explain(explain::Arguments),
    /// Print a script that completes helmloupe's arguments in a shell
    Completions(completions::Arguments),
}

/// Runs the program with this process's arguments.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    if arguments.flags.asks_for_own_version() {
        return ExitCode::from(u8::from(
            console::print(Arguments::command().render_version()).is_err(),
        ));
    }
    let is_interactive =
        matches!(arguments.command, None | Some(Command::Lsp(_))) && !arguments.check;
    let status = on_large_stacks(is_interactive, || dispatch(arguments));
    let status = status.unwrap_or_else(|error| {
        console::complain(&format!("error: {}", masked(&error)));
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

/// An error and its causes, which may quote an argument, a URL or a file.
fn masked(error: &anyhow::Error) -> String {
    let secrets = Secrets::default();
    let shown = |cause: &(dyn Error + 'static)| {
        let loading = cause.downcast_ref::<LoadError>().cloned().map(Problem::from);
        match cause.downcast_ref().or(loading.as_ref()) {
            Some(Problem { message, span: Some(span), .. }) => {
                format!("{span}: {}", secrets.show_about(message, span))
            }
            Some(Problem { message, .. }) => secrets.show(message),
            None => cause.to_string(),
        }
    };
    secrets.show_prose(&error.chain().map(shown).collect::<Vec<_>>().join(": "))
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Completions(arguments) => completions::run(&arguments, Arguments::command()),
            Self::Diff(arguments) => diff::run(&arguments),
            Self::Snapshot(arguments) => snapshot::run(&arguments),
            Self::Test(arguments) => test::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Fetch(arguments) => fetch::run(&arguments),
            Self::Lsp(arguments) => lsp::run(&arguments),
            Self::Releases(arguments) => releases::run(&arguments),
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
