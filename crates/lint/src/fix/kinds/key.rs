//! The right key: in the user's values, or in a template that does not read what the chart documents.

use crate::finding::{Edit, MeantKey, Sameness};
use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal, ValuesEdit};
use helmloupe_text::Span;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let key = fault.finding.span.as_ref().filter(|_| fault.is(&["fallback/unused-value"]))?;
    let MeantKey { given, read, sameness } = fault.finding.meant_key.as_ref()?;
    let aim = Aim::Values(vec![read.clone()]);
    // The proof then shows that the documented default is what the template falls back on.
    if fault.default_of(given).is_some() && fault.default_of(read).is_none() {
        let operand = fault.related("this reads")?;
        let start = operand.range().start + operand.source().find(&format!("Values.{read}"))?;
        let range = start..start + format!("Values.{read}").len();
        let edits = vec![edit(operand, range, &format!("Values.{given}"))];
        let title = format!("read `{given}`, as values.yaml says");
        return Some(vec![Proposal::new(title, edits, aim)]);
    }
    // Nothing tells whether `replicas` is meant as `redis.replicas`.
    let parent = given.parent().filter(|_| *sameness == Sameness::Path)?;
    let below_parent = read.ancestors().take_while(|it| *it != parent).count();
    let mut to = Vec::from_iter(read.keys().take(below_parent).map(str::to_owned));
    to.reverse();
    let (title, edit) = match &to[..] {
        _ if !read.starts_with(parent) => return None,
        [name] => (format!("rename it to `{name}`"), renamed(key, name)),
        _ => ("nest its parts".into(), nested(key, &to)?),
    };
    let rename = ValuesEdit::Rename { key: key.clone(), to };
    Some(vec![Proposal::new(title, vec![edit], aim).making(rename)])
}

/// The key keeps its quotes, which JSON needs.
fn renamed(key: &Span, name: &str) -> Edit {
    let (range, quotes) = (key.range(), usize::from(key.source().starts_with(['"', '\''])));
    edit(key, range.start + quotes..range.end - quotes, name)
}

/// `a.b: 1`, which only `--set` takes for a path, as one key on each line.
fn nested(key: &Span, parts: &[String]) -> Option<Edit> {
    let line = key.file.line_range(key.start().line);
    let before = Span::new(&key.file, line.start..key.range().start);
    let indentation = Some(before.source()).filter(|it| it.trim().is_empty())?;
    let line_end = if key.file.bytes().get(line.end) == Some(&b'\r') || key.file.encoding().crlf {
        "\r\n"
    } else {
        "\n"
    };
    let (first, rest) = parts.split_first()?;
    let mut spelt = first.clone();
    for (depth, part) in rest.iter().enumerate() {
        spelt += &format!(":{line_end}{indentation}{}{part}", "  ".repeat(depth + 1));
    }
    Some(edit(key, key.range(), &spelt))
}
