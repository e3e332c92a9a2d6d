//! Finding the value or the template line behind each change.
//!
//! The origins of the bytes tell where a changed value was printed. What a value only switches on
//! or off is found by experiment.

use super::{Cause, Change, Edit, Kind, Pair, Weight, edits};
use crate::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, ValueOrigin, ValuePath};

pub fn explain(pairs: &mut [Pair<'_>], edits: &mut [Edit], before: &Analysis, after: &Analysis) {
    let mut printed = Vec::new();
    let mut is_all_explained = true;
    for change in pairs.iter_mut().flat_map(|pair| &mut pair.changes) {
        let values = edited_values(change, edits);
        printed.extend(values.iter().map(|(at, _)| *at));
        // A whole resource holds many values, and none of them is why it came or went.
        let cause = by_origin(change, &values, edits).filter(|_| !change.trail.is_empty());
        is_all_explained &= cause.is_some();
        change.cause = match cause {
            None if before.rendered.is_none() => presumed(change),
            cause => cause.unwrap_or_else(|| Cause { value: None, span: change.written_at() }),
        };
    }
    let printed: Vec<_> = printed.into_iter().map(|at| edits[at].path.clone()).collect();
    let is_same_chart = has_same_templates(before, after);
    let is_candidate = |edit: &Edit| edit.by_user || is_same_chart;
    edits::try_out(edits, before, after, |edit| {
        is_candidate(edit) && !printed.contains(&edit.path)
    });
    if !by_experiment(pairs, edits) && !is_all_explained {
        edits::try_out(edits, before, after, |edit| {
            is_candidate(edit) && printed.contains(&edit.path)
        });
        by_experiment(pairs, edits);
    }
}

/// Where the values of the state before are not known: a value that the old text does not hold.
pub fn presumed(change: &Change) -> Cause {
    let is_new = |value: &&ValueOrigin| {
        let old = change.before.as_ref().map(|node| node.text().to_str()).unwrap_or_default();
        let is_word_of =
            |at: usize| !old[at + value.typed.len()..].starts_with(char::is_alphanumeric);
        value
            .typed
            .as_str()
            .is_some_and(|typed| !old.match_indices(typed).any(|(at, _)| is_word_of(at)))
    };
    let has_one = !change.trail.is_empty()
        && change.weight == Weight::Real
        && !matches!(change.kind, Kind::Moved(..));
    let values = change.after.iter().filter(|_| has_one).flat_map(values_in).filter(is_new);
    let is_scalar = change.nodes().all(|node| node.as_scalar().is_some());
    let likely = values
        .filter(|it| is_scalar || it.layer == Layer::User)
        .min_by_key(|it| it.layer != Layer::User);
    match likely {
        Some(value) => Cause { value: Some(value.path.clone()), span: value.span.clone() },
        None => Cause { value: None, span: change.written_at() },
    }
}

/// Names the edit of each change that has none yet, and tells whether all have one now.
fn by_experiment(pairs: &mut [Pair<'_>], edits: &[Edit]) -> bool {
    let mut is_complete = true;
    for pair in pairs {
        let title = pair.title().to_owned();
        for change in pair.changes.iter_mut().filter(|change| change.cause.value.is_none()) {
            let spot = (title.clone(), change.trail.text());
            match edits
                .iter()
                .find(|edit| edit.effect.as_ref().is_some_and(|it| it.contains(&spot)))
            {
                Some(edit) => change.cause = cause_of(edit),
                None => is_complete = false,
            }
        }
    }
    is_complete
}

fn cause_of(edit: &Edit) -> Cause {
    Cause { value: Some(edit.path.clone()), span: edit.value().and_then(|it| it.span.clone()) }
}

/// The edited values in a change, each with the position of its edit.
fn edited_values<'a>(change: &'a Change, edits: &[Edit]) -> Vec<(usize, &'a ValueOrigin)> {
    let mut found = Vec::new();
    for node in change.nodes().filter(|_| !edits.is_empty()) {
        for value in values_in(node) {
            let edit = edits.iter().position(|edit| value.path.starts_with(&edit.path));
            found.extend(edit.map(|at| (at, value)));
        }
    }
    found
}

fn values_in(node: &Node) -> Vec<&ValueOrigin> {
    let mut values = Vec::new();
    node.walk(&mut |_, part| {
        let origins =
            part.text().origins().flat_map(|it| std::iter::once(it).chain(it.passed_over()));
        values.extend(origins.flat_map(Origin::values));
    });
    values
}

fn by_origin(change: &Change, values: &[(usize, &ValueOrigin)], edits: &[Edit]) -> Option<Cause> {
    // An edited list also holds values that are as they were.
    let is_on_both_sides = |value: &ValueOrigin| {
        let sides = [&change.before, &change.after];
        sides.iter().all(|side| side.iter().flat_map(values_in).any(|it| it.typed == value.typed))
    };
    let (at, first) =
        *values.iter().find(|(_, value)| !is_on_both_sides(value)).or(values.first())?;
    if change.nodes().all(|node| node.as_scalar().is_some()) {
        let is_whole = first.path == edits[at].path;
        let own = || Cause { value: Some(first.path.clone()), span: first.span.clone() };
        return Some(if is_whole { cause_of(&edits[at]) } else { own() });
    }
    let holds_all =
        |path: &&ValuePath| values.iter().all(|(_, value)| value.path.starts_with(path));
    let path = first.path.ancestors().find(holds_all).unwrap_or(&first.path);
    Some(Cause { value: Some(path.clone()), span: first.span.clone() })
}

fn has_same_templates(before: &Analysis, after: &Analysis) -> bool {
    let [old, new] = [before, after].map(|analysis| {
        let charts = analysis.input.chart().into_iter().flat_map(|chart| chart.all());
        charts.flat_map(|chart| chart.template_files()).map(|file| file.bytes())
    });
    old.eq(new)
}
