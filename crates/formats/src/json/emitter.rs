//! Writing trees as `toJson` and its kin do.

use rustc_hash::FxHashMap;

use crate::writing::{LONGEST_OUTPUT, MOST_RUNS, push_escaped, push_spaces, push_spelling};
use crate::{backslash, go_syntax};
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    indents: bool,
    escapes_html: bool,
}

impl Layout {
    pub const COMPACT: Self = Self { indents: false, escapes_html: true };
    pub const PRETTY: Self = Self { indents: true, escapes_html: true };
    pub const RAW: Self = Self { indents: false, escapes_html: false };
}

/// The JSON, with keys sorted and no last line break; or Go's error for a NaN or an infinity.
pub fn emit(node: &Node, layout: Layout) -> Result<Text, Text> {
    let mut out = TextBuilder::new();
    Emitter { out: &mut out, layout, memory: None, is_in_part: false }.node(node, 0)?;
    Ok(out.finish())
}

/// Writes compact JSON without origins, and copies what it wrote before for a list or map that it meets again.
#[derive(Default)]
pub struct Remembering {
    /// The text and its height. Each node is kept, so that no other gets its id.
    written: FxHashMap<usize, (Node, Text, usize)>,
    bytes: usize,
}

impl Remembering {
    const WORTH_KEEPING: usize = 256;
    /// Past this much text it starts afresh.
    const MOST_BYTES: usize = 4 << 20;

    /// Returns how deep its brackets nest.
    pub fn push(&mut self, out: &mut TextBuilder, node: &Node) -> Result<usize, Text> {
        if self.bytes > Self::MOST_BYTES {
            *self = Self::default();
        }
        Emitter { out, layout: Layout::COMPACT, memory: Some(self), is_in_part: false }
            .node(node, 0)
    }

    pub fn push_string(out: &mut TextBuilder, text: &Text) {
        Emitter { out, layout: Layout::COMPACT, memory: None, is_in_part: false }.string(text);
    }
}

/// As JavaScript spells a number.
pub fn float_spelling(float: f64) -> Result<String, Text> {
    match float.abs() {
        0.0 | 1e-6..1e21 => Ok(float.to_string()),
        ..1e-6 => Ok(format!("{float:e}")),
        ..f64::INFINITY => Ok(go_syntax::float(float)),
        _ => Err(text!["json: unsupported value: ", go_syntax::float(float)]),
    }
}

struct Emitter<'a> {
    out: &'a mut TextBuilder,
    layout: Layout,
    memory: Option<&'a mut Remembering>,
    /// Inside a node that it is about to remember.
    is_in_part: bool,
}

impl Emitter<'_> {
    /// Returns its height: how deep its brackets nest.
    fn node(&mut self, node: &Node, depth: usize) -> Result<usize, Text> {
        let id = node.shared_id().filter(|_| node.as_scalar().is_none());
        let Some((id, memory)) = id.zip(self.memory.as_deref()) else {
            return self.content(node, depth);
        };
        if let Some((_, text, height)) = memory.written.get(&id) {
            self.out.push_text(text);
            return Ok(*height);
        }
        // Keeping the parts of a part too would take memory for each level.
        let (start, is_part) = (self.out.len(), std::mem::replace(&mut self.is_in_part, true));
        let height = self.content(node, depth)?;
        self.is_in_part = is_part;
        let length = self.out.len() - start;
        if let Some(memory) = self.memory.as_mut().filter(|_| !is_part)
            && length >= Remembering::WORTH_KEEPING
        {
            memory.bytes += length;
            memory.written.insert(id, (node.clone(), self.out.bytes_since(start), height));
        }
        Ok(height)
    }

    fn content(&mut self, node: &Node, depth: usize) -> Result<usize, Text> {
        match node.content() {
            Content::Scalar(scalar) => self.scalar(node, scalar.kind).map(|()| 0),
            Content::List(items) => {
                self.parts(["[", "]"], items.iter().map(|item| (None, item)), depth)
            }
            Content::Map(_) => {
                let entries = match node.is_struct() {
                    true => node.effective_entries(),
                    false => node.sorted_entries(),
                };
                self.parts(
                    ["{", "}"],
                    entries.into_iter().map(|entry| (Some(entry.name()), &entry.value)),
                    depth,
                )
            }
        }
    }

    fn parts<'a>(
        &mut self,
        [open, close]: [&str; 2],
        parts: impl ExactSizeIterator<Item = (Option<&'a Text>, &'a Node)>,
        depth: usize,
    ) -> Result<usize, Text> {
        let (is_empty, mut tallest) = (parts.len() == 0, 0);
        self.out.push(open);
        for (index, (key, value)) in parts.enumerate() {
            if self.out.len() > LONGEST_OUTPUT || self.out.run_count() > MOST_RUNS {
                break;
            }
            self.out.push(if index > 0 { "," } else { "" });
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(key);
                self.out.push(if self.layout.indents { ": " } else { ":" });
            }
            tallest = tallest.max(self.node(value, depth + 1)?);
        }
        if !is_empty {
            self.new_line(depth);
        }
        self.out.push(close);
        Ok(tallest + 1)
    }

    fn new_line(&mut self, depth: usize) {
        if self.layout.indents {
            self.out.push("\n");
            push_spaces(self.out, 2 * depth);
        }
    }

    fn scalar(&mut self, node: &Node, kind: Type) -> Result<(), Text> {
        match kind {
            Type::Null => self.out.push("null"),
            Type::String => self.string(node.text()),
            Type::Bool(bool) => push_spelling(self.out, node, if bool { "true" } else { "false" }),
            Type::Int(int) => push_spelling(self.out, node, &int.to_string()),
            Type::Uint(int) => push_spelling(self.out, node, &int.to_string()),
            Type::Float(float) => push_spelling(self.out, node, &float_spelling(float)?),
        }
        Ok(())
    }

    fn string(&mut self, text: &Text) {
        let escapes_html = self.layout.escapes_html;
        self.out.push("\"");
        push_escaped(self.out, text, |character| match character {
            None => Some(backslash::unicode_escape(char::REPLACEMENT_CHARACTER)),
            Some(c @ ('<' | '>' | '&')) => escapes_html.then(|| backslash::unicode_escape(c)),
            Some(c @ ('\u{2028}' | '\u{2029}')) => Some(backslash::unicode_escape(c)),
            Some(c) => backslash::escape(c),
        });
        self.out.push("\"");
    }
}
