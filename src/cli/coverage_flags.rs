//! Coverage, for `test` and for `--check`.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueEnum};

use super::console;
use super::status::Status;
use helmloupe_text::write_atomically;
use helmloupe_unittest::coverage::{Coverage, CoverageFormat};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Coverage")]
pub struct CoverageFlags {
    /// Show which lines and branches of the templates were run, and which values were never set
    #[arg(long)]
    coverage: bool,
    /// Write the coverage to a file, as lcov, cobertura or json: lcov=lcov.info
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report_file)]
    coverage_report: Vec<(CoverageFormat, PathBuf)>,
    /// Exit 1 if less than this share of the templates' lines was run
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_coverage: Option<f64>,
    /// The same for branches: each `if`, `with` and `range` has two
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_branch_coverage: Option<f64>,
}

fn report_file(text: &str) -> Result<(CoverageFormat, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let parsed = parts.and_then(|(format, path)| {
        Some((CoverageFormat::from_str(format, true).ok()?, path.into()))
    });
    parsed.ok_or("expected lcov=FILE, cobertura=FILE or json=FILE")
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

impl CoverageFlags {
    pub fn is_asked_for(&self) -> bool {
        self.coverage
            || !self.coverage_report.is_empty()
            || self.min_coverage.or(self.min_branch_coverage).is_some()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.coverage_report.iter().map(|(_, path)| path)
    }

    /// Shows the table, writes the files and enforces the minimums. The table goes to standard
    /// error if standard output is for a program.
    pub fn report(&self, coverage: &Coverage, is_for_people: bool) -> anyhow::Result<Status> {
        match self.coverage.then(|| coverage.table()) {
            Some(table) if is_for_people => console::print(format!("\n{table}"))?,
            Some(table) => console::complain(table.trim_end()),
            None => {}
        }
        for (format, path) in &self.coverage_report {
            write_atomically(path, coverage.write(*format)?.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let mut status = Status::Success;
        let shares = [("lines", coverage.lines()), ("branches", coverage.branches())];
        for ((what, share), least) in
            shares.into_iter().zip([self.min_coverage, self.min_branch_coverage])
        {
            let Some(least) = least else { continue };
            let (covered, total) = (share.covered, share.total);
            let complaint = match share.percent() {
                _ if coverage.files.is_empty() => "there is no template to measure".into(),
                enough if enough >= least => continue,
                _ => format!("{covered} of {total} {what} were run, which is less than {least}%"),
            };
            console::complain(&format!("error: coverage: {complaint}"));
            status = Status::Failure;
        }
        Ok(status)
    }
}
