//! One file for each output format.

mod annotation;
mod error;
mod github;
mod gitlab;
mod human;
mod junit;
mod look;
mod pages;
mod sarif;
mod view;

pub use error::ReportError;
pub use look::Look;
pub use pages::UserTemplate;

use super::{Report, escape};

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
