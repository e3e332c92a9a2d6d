//! The right key: in the user's values, or in a template that does not read what the chart documents.

use crate::finding::Edit;
use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_helm::chart::{SetFlag, UserValues};
use helmloupe_text::{Span, ValuePath};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let key = fault.finding.span.as_ref().filter(|_| fault.is(&["fallback/unused-value"]))?;
    let read = path_named(fault, &fault.finding.expected.as_ref()?.to_str())?;
    let set = path_named(fault, &fault.finding.actual.as_ref()?.to_str())?;
    let aim = Aim::Values(vec![read.clone()]);
    if fault.default_of(&set).is_some() && fault.default_of(&read).is_none() {
        let operand = fault.related("this reads")?;
        let start = operand.range().start + operand.source().find(&format!("Values.{read}"))?;
        let range = start..start + format!("Values.{read}").len();
        let edits = vec![edit(operand, range, &format!("Values.{set}"))];
        return Some(vec![Proposal::new(format!("read `{set}`, as values.yaml says"), edits, aim)]);
    }
    if set.keys().next().is_some_and(|name| name.contains('.')) && read.parent() != set.parent() {
        return Some(vec![Proposal::new("nest its parts", nested(key)?, aim)]);
    }
    let name = read.keys().next().filter(|_| read.parent() == set.parent())?;
    let edits = vec![edit(key, key.range(), name)];
    Some(vec![Proposal::new(format!("rename it to `{name}`"), edits, aim)])
}

/// `a.b: 1`, which only `--set` takes for a path, as one key on each line.
fn nested(key: &Span) -> Option<Vec<Edit>> {
    let line = Span::new(&key.file, key.file.line_range(key.start().line));
    let (source, name) = (line.source(), key.source());
    let indentation =
        source.split_once(&*name).map(|(it, _)| it).filter(|it| it.trim().is_empty())?;
    let line_end = if key.file.bytes().contains(&b'\r') { "\r\n" } else { "\n" };
    let mut parts = name.trim_matches(['"', '\'']).split('.');
    let mut spelt = parts.next()?.to_owned();
    for (depth, part) in parts.enumerate() {
        spelt += &format!(":{line_end}{indentation}{}{part}", "  ".repeat(depth + 1));
    }
    Some(vec![edit(key, key.range(), &spelt)])
}

/// The path that `--set` spells so.
fn path_named(fault: Fault<'_>, spelling: &str) -> Option<ValuePath> {
    let mut values = UserValues::default();
    values.push_flag(SetFlag::Typed, &format!("{spelling}=x")).ok()?;
    let mut last = None;
    values.layers()[0]
        .tree(fault.analysis.input.options.helm)
        .walk(&mut |_, node| last = Some(node));
    last?.origin()?.path().cloned()
}
