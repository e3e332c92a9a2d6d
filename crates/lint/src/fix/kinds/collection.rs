//! `toJson` for a list or a map that is printed in Go's own notation.

use crate::fix::action::QUOTERS;
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::rules::folded;
use helmloupe_formats::Shape;

/// Only where the consumer reads a list or a map there. As part of a string, only the chart's
/// author knows how it is wanted.
pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action =
        fault.actions().into_iter().next().filter(|_| fault.is(&["type/printed-collection"]))?;
    let (config, printed) = (fault.config()?, &fault.finding.marks.first()?.range);
    let (bytes, line) = (config.text.as_bytes(), config.text.line_around(printed.start));
    let before = String::from_utf8_lossy(bytes[line.start..printed.start].trim_ascii());
    let after = bytes.get(printed.end..line.end)?.trim_ascii();
    let is_whole_node = config.dialect()?.shape == Shape::Tree
        && action.find(QUOTERS).is_none()
        && (before.is_empty() || before.ends_with([':', '=', '-']))
        && after.first().is_none_or(|it| b",}#".contains(it));
    // `port: {{ .Values.ports }}` lacks a key, and would be no more right as JSON.
    let is_its_setting = || {
        let key = before.trim_end_matches([':', '=', '"', ' ']).rsplit([' ', '"', '{']).next();
        let name = fault.finding.value.as_ref().and_then(|path| path.keys().next());
        before.is_empty() || key.map(folded) == name.map(folded)
    };
    let is_list = bytes[printed.start..].starts_with(b"[");
    let aim = Aim::Output(action.span.clone());
    (is_whole_node && (is_list || is_its_setting()))
        .then(|| vec![Proposal::new("pass it through `toJson`", action.append("toJson"), aim)])
}
