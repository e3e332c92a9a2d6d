//! What a run found, in each output format.
//!
//! Every format renders one [`Report`], which holds only plain strings and positions. They pass
//! through a [`Mask`] on their way in, so a format never sees a secret or a control character.

mod baseline;
mod changes;
mod comparison;
mod document;
mod escape;
mod essence;
mod fingerprint;
mod fix;
mod formats;
mod line_diff;
mod mask;
mod model;
mod output;
mod place;
mod shown;
mod summary;
mod target;

pub use baseline::Baseline;
pub use comparison::{ChangeKind, Comparison, Restart, ShownChange};
pub use escape::{json, markdown_block, markdown_code, markdown_prose, markup, without_commands};
pub use formats::{Format, Look, UserTemplate, render};
pub use line_diff::DiffLine;
pub use mask::{Mask, inert, masked_part};
pub use model::{Approval, Report};
pub use output::ShownDocument;
pub use place::Place;
pub use shown::{ShownConfig, ShownFinding};
pub use summary::configs_sentence;
pub use target::{Declared, ProbeCoverage, Status, Target};

/// `1 chart`, `2 charts`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
