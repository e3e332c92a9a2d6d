//! Setting one path of the values, as `--set a.b[1].c=x` does.

use std::ops::Range;

use super::LoadError;
use super::table::{Table, nested};
use crate::data::{Content, Entry, Node, Style, stamp};
use crate::text::{Layer, Segment, Text, ValuePath};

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
        graft(Some(values), &self.alone, &self.path.segments())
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

fn graft(existing: Option<&Node>, alone: &Node, path: &[&Segment]) -> Node {
    match (existing, path) {
        (Some(map), [Segment::Key(name), rest @ ..]) if !map.entries().is_empty() => {
            let mut table = Table::of(map);
            for Entry { key, value, .. } in alone.entries() {
                table.put(key, graft(map.get(name), value, rest));
            }
            table.finish()
        }
        (Some(list), [Segment::Index(index), rest @ ..]) if list.is_list() => {
            let mut items = list.items().to_vec();
            items.extend(alone.items().iter().skip(items.len()).cloned());
            if let (Some(item), Some(new)) = (items.get_mut(*index), alone.items().last()) {
                *item = graft(list.items().get(*index), new, rest);
            }
            list.with_content(Content::List(items))
        }
        _ => alone.clone(),
    }
}
