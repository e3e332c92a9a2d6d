//! How a report is printed, and the exit status that it leads to.

use std::io::IsTerminal;

use clap::{Args, ColorChoice, ValueEnum};

use super::{Status, console};
use crate::analysis::Analysis;
use crate::finding::Severity;
use crate::report::{self, Format, Look, Mask, Report};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
    /// The report's format
    #[arg(long, value_enum, default_value_t, overrides_with = "format")]
    pub format: Format,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t, overrides_with = "fail_on")]
    fail_on: FailOn,
    /// List notes too, and each config with its consumer
    #[arg(short, long)]
    verbose: bool,
    /// Print secret values, which are otherwise masked
    #[arg(long)]
    pub show_secrets: bool,
    /// When to use colour; `auto` heeds NO_COLOR
    #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

impl ReportFlags {
    pub fn mask<'a>(&self, analysis: Option<&'a Analysis>) -> Mask<'a> {
        Mask::of(analysis, self.show_secrets)
    }

    /// Prints the report, complains of each target that failed, and tells how the run ends.
    pub fn print(&self, report: &Report) -> anyhow::Result<Status> {
        let look = Look { verbose: self.verbose, colour: self.has_colour() };
        console::print(report::render(report, self.format, look)?)?;
        let fails = report.worst().is_some_and(|worst| self.fail_on.is_reached_by(worst));
        let mut status = if fails { Status::Failure } else { Status::Success };
        for target in report.with_status(report::Status::Failed) {
            let reason = target.reason.as_deref().unwrap_or_default();
            console::complain(&format!("error: {target}: {reason}"));
            status = Status::Trouble;
        }
        Ok(status)
    }

    fn has_colour(&self) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                std::io::stdout().is_terminal()
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
            }
        }
    }
}
