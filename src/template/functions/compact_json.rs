//! `toJson` where origins do not matter.
//!
//! Templates can only return text, so some charts pass every result around as JSON. This writes
//! their maps and lists as they are, without making a tree of them first.

use crate::dialect::json::Remembering;
use crate::template::limits::{Walk, check_length};
use crate::template::{Fault, Kind, Value};
use crate::text::{Text, TextBuilder};

#[derive(Default)]
pub struct CompactJson {
    trees: Remembering,
    out: TextBuilder,
    /// The encoder's first complaint.
    error: Option<Text>,
}

impl CompactJson {
    /// The text, or the encoder's error.
    pub fn encode(&mut self, value: &Value) -> Result<Result<Text, Text>, Fault> {
        let written = self.value(value, &mut Walk::default());
        let (text, error) = (self.out.take(), self.error.take());
        written.map(|()| error.map_or(Ok(text), Err))
    }

    fn value(&mut self, value: &Value, walk: &mut Walk) -> Result<(), Fault> {
        check_length(self.out.len())?;
        let tree = match (&value.kind, value.untouched()) {
            (_, Some(tree)) => tree,
            (Kind::String(text), _) => {
                Remembering::push_string(&mut self.out, text);
                return Ok(());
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
        if let Err(error) = self.trees.push(&mut self.out, &tree) {
            self.error.get_or_insert(error);
        }
        Ok(())
    }

    fn parts<'a>(
        &mut self,
        [open, close]: [&str; 2],
        parts: impl ExactSizeIterator<Item = (Option<&'a Text>, &'a Value)>,
        walk: &mut Walk,
    ) -> Result<(), Fault> {
        self.out.push(open);
        walk.descend(parts.len(), |walk| {
            parts.enumerate().try_for_each(|(at, (key, value))| {
                self.out.push(if at > 0 { "," } else { "" });
                if let Some(key) = key {
                    Remembering::push_string(&mut self.out, key);
                    self.out.push(":");
                }
                self.value(value, walk)
            })
        })?;
        self.out.push(close);
        Ok(())
    }
}
