//! From a diff to the masked strings of a report.

use std::cell::RefCell;

use indexmap::IndexSet;

use super::mask::{inert, one_line};
use super::{ChangeKind, Comparison, Mask, Place, Restart, ShownChange, ShownFinding};
use helmloupe_analysis::diff::{Change, Concealer, Hidden, Kind, Object, Pair, Weight};
use helmloupe_analysis::{MASK, Secrets};
use helmloupe_formats::yaml;
use helmloupe_lint::compare::Compared;
use helmloupe_lint::finding::Finding;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Node, Type};

/// A list or a map that is no longer than this is shown on one line.
const LONGEST_FLOW: usize = 90;

impl Comparison {
    pub fn of(compared: &Compared<'_>, mask: &Mask<'_>) -> Self {
        let Compared { diff, gone, unchanged, .. } = compared;
        let shown = |all: &[Finding]| all.iter().map(|it| ShownFinding::of(it, mask)).collect();
        let restart = |restart: &helmloupe_analysis::diff::Restart| Restart {
            resource: mask.name(diff.pairs[restart.pair].title()),
            reasons: restart.reasons.iter().map(|reason| one_line(&mask.text(reason))).collect(),
        };
        Self {
            restarts: diff.restarts.iter().map(restart).collect(),
            gone: shown(gone),
            unchanged: shown(unchanged),
            ..Self::of_changes(&diff.pairs, mask)
        }
    }

    pub fn of_changes(pairs: &[Pair<'_>], mask: &Mask<'_>) -> Self {
        let mut changes = Vec::new();
        for pair in pairs {
            let reported = pair.changes.iter().filter(|change| change.is_reported());
            changes.extend(reported.map(|change| shown_change(pair, change, mask)));
        }
        Self { changes, ..Self::default() }
    }
}

fn shown_change(pair: &Pair<'_>, change: &Change, mask: &Mask<'_>) -> ShownChange {
    let position = |at: usize| Some(format!("position {}", at + 1));
    let kind = match change.kind {
        Kind::Added => ChangeKind::Added,
        Kind::Removed => ChangeKind::Removed,
        Kind::Changed => ChangeKind::Changed,
        Kind::Moved(..) => ChangeKind::Moved,
    };
    let secrets = RefCell::new(IndexSet::new());
    // It has the length and the first character of the mask, so YAML lays both out alike.
    let numbered =
        |it: &Text| format!("*{:07}", secrets.borrow_mut().insert_full(it.as_bytes().to_vec()).0);
    let ([before, after], told_apart) = match change.kind {
        Kind::Moved(from, to) => ([position(from), position(to)], [None, None]),
        _ => (sides(pair, change, mask, &|_| MASK.into()), sides(pair, change, mask, &numbered)),
    };
    ShownChange {
        resource: mask.name(pair.title()),
        path: one_line(&mask.text(&change.trail.text())),
        kind,
        before,
        after,
        told_apart,
        value: change.cause.value.as_ref().map(|path| mask.name(&path.to_string())),
        harmless: change.weight < Weight::Real,
        place: change.cause.span.as_ref().map(Place::of),
    }
}

fn sides(
    pair: &Pair<'_>,
    change: &Change,
    mask: &Mask<'_>,
    stand_in: &dyn Fn(&Text) -> String,
) -> [Option<String>; 2] {
    let replace =
        |why, text: &Text| if why == Hidden::Unstable { "(random)".into() } else { stand_in(text) };
    let least = if mask.shows_secrets() { Hidden::Unstable } else { Hidden::Secret };
    let conceal = |object: &Option<Object<'_>>, node: &Option<Node>, is_secret| {
        let concealer = Concealer {
            object: object.as_ref()?,
            secrets: mask.secrets(),
            least,
            replace: &replace,
        };
        Some(concealer.conceal(
            &change.trail,
            node.as_ref().filter(|_| !change.trail.is_empty())?,
            is_secret,
        ))
    };
    let after = conceal(&pair.after, &change.after, false);
    // A saved manifest has no origins to tell its secrets by, but what took their place has.
    let is_hidden = after.as_ref().zip(change.after.as_ref()).is_some_and(|(shown, real)| {
        shown.text() != real.text() && needs_origins(real.text(), mask)
    });
    let before = conceal(
        &pair.before,
        &change.before,
        is_hidden && pair.before.as_ref().is_some_and(Object::is_plain),
    );
    let differ_in_type =
        before.as_ref().zip(after.as_ref()).is_some_and(|(old, new)| old.kind() != new.kind());
    [before, after].map(|node| node.map(|node| inert(&written(&node, differ_in_type))))
}

/// Whether name and shape alone would leave some of it in the open.
fn needs_origins(text: &Text, mask: &Mask<'_>) -> bool {
    let by_look = Secrets::default().hidden_in(&Text::plain(text.as_bytes()));
    text.is_unstable() || by_look.is_empty() || by_look != mask.secrets().hidden_in(text)
}

fn written(node: &Node, shows_type: bool) -> String {
    match node.as_scalar() {
        Some(scalar) if scalar.kind == Type::String => {
            let text = scalar.text.to_str();
            let is_unclear = shows_type || text.is_empty() || text.trim() != text;
            if is_unclear && !text.trim().contains('\n') {
                format!("{text:?}")
            } else {
                text.into_owned()
            }
        }
        _ => Some(flow(node))
            .filter(|line| line.len() <= LONGEST_FLOW && !line.contains('\n'))
            .unwrap_or_else(|| yaml::emit_pretty(node).to_str().into_owned()),
    }
}

/// `{name: A, value: b}`.
fn flow(node: &Node) -> String {
    match node.content() {
        Content::Scalar(scalar) => match scalar.kind {
            Type::Null => "null".to_owned(),
            Type::Bool(bool) => bool.to_string(),
            Type::String if scalar.text.is_empty() => "\"\"".to_owned(),
            _ => scalar.text.to_str().into_owned(),
        },
        Content::List(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Content::Map(entries) => {
            let entries =
                entries.iter().map(|it| format!("{}: {}", flow(&it.key), flow(&it.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}
