//! Editing a value where a template fetches it, inside a longer expression.

use super::action::insertion;
use super::proposal::Fault;
use crate::finding::Edit;
use helmloupe_text::Span;

/// How many of the places that read a value are tried, if its own action will not do.
const MOST_READS: usize = 3;

/// Where the value is fetched in the files that print it, the nearest first. That is the place
/// for a value that `printf` joins with others.
pub fn reads(fault: Fault<'_>) -> Vec<Span> {
    let printed: Vec<_> = fault.actions().into_iter().map(|action| action.span).collect();
    let distance = |read: &Span| {
        let near = printed.iter().filter(|it| it.file.name() == read.file.name());
        near.filter_map(|it| it.range().end.checked_sub(read.range().end)).min()
    };
    let all = fault.analysis.rendered.iter().flat_map(|rendered| rendered.trace.reads());
    let own = all.filter(|read| read.origin.path() == fault.finding.value.as_ref());
    let mut spans: Vec<_> = own.filter_map(|read| read.site.span()).collect();
    spans.retain(|span| span.source().starts_with(['.', '$']) && distance(span).is_some());
    spans.sort_by_key(distance);
    spans.dedup();
    spans.truncate(MOST_READS);
    spans
}

pub fn piped(operand: &Span, pipeline: &str) -> Vec<Edit> {
    let (before, after) = operand.file.bytes().split_at(operand.range().start);
    let after = after[operand.range().len()..].trim_ascii_start();
    let is_alone =
        [&b"{{"[..], b"{{-", b"=", b"("].iter().any(|it| before.trim_ascii_end().ends_with(it))
            && after.first().is_some_and(|byte| b"|)}-".contains(byte));
    let end = operand.range().end;
    match is_alone {
        true => vec![insertion(operand, end, &format!(" | {pipeline}"))],
        false => vec![
            insertion(operand, operand.range().start, "("),
            insertion(operand, end, &format!(" | {pipeline})")),
        ],
    }
}

/// Adds `pipeline` to `OPERAND | FUNCTION` or `FUNCTION OPERAND`.
pub fn piped_after(operand: &Span, function: &str, pipeline: &str) -> Option<Vec<Edit>> {
    let (bytes, range) = (operand.file.bytes(), operand.range());
    let rest = match bytes[..range.start].trim_ascii_end().ends_with(function.as_bytes()) {
        true => &bytes[range.end..],
        false => {
            let next = bytes[range.end..].trim_ascii_start().strip_prefix(b"|")?;
            next.trim_ascii_start().strip_prefix(function.as_bytes())?
        }
    };
    Some(vec![insertion(operand, bytes.len() - rest.len(), &format!(" | {pipeline}"))])
}
