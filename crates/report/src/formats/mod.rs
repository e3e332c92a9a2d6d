//! One file for each output format.

mod annotation;
mod github;
mod gitlab;
mod human;
mod junit;
mod pages;
mod sarif;
mod view;

pub use pages::UserTemplate;

use super::{Report, escape};
use helmloupe_lint::check::FailOn;
use helmloupe_lint::finding::Severity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Junit,
    Github,
    Gitlab,
    Markdown,
    Html,
}

/// How much a report says, and how.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Whether notes and configs are listed, and not only counted.
    pub verbose: bool,
    pub colour: bool,
    pub fail_on: FailOn,
}

impl Look {
    /// Whatever fails the run is listed.
    fn lists(self, severity: Severity) -> bool {
        self.verbose || severity > Severity::Note || self.fail_on.is_reached_by(severity)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Template(#[from] tera::Error),
}

pub fn render(report: &Report, format: Format, look: Look) -> Result<String, ReportError> {
    Ok(match format {
        Format::Human => human::render(report, look),
        Format::Json => escape::json(&report.document())?,
        Format::Sarif => escape::json(&sarif::log(report, look))?,
        Format::Junit => junit::render(report, look),
        Format::Github => github::render(report, look),
        Format::Gitlab => escape::json(&gitlab::issues(report, look))?,
        Format::Markdown => pages::markdown(report, look)?,
        Format::Html => pages::html(report, look)?,
    })
}
