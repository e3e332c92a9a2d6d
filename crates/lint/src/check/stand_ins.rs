//! No rule judges a value that helmloupe made up.

use crate::finding::{Finding, Mark, Page};
use crate::rules::{DuplicateKey, TemplateFailed, UnknownField, UnusedValue};
use helmloupe_analysis::Analysis;
use helmloupe_text::Text;

/// These are about a key, whatever its value. A failed render is for whoever supplied the
/// stand-ins to judge.
const ABOUT_KEYS: [&Page; 4] =
    [UnusedValue::PAGE, DuplicateKey::PAGE, UnknownField::PAGE, TemplateFailed::PAGE];

pub fn judges_stand_in(analysis: &Analysis, finding: &Finding) -> bool {
    let marks_one = |mark: &Mark| {
        let runs = analysis.configs[mark.config].text.runs_in(mark.range.clone());
        let is_short = !analysis.configs[mark.config]
            .text
            .as_bytes()
            .get(mark.range.clone())
            .is_some_and(|it| it.contains(&b'\n'));
        is_short && runs.iter().any(|run| run.origin.is_stand_in())
    };
    let value = finding.value.as_ref().zip(analysis.rendered.as_ref());
    let value = value.and_then(|(path, rendered)| rendered.values.at_path(path));
    // In a longer text, such as a whole config, the fault may well be elsewhere.
    let is_one =
        |text: &Text| text.has_stand_in() && !text.as_bytes().trim_ascii().contains(&b'\n');
    ABOUT_KEYS.iter().all(|page| page.name != finding.rule())
        && (finding.marks.iter().any(marks_one)
            || value.is_some_and(|node| is_one(node.text()))
            || finding.message.has_stand_in())
}
