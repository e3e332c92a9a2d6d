//! Writing trees as `toToml` does.

use crate::writing::{LONGEST_OUTPUT, push_escaped, push_spaces, push_spelling};
use crate::{backslash, go_syntax};
use helmloupe_text::data::{Content, Entry, Node, Type};
use helmloupe_text::{Text, TextBuilder};

/// How very large and very small floats are spelt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floats {
    /// `1.234567e+06`, as in Helm 4.
    WithExponent,
    /// `1234567.0`, as in Helm 3.
    InFull,
}

type Written = Result<(), &'static str>;

/// The document, or the encoder's error. Anything but a table is written as a lone value.
pub fn emit(node: &Node, floats: Floats) -> Result<Text, &'static str> {
    let mut emitter = Emitter { out: TextBuilder::new(), floats, path: Vec::new() };
    if node.is_map() {
        emitter.table(node)?;
    } else if holds_tables(node) {
        return Err("toml: top-level values must be Go maps or structs");
    } else {
        emitter.value(node)?;
    }
    Ok(emitter.out.finish())
}

fn holds_tables(node: &Node) -> bool {
    node.is_map() || (!node.items().is_empty() && node.items().iter().all(Node::is_map))
}

/// A table's plain entries, and those that hold tables.
fn split(table: &Node) -> (Vec<&Entry>, Vec<&Entry>) {
    table.sorted_entries().into_iter().partition(|entry| !holds_tables(&entry.value))
}

struct Emitter<'a> {
    out: TextBuilder,
    floats: Floats,
    path: Vec<&'a Text>,
}

impl<'a> Emitter<'a> {
    fn table(&mut self, table: &'a Node) -> Written {
        if self.out.len() > LONGEST_OUTPUT {
            return Ok(());
        }
        let (plain, nested) = split(table);
        for entry in plain.into_iter().filter(|entry| !entry.value.is_null()) {
            push_spaces(&mut self.out, 2 * self.path.len());
            self.assignment(entry)?;
            self.out.push("\n");
        }
        for entry in nested {
            self.path.push(entry.name());
            if entry.value.is_map() {
                self.header(["[", "]\n"], self.path.len() == 1);
                self.table(&entry.value)?;
            }
            for item in entry.value.items() {
                self.header(["[[", "]]\n"], true);
                self.table(item)?;
            }
            self.path.pop();
        }
        Ok(())
    }

    fn header(&mut self, [open, close]: [&str; 2], set_apart: bool) {
        if self.out.len() > LONGEST_OUTPUT {
            return;
        }
        self.out.push(if set_apart && !self.out.is_empty() { "\n" } else { "" });
        push_spaces(&mut self.out, 2 * (self.path.len() - 1));
        for (index, key) in self.path.iter().enumerate() {
            self.out.push(if index == 0 { open } else { "." });
            push_key(&mut self.out, key);
        }
        self.out.push(close);
    }

    fn assignment(&mut self, entry: &Entry) -> Written {
        push_key(&mut self.out, entry.name());
        self.out.push(" = ");
        self.value(&entry.value)
    }

    fn value(&mut self, node: &Node) -> Written {
        match node.content() {
            _ if self.out.len() > LONGEST_OUTPUT => {}
            Content::Map(_) => self.inline_table(node)?,
            Content::List(items) => {
                self.out.push("[");
                for (index, item) in items.iter().enumerate() {
                    self.out.push(if index > 0 { ", " } else { "" });
                    self.value(item)?;
                }
                self.out.push("]");
            }
            Content::Scalar(scalar) => match scalar.kind {
                Type::Null => return Err("toml: cannot encode array with nil element"),
                Type::String => push_string(&mut self.out, &scalar.text),
                Type::Bool(bool) => push_spelling(&mut self.out, node, &bool.to_string()),
                Type::Int(int) => push_spelling(&mut self.out, node, &int.to_string()),
                Type::Uint(int) => push_spelling(&mut self.out, node, &int.to_string()),
                Type::Float(float) => {
                    push_spelling(&mut self.out, node, &spell(float, self.floats))
                }
            },
        }
        Ok(())
    }

    /// A null is left out, but the comma before it is not.
    fn inline_table(&mut self, table: &Node) -> Written {
        let (mut entries, nested) = split(table);
        entries.extend(nested);
        self.out.push("{");
        for (index, entry) in entries.iter().enumerate().filter(|(_, e)| !e.value.is_null()) {
            self.assignment(entry)?;
            self.out.push(if index + 1 < entries.len() { ", " } else { "" });
        }
        self.out.push("}");
        Ok(())
    }
}

fn spell(float: f64, floats: Floats) -> String {
    if !float.is_finite() {
        return float.to_string().to_lowercase();
    }
    let digits = if floats == Floats::InFull { float.to_string() } else { go_syntax::float(float) };
    if digits.contains(['.', 'e']) { digits } else { digits + ".0" }
}

fn push_key(out: &mut TextBuilder, key: &Text) {
    let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if !key.is_empty() && key.as_bytes().iter().all(is_bare) {
        out.push_text(key);
    } else {
        push_string(out, key);
    }
}

fn push_string(out: &mut TextBuilder, text: &Text) {
    out.push("\"");
    push_escaped(out, text, |character| match character? {
        '\x7F' => Some(backslash::unicode_escape('\x7F')),
        character => backslash::escape(character),
    });
    out.push("\"");
}
