//! JSON patches, as kustomize's library applies them: `replace` also adds a key that is missing,
//! and a negative index counts from the end.

use super::fields::check_length;
use super::object::Id;
use super::tree::{check_size, string, with, with_at, with_entry, with_items, without, word};
use crate::problem::Problem;
use helmloupe_text::data::{Content, Node, Scalar, Type};
use helmloupe_text::{Text, text};

pub fn apply(object: &Node, operations: &[Node]) -> Result<Node, Problem> {
    let spelt_out = |it: &Scalar| {
        (it.kind == Type::Null && it.text.is_empty()).then(|| Scalar { text: "null".into(), ..*it })
    };
    let object = operations.iter().try_fold(object.clone(), |it, one| operate(&it, one))?;
    let object = object.map_scalars(&spelt_out).unwrap_or(object);
    let keys = ["metadata", "annotations"];
    let annotations = object.at(&keys).and_then(|it| it.map_scalars(&respelt));
    Ok(annotations.map_or(object.clone(), |it| with_at(&object, &keys, it)))
}

/// A number as it comes back from JSON. That shows in an annotation, which ends as a string.
fn respelt(scalar: &Scalar) -> Option<Scalar> {
    Some(Scalar { text: scalar.kind.number()?.to_string().into(), ..*scalar })
}

enum Edit {
    Add(Node),
    Replace(Node),
    Remove,
}

fn operate(object: &Node, operation: &Node) -> Result<Node, Problem> {
    let value = || operation.get("value").cloned().unwrap_or_else(|| Node::null(0..0));
    let path = Pointer::read(operation, "path", object)?;
    let from = || Pointer::read(operation, "from", object);
    let changed = match word(operation, &["op"]) {
        "add" => path.edit(object, Edit::Add(value()))?,
        "replace" => path.edit(object, Edit::Replace(value()))?,
        "remove" => return path.edit(object, Edit::Remove),
        "copy" => path.edit(object, Edit::Add(from()?.get()?.clone()))?,
        "move" => {
            let from = from()?;
            path.edit(&from.edit(object, Edit::Remove)?, Edit::Add(from.get()?.clone()))?
        }
        "test" if path.get().map_or(value().is_null(), |it| it.means_the_same(&value())) => {
            return Ok(object.clone());
        }
        "test" => return Err(path.fails("holds another value than this patch tests for at")),
        _ => {
            let message = "`op` must be add, remove, replace, move, copy or test";
            return Err(Problem::refused(
                message,
                operation.get("op").unwrap_or(operation).place(),
            ));
        }
    };
    check_size(&changed, operation).map(|()| changed)
}

struct Pointer<'a> {
    written: &'a Node,
    keys: Vec<String>,
    object: &'a Node,
}

impl<'a> Pointer<'a> {
    fn read(operation: &'a Node, field: &str, object: &'a Node) -> Result<Self, Problem> {
        let lacking = || Problem::refused(format!("this patch needs `{field}`"), operation.place());
        let written = operation.get(field).ok_or_else(lacking)?;
        let unescaped = |key: &str| key.replace("~1", "/").replace("~0", "~");
        let keys: Vec<_> = written.text().to_str().split('/').skip(1).map(unescaped).collect();
        check_length(&keys, written)?;
        Ok(Self { written, keys, object })
    }

    fn fails(&self, how: &str) -> Problem {
        let start = format!("{} {how} `", Id::of(self.object));
        Problem::refused(text![start, self.written.text(), "`"], self.written.place())
    }

    fn get(&self) -> Result<&'a Node, Problem> {
        let step = |node: &'a Node, key: &String| match node.content() {
            Content::List(items) => items.get(index(key, items.len())?),
            _ => node.get(key),
        };
        self.keys.iter().try_fold(self.object, step).ok_or_else(|| self.fails("has nothing at"))
    }

    fn edit(&self, object: &Node, edit: Edit) -> Result<Node, Problem> {
        let edited = match edit {
            Edit::Replace(whole) if self.written.text().is_empty() => Some(whole),
            _ => self.edited(object, &self.keys, edit),
        };
        edited.ok_or_else(|| self.fails("cannot be patched, because it has no place for"))
    }

    fn edited(&self, node: &Node, keys: &[String], edit: Edit) -> Option<Node> {
        let (key, rest) = keys.split_first()?;
        if node.is_map() {
            return Some(match edit {
                _ if !rest.is_empty() => with(node, key, self.edited(node.get(key)?, rest, edit)?),
                Edit::Add(it) | Edit::Replace(it) => {
                    with_entry(node, &string(self.last_key(key)), it)
                }
                Edit::Remove => node.get(key).map(|_| without(node, key))?,
            });
        }
        let mut items = node.is_list().then(|| node.items().to_vec())?;
        let at = index(key, items.len());
        match edit {
            _ if !rest.is_empty() => items[at?] = self.edited(&items[at?], rest, edit)?,
            Edit::Add(it) if key == "-" => items.push(it),
            Edit::Add(it) => items.insert(index(key, items.len() + 1)?, it),
            Edit::Replace(it) => items[at?] = it,
            Edit::Remove => _ = items.remove(at?),
        }
        Some(with_items(node, items))
    }

    /// The last key, placed where the path spells it.
    fn last_key(&self, key: &str) -> Text {
        let path = self.written.text();
        let start = memchr::memrchr(b'/', path.as_bytes()).map_or(0, |at| at + 1);
        let spelt = path.slice(start..path.len());
        if spelt == key {
            return spelt;
        }
        let mut text = helmloupe_text::TextBuilder::new();
        text.push_for(key, path, start);
        text.finish()
    }
}

fn index(key: &str, length: usize) -> Option<usize> {
    match key.parse::<isize>().ok()? {
        at @ ..0 => length.checked_add_signed(at),
        at => usize::try_from(at).ok().filter(|at| *at < length),
    }
}
