//! How a report is printed, and the exit status that it leads to.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use clap::{Args, ColorChoice, ValueEnum};

use super::console;
use super::status::Status;
use helmloupe_lint::check::FailOn;
use helmloupe_project::Settings;
use helmloupe_report::{Format, Look, Report, UserTemplate};
use helmloupe_session::View;
use helmloupe_text::{SourceFile, write_atomically};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
    /// The report's format
    #[arg(long, value_enum, default_value_t, overrides_with = "format")]
    pub format: Format,
    /// Write the report with this Tera template, which sees the fields of the JSON report
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    template: Option<PathBuf>,
    /// Also write the report to a file, in another format: sarif=helmloupe.sarif
    #[arg(long, value_name = "FORMAT=FILE")]
    report: Vec<ReportFile>,
    /// Exit 1 on findings of this severity or worse [default: warning]
    #[arg(long, value_enum, value_name = "LEVEL", overrides_with = "fail_on")]
    fail_on: Option<FailOn>,
    /// Also list notes, and which program reads each config
    #[arg(short, long)]
    verbose: bool,
    /// Print secret values, which are otherwise masked
    #[arg(long)]
    pub show_secrets: bool,
    /// When to use colour; `auto` respects NO_COLOR
    #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

#[derive(Clone, Debug)]
struct ReportFile {
    format: Format,
    path: PathBuf,
}

impl FromStr for ReportFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
        let (format, path) = parts.ok_or("expected FORMAT=FILE, such as sarif=helmloupe.sarif")?;
        let format = Format::from_str(format, false)
            .map_err(|_| format!("there is no format `{format}`"))?;
        Ok(Self { format, path: path.into() })
    }
}

impl ReportFlags {
    /// These flags, with the configuration filling in what they leave open.
    pub fn under(&self, settings: &Settings) -> Self {
        Self { fail_on: self.fail_on.or(settings.fail_on()), ..self.clone() }
    }

    pub fn fail_on(&self) -> FailOn {
        self.fail_on.unwrap_or_default()
    }

    pub fn view(&self) -> View {
        let formats = self.report.iter().map(|file| file.format);
        let shows_output = formats.chain([self.format]).any(|format| format == Format::Html);
        View { shows_secrets: self.show_secrets, shows_output }
    }

    /// Prints the report, complains of each target that failed, and tells how the run ends.
    pub fn print(&self, report: &Report) -> anyhow::Result<Status> {
        let plain = Look { verbose: self.verbose, colour: false, fail_on: self.fail_on() };
        console::print(match &self.template {
            Some(path) => UserTemplate::parse(
                &*SourceFile::read(path)
                    .with_context(|| format!("cannot read {}", path.display()))?,
            )?
            .render(report)?,
            None => helmloupe_report::render(
                report,
                self.format,
                Look { colour: self.has_colour(), ..plain },
            )?,
        })?;
        for ReportFile { format, path } in &self.report {
            write_atomically(path, helmloupe_report::render(report, *format, plain)?.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let fails = report.worst().is_some_and(|worst| self.fail_on().is_reached_by(worst));
        let mut status = if fails { Status::Failure } else { Status::Success };
        for target in report.with_status(helmloupe_report::Status::Failed) {
            let reason = target.reason.as_deref().unwrap_or_default();
            console::complain(&format!("error: {target}: {reason}"));
            status = Status::Trouble;
        }
        Ok(status)
    }

    pub fn has_colour(&self) -> bool {
        has_colour(self.color)
    }

    /// Whether standard output is read by people, so that more may be printed after the report.
    pub fn is_for_people(&self) -> bool {
        self.format == Format::Human && self.template.is_none()
    }
}

pub fn has_colour(choice: ColorChoice) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            std::io::stdout().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        }
    }
}
