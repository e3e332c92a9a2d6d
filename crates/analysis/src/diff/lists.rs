//! Which item of a list became which.

use similar::{Algorithm, DiffTag};

use super::keys;
use super::likeness::{Features, fingerprint};
use super::matching::Matching;
use helmloupe_text::data::Node;

/// How alike two items without names must be to count as one, edited.
const LEAST_LIKENESS: f64 = 0.6;
/// Longer words are not compared letter by letter.
const LONGEST_WORD: usize = 256;

/// `field` is the key that the list stands under.
pub fn match_items<'a>(
    field: &str,
    merge_keys: &[&str],
    before: &'a [Node],
    after: &'a [Node],
) -> Matching<'a, Node> {
    let mut matching = Matching::new(before, after);
    // Of equal items, such as each `-v` of a command, those that stayed in place belong together.
    let [old, new] = [before, after].map(|items| items.iter().map(fingerprint).collect::<Vec<_>>());
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let (DiffTag::Equal, from, to) = step.as_tag_tuple() {
            from.zip(to).for_each(|(old, new)| matching.pair(old, new));
        }
    }
    matching.by_key(|item| Some(fingerprint(item)));
    let is_nameless = |item: &Node| keys::name(item).is_none();
    matching.by_key(|item| keys::merge_key(merge_keys, item));
    matching.by_key(keys::name);
    matching.by_key(|item| keys::main_trait(item).filter(|_| is_nameless(item)));
    // Items of different merge keys are different things, unless each is all that its list has.
    if !merge_keys.is_empty() && (before.len(), after.len()) != (1, 1) {
        return matching;
    }
    matching.by_score(
        |item| (item.as_scalar().is_none() && is_nameless(item)).then(|| Features::of(item)),
        |one, other| Some(one.likeness(other)).filter(|likeness| *likeness >= LEAST_LIKENESS),
    );
    for new in matching.come() {
        let place =
            new.checked_sub(1).map_or(Some(0), |previous| Some(matching.source(previous)? + 1));
        if let Some(old) = place.filter(|old| *old < before.len())
            && is_replacement(field, &before[old], &after[new], before.len() == after.len())
        {
            matching.pair(old, new);
        }
    }
    matching
}

/// Whether an item that stands where another stood is that one, edited.
fn is_replacement(field: &str, old: &Node, new: &Node, is_same_length: bool) -> bool {
    if keys::name(old).is_some() || keys::name(new).is_some() {
        return false;
    }
    match (old.as_str(), new.as_str()) {
        (Some(_), Some(_)) if field == "args" || field == "command" => true,
        (Some(old), Some(new)) if old.len().max(new.len()) <= LONGEST_WORD => {
            strsim::normalized_levenshtein(old, new) >= 0.5
        }
        (Some(_), Some(_)) => true,
        (None, None) => is_same_length && Features::of(old).likeness(&Features::of(new)) >= 0.5,
        _ => false,
    }
}

/// The moves that change what a list means.
pub fn moves_that_matter(
    field: &str,
    matching: &Matching<'_, Node>,
    is_kubernetes: bool,
) -> Vec<(usize, usize)> {
    let (mut moves, items) = (matching.moved(), matching.after);
    if field == "env" {
        moves.retain(|&(old, new)| {
            let passes = |other: usize| {
                matching.source(other).is_some_and(|was| (was < old) != (other < new))
            };
            (0..items.len())
                .any(|other| passes(other) && keys::are_entangled(&items[new], &items[other]))
        });
    } else if !keys::is_sequence(field, items, is_kubernetes) {
        moves.clear();
    }
    moves
}
