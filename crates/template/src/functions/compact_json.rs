//! `toJson` and `fromJson` where origins do not matter.
//!
//! Templates can only return text, so some charts pass every result around as JSON. This writes
//! their maps and lists without making a tree of them first, and does not parse what it has
//! written or parsed before.

use rustc_hash::FxHashMap;

use crate::limits::{Walk, check_length};
use crate::{Fault, Kind, Value};
use helmloupe_formats::json::Remembering;
use helmloupe_text::data::{DEEPEST_NESTING, Node, Type};
use helmloupe_text::{Text, TextBuilder};

/// A shorter text is parsed as quickly as its tree is made.
const WORTH_A_TREE: usize = 200;
/// Past this much text a table of trees starts afresh.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct CompactJson {
    writer: Remembering,
    /// Short texts come again and again, and long ones must not crowd them out.
    short: Trees,
    long: Trees,
    /// Whether this render decodes JSON at all.
    is_read_back: bool,
    out: TextBuilder,
    /// The encoder's first complaint.
    error: Option<Text>,
}

#[derive(Default)]
struct Trees {
    by_text: FxHashMap<Text, Node>,
    bytes: usize,
}

impl CompactJson {
    /// The text, or the encoder's error.
    pub fn encode(&mut self, value: &Value) -> Result<Result<Text, Text>, Fault> {
        let written = self.value(value, &mut Walk::default());
        let (text, error) = (self.out.take(), self.error.take());
        let height = written?;
        if self.is_read_back
            && error.is_none()
            && (WORTH_A_TREE..=MOST_BYTES).contains(&text.len())
            // The parser refuses anything deeper.
            && height <= DEEPEST_NESTING
            && !self.long.by_text.contains_key(&text)
            && let Some(tree) = value.to_node().ok().filter(survives_json)
        {
            self.note_tree(&text, tree);
        }
        Ok(error.map_or(Ok(text), Err))
    }

    /// What decoding it gives, if that is known.
    pub fn tree_of(&mut self, text: &Text) -> Option<Node> {
        self.is_read_back = true;
        self.trees(text).by_text.get(text).cloned()
    }

    pub fn note_tree(&mut self, text: &Text, tree: Node) {
        let trees = self.trees(text);
        if trees.bytes + text.len() > MOST_BYTES {
            trees.by_text.clear();
            trees.bytes = 0;
        }
        trees.bytes += text.len();
        trees.by_text.insert(text.clone(), tree);
    }

    fn trees(&mut self, text: &Text) -> &mut Trees {
        if text.len() < WORTH_A_TREE { &mut self.short } else { &mut self.long }
    }

    /// Returns how deep its brackets nest.
    fn value(&mut self, value: &Value, walk: &mut Walk) -> Result<usize, Fault> {
        check_length(self.out.len())?;
        let tree = match (&value.kind, value.untouched()) {
            (_, Some(tree)) => tree,
            (Kind::Bool(truth), _) => {
                self.out.push(if *truth { "true" } else { "false" });
                return Ok(0);
            }
            (Kind::String(text), _) => {
                Remembering::push_string(&mut self.out, text);
                return Ok(0);
            }
            (Kind::List(list), _) if !list.is_nil() => {
                return self.parts(["[", "]"], list.iter().map(|item| (None, item)), walk);
            }
            (Kind::Map(map), _) if !map.is_nil() => {
                let entries = map.entries();
                return self.parts(["{", "}"], entries.iter().map(|it| (Some(&it.0), &it.1)), walk);
            }
            _ => value.to_node()?,
        };
        Ok(self.writer.push(&mut self.out, &tree).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            0
        }))
    }

    fn parts<'a>(
        &mut self,
        [open, close]: [&str; 2],
        parts: impl ExactSizeIterator<Item = (Option<&'a Text>, &'a Value)>,
        walk: &mut Walk,
    ) -> Result<usize, Fault> {
        self.out.push(open);
        let tallest = walk.descend(parts.len(), |walk| {
            parts.enumerate().try_fold(0, |tallest, (at, (key, value))| {
                self.out.push(if at > 0 { "," } else { "" });
                if let Some(key) = key {
                    Remembering::push_string(&mut self.out, key);
                    self.out.push(":");
                }
                Ok(self.value(value, walk)?.max(tallest))
            })
        })?;
        self.out.push(close);
        Ok(tallest + 1)
    }
}

/// Whether it is a list or a map that JSON gives back as it is. Integers would become floats, and
/// bytes that are not UTF-8 would be replaced.
fn survives_json(tree: &Node) -> bool {
    let is_invalid = |text: &Text| !text.as_bytes().is_ascii() && text.as_str().is_none();
    let changes = |node: &Node| {
        matches!(node.kind(), Some(Type::Int(_) | Type::Uint(_)))
            || node.is_struct()
            || is_invalid(node.text())
            || node.entries().iter().any(|entry| is_invalid(entry.name()))
    };
    let mut survives = tree.as_scalar().is_none();
    tree.walk(&mut |_, node| survives = survives && !changes(node));
    survives
}

#[cfg(test)]
mod tests {
    use super::{CompactJson, DEEPEST_NESTING, Value};
    use helmloupe_formats::json;

    #[test]
    fn no_tree_is_kept_for_a_text_that_the_parser_refuses() {
        let inner = DEEPEST_NESTING - 2;
        let text = format!("{}true{}", r#"["]\"]{","#.repeat(inner), "]".repeat(inner));
        let mut value = Value::from_node(json::read(&text.as_str().into()).root().unwrap());
        let mut compact = CompactJson { is_read_back: true, ..CompactJson::default() };
        for is_readable in [true, true, false] {
            value = vec![value].into();
            let text = compact.encode(&value).unwrap().unwrap();
            let answers = [json::read(&text).error.is_none(), compact.tree_of(&text).is_some()];
            assert_eq!(answers, [is_readable; 2]);
        }
    }
}
