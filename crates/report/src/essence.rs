//! The part of a fingerprint that needs the finding as it was before it was shown.

use super::Mask;
use super::place::Excerpt;
use helmloupe_lint::finding::Finding;

pub fn essence(finding: &Finding, mask: &Mask<'_>) -> String {
    let mask = mask.strict();
    let source = match &finding.span {
        Some(span) => {
            let Excerpt { before, marked, .. } = Excerpt::of(span, mask);
            before + marked.lines().next().unwrap_or_default()
        }
        None => mask.text(&finding.message).replace(|c: char| c.is_ascii_digit(), ""),
    };
    let value = finding.value.as_ref().map(ToString::to_string).unwrap_or_default();
    [finding.rule(), &value, &source.replace(char::is_whitespace, "")].join("\0")
}
