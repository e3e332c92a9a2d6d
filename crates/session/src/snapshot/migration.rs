//! Comparing with a snapshot of format 1, which was masked by other rules.
//!
//! Its masks stand in other places than today's. So each of its texts is taken as a pattern, and
//! one that the render fits is no drift.

use std::ops::Range;

use memchr::memmem;

use super::key::masks_in;
use helmloupe_analysis::Secrets;
use helmloupe_text::data::{Content, Entry, Node};
use helmloupe_text::{Text, overlaps};

/// One resource of the render.
pub struct Current<'a> {
    pub secrets: &'a Secrets,
    /// What format 1 wrote in the mask of some bytes, if it had a key.
    pub tag: &'a dyn Fn(&[u8]) -> Option<String>,
}

impl Current<'_> {
    /// `approved`, with each text that `real` fits in the form that it has in `masked`.
    pub fn migrated(&self, approved: &Node, masked: &Node, real: &Node) -> Node {
        let content = match approved.content() {
            Content::Scalar(old) => {
                let is_typed_alike = approved.kind() == real.kind() || old.text != *real.text();
                let is_same = old.text != *masked.text()
                    && real.as_scalar().is_some()
                    && is_typed_alike
                    && self.fits(old.text.as_bytes(), real.text());
                return if is_same { masked } else { approved }.clone();
            }
            Content::List(items) => {
                let item = |(at, old): (usize, &Node)| {
                    let both = masked.items().get(at).zip(real.items().get(at));
                    both.map_or_else(|| old.clone(), |(new, real)| self.migrated(old, new, real))
                };
                Content::List(items.iter().enumerate().map(item).collect())
            }
            Content::Map(entries) => {
                let entry = |old: &Entry| {
                    let key = old.name().to_str();
                    match masked.get(&key).zip(real.get(&key)) {
                        Some((new, real)) => old.with_value(self.migrated(&old.value, new, real)),
                        None => old.clone(),
                    }
                };
                Content::Map(entries.iter().map(entry).collect())
            }
        };
        approved.with_content(content)
    }

    fn fits(&self, pattern: &[u8], real: &Text) -> bool {
        /// How many ends of one secret are tried.
        const MOST_TRIES: usize = 64;
        let (masks, bytes) = (masks_in(pattern), real.as_bytes());
        let hidden = self.secrets.hidden_in(real);
        let could_hide = |tag: Option<&[u8]>, part: Range<usize>| match tag {
            Some(tag) => (self.tag)(&bytes[part]).is_some_and(|own| own.as_bytes() == tag),
            // Without a tag, a mask must not swallow lines that were added after it.
            None if bytes[part.clone()].contains(&b'\n') => part
                .into_iter()
                .all(|at| bytes[at].is_ascii_whitespace() || overlaps(&hidden, &(at..at + 1))),
            None => !part.is_empty(),
        };
        let literal_before = |at: usize| {
            let start = at.checked_sub(1).map_or(0, |before| masks[before].0.end);
            &pattern[start..masks.get(at).map_or(pattern.len(), |mask| mask.0.start)]
        };
        let mut done = bytes.starts_with(literal_before(0)).then(|| literal_before(0).len());
        for (at, (_, tag)) in masks.iter().enumerate() {
            let (Some(start), next) = (done, literal_before(at + 1)) else { break };
            let is_last = at + 1 == masks.len();
            let ends: Vec<_> = match is_last {
                true => bytes[start..].strip_suffix(next).map(<[u8]>::len).into_iter().collect(),
                false => memmem::find_iter(&bytes[start..], next).take(MOST_TRIES).collect(),
            };
            let length = ends.into_iter().find(|length| could_hide(*tag, start..start + length));
            done = length.map(|length| start + length + next.len());
        }
        done == Some(bytes.len())
    }
}
