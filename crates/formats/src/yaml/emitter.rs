//! Writing trees as `toYaml` and `toYamlPretty` do.

use std::ops::Range;

use super::flow_scalar::ESCAPES;
use super::resolve::{float_spelling, time_in_v3};
use super::spelling::{is_break, is_printable, style_for};
use super::{Flavor, key_order, round_trip};
use crate::writing::{LONGEST_OUTPUT, made_valid, push_spaces, push_spelling};
use helmloupe_text::data::{Content, Entry, Node, Style, Type};
use helmloupe_text::{Text, TextBuilder};

const INDENT: usize = 2;
/// v2 ends a line at the first lone space past this column.
const FOLDING_COLUMN: usize = 80;
/// A longer key is written after a `?`.
const LONGEST_PLAIN_KEY: usize = 128;
const BASE64_LINE: usize = 70;

/// What `toYaml` prints, and a last line break. What `toYaml` refuses is written all the same.
pub fn emit(node: &Node) -> Text {
    Emitter::run(node, Flavor::Kubernetes).out.finish()
}

/// As [`emit`], or why `toYaml` refuses the tree.
pub fn emit_checked(node: &Node) -> Result<Text, Text> {
    let emitter = Emitter::run(node, Flavor::Kubernetes);
    emitter.refusal.map_or_else(|| Ok(emitter.out.finish()), Err)
}

/// What `toYamlPretty` prints, and a last line break: go-yaml v3, with no JSON in between.
pub fn emit_pretty(node: &Node) -> Text {
    Emitter::run(node, Flavor::V3).out.finish()
}

/// What go-yaml v3 writes of a tree that it has read itself: a key keeps its type, and a date is a time.
pub fn emit_v3(node: &Node) -> Text {
    Emitter { was_read: true, ..Emitter::new(Flavor::V3) }.finish(node).out.finish()
}

struct Emitter {
    was_read: bool,
    out: TextBuilder,
    flavor: Flavor,
    /// In characters.
    column: usize,
    refusal: Option<Text>,
}

/// What stands before a node on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    /// `-`, `?` or a lone `:`, which a list or map may share a line with.
    Indicator,
    Key,
}

impl Emitter {
    fn new(flavor: Flavor) -> Self {
        Self { was_read: false, out: TextBuilder::new(), flavor, column: 0, refusal: None }
    }

    fn run(node: &Node, flavor: Flavor) -> Self {
        Self::new(flavor).finish(node)
    }

    fn finish(mut self, node: &Node) -> Self {
        self.node(node, 0, After::Nothing);
        self.new_line(0);
        self
    }

    fn put(&mut self, ascii: &str) {
        self.out.push(ascii);
        self.column += ascii.len();
    }

    fn copy(&mut self, text: &Text, range: Range<usize>) {
        let bytes = &text.as_bytes()[range.clone()];
        self.column += bytes.iter().filter(|byte| byte.leading_ones() != 1).count();
        self.out.push_slice(text, range);
    }

    fn pad(&mut self, indent: usize) {
        push_spaces(&mut self.out, indent.saturating_sub(self.column));
        self.column = self.column.max(indent);
    }

    fn new_line(&mut self, indent: usize) {
        if std::mem::take(&mut self.column) > 0 {
            self.out.push("\n");
        }
        self.pad(indent);
    }

    /// Starts an item or an entry, and tells whether there is room for it.
    fn start_part(&mut self, indent: usize, shares_line: bool) -> bool {
        if shares_line {
            self.pad(indent)
        } else {
            self.new_line(indent)
        }
        self.out.len() <= LONGEST_OUTPUT
    }

    /// `indent` is where the node's own keys, dashes or further lines go.
    fn node(&mut self, node: &Node, indent: usize, after: After) {
        match node.content() {
            Content::List(items) if !items.is_empty() => self.list(items, indent, after),
            Content::Map(entries) if !entries.is_empty() => self.map(node, indent, after),
            content => {
                self.put(if after == After::Nothing { "" } else { " " });
                match content {
                    Content::List(_) => self.put("[]"),
                    Content::Map(_) => self.put("{}"),
                    Content::Scalar(scalar) => self.scalar(node, scalar.kind, indent.max(INDENT)),
                }
            }
        }
    }

    fn list(&mut self, items: &[Node], indent: usize, after: After) {
        let under_key = after == After::Key && self.flavor != Flavor::V3;
        let indent = if under_key { indent - INDENT } else { indent };
        for (index, item) in items.iter().enumerate() {
            if !self.start_part(indent, index == 0 && after != After::Key) {
                return;
            }
            self.put("-");
            self.node(item, indent + INDENT, After::Indicator);
        }
    }

    fn map(&mut self, map: &Node, indent: usize, after: After) {
        let entries =
            if self.was_read { key_order::entries_in_v3(map) } else { map.sorted_entries() };
        let mut entries: Vec<_> =
            entries.into_iter().map(|e| (self.carried(e.name(), true), e)).collect();
        if !self.was_read {
            key_order::sort(&mut entries, |(key, _)| key.as_bytes(), self.flavor);
        }
        for (index, (key, Entry { key: node, value, .. })) in entries.iter().enumerate() {
            if !self.start_part(indent, index == 0 && after != After::Key) {
                return;
            }
            let is_short = key.len() <= LONGEST_PLAIN_KEY && !key.to_str().contains(is_break);
            self.put(if is_short { "" } else { "? " });
            match node.kind().filter(|_| self.was_read) {
                Some(kind) => self.scalar(node, kind, indent + INDENT),
                None => self.string(key, indent + INDENT, !is_short),
            }
            if !is_short {
                self.new_line(indent);
            }
            self.put(":");
            self.node(value, indent + INDENT, if is_short { After::Key } else { After::Indicator });
        }
    }

    /// What is left of a string after the way through JSON.
    fn carried(&mut self, text: &Text, is_key: bool) -> Text {
        if self.flavor == Flavor::V3 {
            return text.clone();
        }
        round_trip::string(text, is_key).unwrap_or_else(|refusal| {
            self.refusal.get_or_insert(refusal);
            made_valid(text.clone())
        })
    }

    fn scalar(&mut self, node: &Node, mut kind: Type, indent: usize) {
        if let (Type::Float(float), Flavor::Kubernetes) = (kind, self.flavor) {
            match round_trip::number(float) {
                Ok(number) => kind = number,
                Err(refusal) => _ = self.refusal.get_or_insert(refusal),
            }
        }
        let spelling = match kind {
            Type::Null => return self.put("null"),
            Type::String
                if self.was_read
                    && let Some(time) = node.as_scalar().and_then(time_in_v3) =>
            {
                time
            }
            Type::String => {
                let text = self.carried(node.text(), false);
                return self.string(&text, indent, true);
            }
            Type::Bool(bool) => bool.to_string(),
            Type::Int(int) => int.to_string(),
            Type::Uint(int) => int.to_string(),
            Type::Float(float) => float_spelling(float),
        };
        push_spelling(&mut self.out, node, &spelling);
        self.column += spelling.len();
    }

    fn string(&mut self, text: &Text, indent: usize, may_fold: bool) {
        let Some(string) = text.as_str() else { return self.binary(text, indent) };
        let folds = may_fold && self.flavor != Flavor::V3;
        let is_narrow = !folds || self.column + string.len() <= FOLDING_COLUMN;
        match style_for(string, self.flavor) {
            Style::Plain if is_narrow => self.copy(text, 0..text.len()),
            Style::Literal => self.literal(text, string, indent),
            style => self.flowing(text, string, style, indent, folds),
        }
    }

    fn binary(&mut self, text: &Text, indent: usize) {
        let mut encoded = data_encoding::BASE64.encode(text.as_bytes()).into_bytes();
        if encoded.len() >= BASE64_LINE {
            encoded = encoded.chunks(BASE64_LINE).flat_map(|line| [line, b"\n"].concat()).collect();
        }
        self.put("!!binary ");
        self.string(&text.wrapped_as("toYamlPretty", encoded), indent, false);
    }

    fn literal(&mut self, text: &Text, string: &str, indent: usize) {
        self.put(if string.starts_with(|c| c == ' ' || is_break(c)) { "|2" } else { "|" });
        self.put(match string.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        });
        self.new_line(0);
        let mut at = 0;
        for line in string.split_inclusive(is_break) {
            if self.out.len() > LONGEST_OUTPUT {
                return;
            }
            if !line.starts_with(is_break) {
                self.pad(indent);
            }
            self.copy(text, at..at + line.len());
            at += line.len();
            if line.ends_with(is_break) {
                self.column = 0;
            }
        }
    }

    /// Writes a plain or quoted scalar.
    fn flowing(&mut self, text: &Text, string: &str, style: Style, indent: usize, folds: bool) {
        let quote = match style {
            Style::SingleQuoted => "'",
            Style::DoubleQuoted => "\"",
            _ => "",
        };
        // go-yaml looks for a byte order mark at the start whichever character it is asking about.
        let escapes_all = string.starts_with('\u{FEFF}');
        self.put(quote);
        let mut copied = 0;
        for (at, character) in string.char_indices() {
            let after = at + character.len_utf8();
            if self.column == 0 && at > 0 && !is_break(character) {
                self.pad(indent);
            }
            let escape = escape(character, style, escapes_all);
            let may_end_line = folds && self.column > FOLDING_COLUMN && character == ' ';
            if escape.is_none() && !(may_end_line && can_fold_at(string, at, style)) {
                self.column = if is_break(character) { 0 } else { self.column + 1 };
                if self.column == 0 {
                    self.out.push_slice(text, std::mem::replace(&mut copied, after)..after);
                }
                continue;
            }
            self.out.push_slice(text, std::mem::replace(&mut copied, after)..at);
            if let Some(escape) = escape {
                self.out.push_for(&escape, text, at);
                self.column += escape.len();
            } else if self.out.len() <= LONGEST_OUTPUT {
                self.fold(text, at, indent);
            }
        }
        self.out.push_slice(text, copied..text.len());
        self.put(quote);
    }

    /// Writes a line break for the space at `at`. A space after that must not pass for indentation.
    fn fold(&mut self, text: &Text, at: usize, indent: usize) {
        self.out.push_for("\n", text, at);
        self.column = 0;
        self.pad(indent);
        if text.as_bytes().get(at + 1) == Some(&b' ') {
            self.out.push_for("\\", text, at + 1);
            self.column += 1;
        }
    }
}

fn can_fold_at(string: &str, space: usize, style: Style) -> bool {
    let (before, after) = (&string[..space], &string[space + 1..]);
    !(before.is_empty() || before.ends_with(' ') || after.is_empty())
        && (style == Style::DoubleQuoted || !after.starts_with(' '))
}

fn escape(character: char, style: Style, escapes_all: bool) -> Option<String> {
    if style != Style::DoubleQuoted {
        return (style == Style::SingleQuoted && character == '\'').then(|| "''".to_owned());
    }
    let is_special = matches!(character, '"' | '\\') || is_break(character);
    if is_printable(character) && !is_special && !escapes_all {
        return None;
    }
    let letter = ESCAPES.iter().find(|(_, known)| *known == character);
    Some(match (letter, u32::from(character)) {
        (Some(&(letter, _)), _) => format!("\\{}", char::from(letter)),
        (None, code @ ..=0xFF) => format!("\\x{code:02X}"),
        (None, code @ ..=0xFFFF) => format!("\\u{code:04X}"),
        (None, code) => format!("\\U{code:08X}"),
    })
}
