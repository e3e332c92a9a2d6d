//! Why a field may be where Kubernetes does not expect it.

use super::definition::types_with;
use super::{Expected, Schema};
use helmloupe_text::data::{Entry, Node};

/// A field that more types have than this says nothing about where it belongs.
const MOST_HOMES: usize = 2;

#[derive(Clone, Debug)]
pub enum Cause {
    /// It belongs inside this entry, which comes before it.
    TooShallow(Entry),
    /// The list item that holds it belongs in the list of this entry, which comes before it.
    ItemTooShallow(Entry),
    /// It belongs beside this key, which it is inside.
    TooDeep(Node),
    /// It is nearly this field's name.
    Misspelt(String),
    /// It is a label, in a selector that has those under `matchLabels`.
    BareLabel,
    /// Only these built-in types have it.
    BelongsTo(Vec<&'static str>),
}

/// An entry, and the schema of the map that has it.
pub(super) type Field<'a> = (&'a Entry, Schema<'a>);

/// What lies around a key that is out of place.
pub(super) struct Surroundings<'a, 'b> {
    pub map: &'a Node,
    pub schema: Schema<'a>,
    /// The entries that lead to `map`, outermost first.
    pub above: &'b [Field<'a>],
    /// The last entry before the key that is in its place.
    pub before: Option<&'a Entry>,
    /// If `map` is an item of a list, the nearest one before it that fits.
    pub item_before: Option<&'a Node>,
}

/// The entries that are still open at the end of `last`, innermost first, each with the schema of
/// its value.
fn open_at_end<'a>(last: Option<&'a Entry>, schema: Schema<'a>) -> Vec<Field<'a>> {
    let typed =
        |entry: &'a Entry, map: Schema<'a>| Some((entry, map.field(&entry.name().to_str())?));
    let inward = |&(entry, schema): &Field<'a>| match entry.value.items().last() {
        Some(item) => typed(item.entries().last()?, schema.item()),
        None => typed(entry.value.entries().last()?, schema),
    };
    let mut open: Vec<_> =
        std::iter::successors(last.and_then(|it| typed(it, schema)), inward).collect();
    open.reverse();
    open
}

impl Surroundings<'_, '_> {
    /// The likeliest cause first. `is_printed` tells whether an action indented the key.
    pub fn cause(&self, name: &str, is_printed: bool) -> Option<Cause> {
        let open = open_at_end(self.before, self.schema);
        let inside = |takes: &dyn Fn(&Field<'_>) -> bool| {
            open.iter().find(|it| takes(it)).map(|(entry, _)| Cause::TooShallow((*entry).clone()))
        };
        let declares =
            |(_, schema): &Field<'_>| schema.declares(name) || schema.item().declares(name);
        inside(&|it| it.0.value.is_null() && (declares(it) || it.1.is_free_map()))
            .or_else(|| self.list_before())
            .or_else(|| self.misspelling(name))
            .or_else(|| inside(&declares))
            .or_else(|| self.outer_home(name))
            .or_else(|| inside(&|it| is_printed && it.1.is_free_map()))
            .or_else(|| self.schema.declares("matchLabels").then_some(Cause::BareLabel))
            .or_else(|| {
                let homes: Vec<_> = types_with(name).collect();
                let is_telling =
                    self.schema.name().is_some() && (1..=MOST_HOMES).contains(&homes.len());
                is_telling.then_some(Cause::BelongsTo(homes))
            })
    }

    pub fn outer_home(&self, name: &str) -> Option<Cause> {
        let (entry, _) = self.above.iter().rfind(|(_, outer)| outer.declares(name))?;
        Some(Cause::TooDeep(entry.key.clone()))
    }

    fn list_before(&self) -> Option<Cause> {
        let takes_map = |(_, schema): &Field<'_>| {
            let declared = |entry: &Entry| schema.item().declares(&entry.name().to_str());
            schema.expected() == Expected::List && self.map.entries().iter().all(declared)
        };
        let open = open_at_end(self.item_before?.entries().last(), self.schema);
        open.into_iter().find(takes_map).map(|(entry, _)| Cause::ItemTooShallow(entry.clone()))
    }

    fn misspelling(&self, name: &str) -> Option<Cause> {
        let distance =
            |field: &str| strsim::damerau_levenshtein(&field.to_lowercase(), &name.to_lowercase());
        let absent =
            self.schema.field_names().into_iter().filter(|field| self.map.get(field).is_none());
        let nearest = absent.min_by_key(|field| distance(field))?;
        (distance(nearest) <= (name.len() / 4).min(3)).then(|| Cause::Misspelt(nearest.into()))
    }
}
