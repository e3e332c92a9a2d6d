//! What a run found, in each output format.
//!
//! Every format renders one [`Report`], which holds only plain strings and positions. They pass
//! through a [`Mask`] on their way in, so a format never sees a secret or a control character.

mod human;
mod mask;
mod model;
mod place;
mod shown;

pub use mask::{Mask, inert};
pub use model::{Report, Status, Target};
pub use shown::{ShownConfig, ShownFinding};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// How much a report for people says, and how.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Whether notes and configs are listed, and not only counted.
    pub verbose: bool,
    pub colour: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

pub fn render(report: &Report, format: Format, look: Look) -> Result<String, ReportError> {
    Ok(match format {
        Format::Human => human::render(report, look),
        Format::Json => serde_json::to_string_pretty(&report.document())? + "\n",
    })
}

/// `1 chart`, `2 charts`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
