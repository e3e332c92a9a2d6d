//! What the last edit did to each config.

use std::hash::BuildHasher;
use std::ops::Range;
use std::time::{Duration, Instant};

use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use helmloupe_analysis::Analysis;
use helmloupe_text::Text;

/// After this long, the rest of a huge config is marked coarsely.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub enum Change {
    None,
    Added,
    Was(Text),
}

/// A config is known by its template and its names, not its resource's: an edit may rename that.
pub(super) fn identities(analysis: &Analysis) -> Vec<u64> {
    let (mut identities, mut seen) = (Vec::<u64>::new(), FxHashMap::<u64, usize>::default());
    for config in &analysis.configs {
        let name = FxBuildHasher.hash_one((config.parent.map(|it| identities[it]), &config.name));
        let earlier = seen.entry(name).and_modify(|count| *count += 1).or_default();
        identities.push(FxBuildHasher.hash_one((name, *earlier)));
    }
    identities
}

pub(super) fn since(earlier: Option<&Analysis>, now: &Analysis, known_as: &[u64]) -> Vec<Change> {
    let Some(earlier) = earlier else { return vec![Change::None; known_as.len()] };
    let texts = earlier.configs.iter().map(|config| &config.text);
    let texts: FxHashMap<u64, &Text> = identities(earlier).into_iter().zip(texts).collect();
    let change = |(identity, config): (&u64, &helmloupe_analysis::consumer::Config)| match texts
        .get(identity)
    {
        Some(text) if **text == config.text => Change::None,
        Some(text) => Change::Was(Text::clone(text)),
        None => Change::Added,
    };
    known_as.iter().zip(&now.configs).map(change).collect()
}

impl Change {
    pub fn is_some(&self) -> bool {
        !matches!(self, Self::None)
    }

    /// The bytes of `now` that are new. Where some only went, the next byte stands for them.
    pub fn ranges(&self, now: &[u8]) -> Vec<Range<usize>> {
        let before = match self {
            Self::None => return Vec::new(),
            Self::Added => &[][..],
            Self::Was(text) => text.as_bytes(),
        };
        let [old, new] =
            [before, now].map(|it| Vec::from_iter(it.split_inclusive(|b| *b == b'\n')));
        let deadline = Some(Instant::now() + PATIENCE);
        let (mut ranges, mut start) = (Vec::new(), 0);
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
            let (tag, gone, come) = step.as_tag_tuple();
            if tag == DiffTag::Delete {
                let at = start.min(now.len().saturating_sub(1));
                ranges.push(at..at + 1);
            }
            for (nth, line) in new[come.clone()].iter().enumerate() {
                if tag != DiffTag::Equal {
                    let was = if gone.len() == come.len() { old[gone.start + nth] } else { &[] };
                    let part = difference(was, line);
                    ranges.push(start + part.start..start + part.end);
                }
                start += line.len();
            }
        }
        ranges
    }
}

fn difference(old: &[u8], new: &[u8]) -> Range<usize> {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let start = old.iter().zip(new).take_while(same).count();
    let suffix = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
    start..(new.len() - suffix).max(start + 1)
}

#[cfg(test)]
mod tests {
    use super::Change;

    #[test]
    fn only_the_new_bytes_are_marked() {
        let now = "a: 1\nport: 2525\nb: 2\nnew: x\nc: 3\n";
        let ranges = Change::Was("a: 1\nport: 25\nb: 2\nc: 3\n".into()).ranges(now.as_bytes());
        assert_eq!(Vec::from_iter(ranges.into_iter().map(|it| &now[it])), ["25", "new: x\n"]);
    }
}
