//! Whether several edits each did their own work and no other's, so that none can hide behind another.
//!
//! This asks more than the proof of a single fix: nothing comes, goes or moves, and what is read
//! differently differs only in the one value whose finding is gone.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::readings::{Blanks, Leaf, leaves};
use super::witness::Attempt;
use crate::edits::Aim;
use crate::finding::Finding;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_text::data::Type;
use helmloupe_text::{Effect, Origin, Text, ValuePath};

/// `gone` are the findings of `before` that `after` lacks.
pub fn are_apart(
    (before, after): (&Analysis, &Analysis),
    attempts: &[Attempt<'_>],
    gone: &[&Finding],
    blanks: Blanks,
) -> bool {
    let (subjects, counterparts) = (Subjects::of(attempts, gone), before.counterparts(after));
    let is_blank = |leaf: &Leaf| leaf.kind == Some(Type::Null) || leaf.text.is_empty();
    let is_explained = |id: ConfigId| {
        let Some(new_id) = counterparts[id] else { return false };
        let (old, new) = (&before.configs[id], &after.configs[new_id]);
        if old.text == new.text {
            return true;
        }
        let (then, now) = (leaves(before, id, &|_| false), leaves(after, new_id, &|_| false));
        let agree = |(old, new): (&Leaf, &Leaf)| {
            let are_blank = blanks == Blanks::AreAlike && is_blank(old) && is_blank(new);
            old == new || old.place == new.place && (are_blank || subjects.explain(id, old, new))
        };
        old.dialect() == new.dialect()
            && [old, new].iter().all(|it| it.reading.error.is_none())
            && then.len() == now.len()
            && then.iter().zip(&now).all(agree)
    };
    before.configs.len() == after.configs.len() && (0..before.configs.len()).all(is_explained)
}

/// The values that the attempts are about, and where each of them may be read differently.
struct Subjects<'a> {
    /// `None` where several attempts are about one value.
    attempt_of: FxHashMap<&'a ValuePath, Option<usize>>,
    marks: FxHashMap<(usize, ConfigId), Vec<Range<usize>>>,
    /// The attempts that change their value wherever it lands.
    anywhere: FxHashSet<usize>,
}

impl<'a> Subjects<'a> {
    fn of(attempts: &[Attempt<'a>], gone: &[&'a Finding]) -> Self {
        let (attempt_of, marks, anywhere) = Default::default();
        let mut subjects = Self { attempt_of, marks, anywhere };
        let mut by_place: FxHashMap<_, Vec<&Finding>> = FxHashMap::default();
        gone.iter().for_each(|it| by_place.entry((it.rule(), &it.span)).or_default().push(it));
        for (at, Attempt { finding, proposal }) in attempts.iter().enumerate() {
            let own = by_place.remove(&(finding.rule(), &finding.span)).unwrap_or_default();
            if let Aim::Values(paths) = &proposal.aim {
                paths.iter().for_each(|path| subjects.add(path, at));
                subjects.anywhere.extend((!own.is_empty()).then_some(at));
                continue;
            }
            own.iter().flat_map(|it| &it.value).for_each(|path| subjects.add(path, at));
            for mark in own.iter().flat_map(|it| &it.marks) {
                subjects.marks.entry((at, mark.config)).or_default().push(mark.range.clone());
            }
        }
        subjects
    }

    fn add(&mut self, path: &'a ValuePath, attempt: usize) {
        let known = self.attempt_of.entry(path).or_insert(Some(attempt));
        *known = known.filter(|it| *it == attempt);
    }

    /// The attempts whose values these bytes hold, or stand in for.
    fn behind(&self, origin: &Origin) -> Vec<Option<usize>> {
        let held = origin.values().into_iter().map(|value| &value.path);
        let paths = held.chain(origin.passed_over().filter_map(Origin::path));
        paths
            .flat_map(ValuePath::ancestors)
            .filter_map(|it| self.attempt_of.get(it).copied())
            .collect()
    }

    /// Whether two leaves differ only in the value of one attempt, which may change there.
    fn explain(&self, config: ConfigId, old: &Leaf, new: &Leaf) -> bool {
        let origins = || old.text.origins().chain(new.text.origins());
        let all = FxHashSet::from_iter(origins().flat_map(|origin| self.behind(origin)));
        let [Some(attempt)] = Vec::from_iter(all)[..] else { return false };
        let mut marks = self.marks.get(&(attempt, config)).into_iter().flatten();
        // Another attempt's value may be an argument of the function that changes this one.
        let is_changed =
            |origin: &Origin| origin.steps().any(|(_, effect)| effect == Effect::Change);
        let may_change = marks.any(|it| it.start <= old.range.end && old.range.start < it.end)
            || self.anywhere.contains(&attempt)
                && !origins().any(is_changed)
                && new.text.origins().any(|origin| !self.behind(origin).is_empty());
        may_change && self.around(&old.text) == self.around(&new.text)
    }

    /// The text before, between and after the values. A value that only one of two texts has, even
    /// an empty one, makes a difference: another attempt may have opened the way to it.
    fn around<'t>(&self, text: &'t Text) -> Vec<&'t [u8]> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for run in text.runs().iter().filter(|run| !self.behind(&run.origin).is_empty()) {
            if parts.is_empty() || done < run.range().start {
                parts.push(&text.as_bytes()[done..run.range().start]);
            }
            done = run.range().end;
        }
        parts.push(&text.as_bytes()[done..]);
        parts
    }
}
