//! Setting one path of the values, as `--set a.b[1].c=x` does.

use std::ops::Range;

use indexmap::IndexMap;

use super::LoadError;
use super::table::{Table, nested};
use helmloupe_text::data::{Content, Entry, Node, Style, stamp};
use helmloupe_text::{Layer, Segment, Text, ValuePath};

/// One step of a path, and the bytes that spelt it.
pub(super) type Step = (Segment, Range<usize>);

#[derive(Clone, Debug)]
pub(super) struct Assignment {
    pub path: ValuePath,
    /// The values if nothing else were set, stamped.
    alone: Node,
}

impl Assignment {
    pub fn new(steps: Vec<Step>, value: Node, source: &Text) -> Self {
        let end = value.range().end;
        let alone = steps.iter().rev().fold(value, |inner, (segment, range)| match segment {
            Segment::Key(key) => {
                let key = Node::string(Text::from(&**key), Style::Plain, range.clone());
                Node::map(vec![Entry::new(key, inner)], range.start..end)
            }
            Segment::Index(index) => {
                let mut items = vec![Node::null(range.clone()); *index];
                items.push(inner);
                Node::list(items, range.start..end)
            }
        });
        let path = steps.into_iter().map(|(segment, _)| segment).collect();
        Self { path, alone: stamp(&alone, source, &ValuePath::default(), Layer::User) }
    }

    /// Sets `path` to a value that nobody typed there.
    pub fn unspelt(path: &ValuePath, value: Node) -> Self {
        let steps = path.segments().into_iter().map(|segment| (segment.clone(), 0..0)).collect();
        Self::new(steps, value, &Text::EMPTY)
    }

    /// Sets a path made of keys to a value that keeps the origins that it has.
    pub fn of_stamped(path: &ValuePath, value: &Node) -> Self {
        Self { path: path.clone(), alone: nested(path.keys(), value) }
    }

    /// `values` with the path set. Whatever stands in the way is replaced.
    pub fn apply(&self, values: &Node) -> Node {
        Self::apply_all(std::slice::from_ref(self), values)
    }

    /// As [`apply`](Self::apply) of each in turn, but copying a map once and not for each.
    pub fn apply_all(all: &[Self], values: &Node) -> Node {
        let paths: Vec<_> = all.iter().map(|one| one.path.segments()).collect();
        let scions = all.iter().zip(&paths).map(|(one, path)| Scion { alone: &one.alone, path });
        graft(Some(values), &Vec::from_iter(scions)).unwrap_or_else(|| values.clone())
    }

    /// Helm refuses to set a key inside something that is not a map, or an item outside a list.
    pub fn check(&self, values: &Node) -> Result<(), LoadError> {
        for path in self.path.ancestors() {
            let Some(outer) = path.parent() else { continue };
            let Some(found) = values.at_path(outer) else { continue };
            let in_list = matches!(outer.last(), Some(Segment::Index(_)));
            let wanted = match path.last() {
                Some(Segment::Key(_)) if !found.is_map() && !in_list => "a map",
                Some(Segment::Index(_)) if !(found.is_list() || in_list && found.is_null()) => {
                    "a list"
                }
                _ => continue,
            };
            let span = self.alone.origin().and_then(|origin| origin.value()?.span.clone());
            let message = format!("cannot set `{}`: `{outer}` is not {wanted}", self.path);
            return Err(LoadError::invalid(message, span));
        }
        Ok(())
    }
}

/// What is left of an assignment, some way down its path.
#[derive(Clone, Copy)]
struct Scion<'a> {
    alone: &'a Node,
    path: &'a [&'a Segment],
}

impl Scion<'_> {
    fn fits_in(&self, node: &Node) -> bool {
        match self.path.first() {
            Some(Segment::Key(_)) => !node.entries().is_empty(),
            Some(Segment::Index(_)) => node.is_list(),
            None => false,
        }
    }
}

fn graft(existing: Option<&Node>, mut scions: &[Scion<'_>]) -> Option<Node> {
    let mut node = existing.cloned();
    while let [first, later @ ..] = scions {
        let stock = node.take().filter(|node| first.fits_in(node));
        let Some(stock) = stock else {
            (node, scions) = (Some(first.alone.clone()), later);
            continue;
        };
        let fitting;
        (fitting, scions) =
            scions.split_at(scions.iter().take_while(|it| it.fits_in(&stock)).count());
        node =
            Some(if stock.is_list() { in_list(&stock, fitting) } else { in_map(&stock, fitting) });
    }
    node
}

fn in_map(map: &Node, scions: &[Scion<'_>]) -> Node {
    let mut by_name: IndexMap<_, (&Node, Vec<_>)> = IndexMap::new();
    for Scion { alone, path } in scions {
        for Entry { key, value, .. } in alone.entries() {
            let (last_key, inner) = by_name.entry(key.text()).or_insert((key, Vec::new()));
            *last_key = key;
            inner.push(Scion { alone: value, path: &path[1..] });
        }
    }
    let mut table = Table::of(map);
    for (name, (key, inner)) in by_name {
        if let Some(value) = graft(table.get(name.as_bytes()), &inner) {
            table.put(key, value);
        }
    }
    table.finish()
}

fn in_list(list: &Node, scions: &[Scion<'_>]) -> Node {
    let mut items = list.items().to_vec();
    for Scion { alone, path } in scions {
        // Alone, the item is the last of its list.
        let Some((new, before)) = alone.items().split_last() else { continue };
        let scion = Scion { alone: new, path: &path[1..] };
        match items.get_mut(before.len()) {
            Some(item) => *item = graft(Some(item), &[scion]).unwrap_or_else(|| new.clone()),
            None => items.extend_from_slice(&alone.items()[items.len()..]),
        }
    }
    list.with_content(Content::List(items))
}
