//! Setting one value in the text of a values file, leaving every other byte as it is.

use std::ops::Range;
use std::sync::Arc;

use super::buffer::text_of;
use helmloupe_editing::YamlLine;
use helmloupe_formats::{json, yaml};
use helmloupe_text::data::{Content, Entry, Node, Style, Type};
use helmloupe_text::{Segment, SourceFile, Text, ValuePath};

const INDENT: usize = 2;

/// What typed text means as YAML, unless it must stay a string or is no YAML.
pub fn typed_value(typed: &str, stays_string: bool) -> Node {
    let reading = yaml::read_kubernetes(&Text::plain(typed));
    let is_whole = |node: &&Node| node.range() == (0..typed.len()) && !typed.is_empty();
    let is_inline = |node: &&Node| node.as_scalar().is_some() || typed.starts_with(['[', '{']);
    let parsed = reading.root().filter(is_whole).filter(is_inline);
    let parsed = parsed.filter(|_| !stays_string && reading.error.is_none());
    parsed.cloned().unwrap_or_else(|| Node::string(typed.into(), Style::Plain, 0..0))
}

/// The values that a version of a file gives the release, stamped.
pub type TreeOf<'a> = &'a dyn Fn(&Arc<SourceFile>) -> Option<Node>;

/// The file's text with `path` set to `value`, or `None` if there is no safe way. Helm replaces
/// lists as a whole, so one that the file does not have is first copied from the `merged` values.
pub fn assign(
    file: &Arc<SourceFile>,
    path: &ValuePath,
    value: &Node,
    merged: &Node,
    tree_of: TreeOf<'_>,
) -> Option<String> {
    let is_item = |path: &&ValuePath| matches!(path.last(), Some(Segment::Index(_)));
    let list = path.ancestors().filter(is_item).last().and_then(ValuePath::parent);
    match list.filter(|list| tree_of(file).is_some_and(|tree| tree.at_path(list).is_none())) {
        Some(list) => set(
            &file.edited(set(file, list, merged.at_path(list)?, tree_of)?),
            path,
            value,
            tree_of,
        ),
        None => set(file, path, value, tree_of),
    }
}

fn set(
    file: &Arc<SourceFile>,
    path: &ValuePath,
    value: &Node,
    tree_of: TreeOf<'_>,
) -> Option<String> {
    let tree = tree_of(file)?;
    let mut text = text_of(file).into_owned();
    let segments = path.segments();
    let place = Place::of(file, &tree, &segments)?;
    let replacements = match is_json(&text) {
        true => vec![place.in_json(value)?],
        false => place.replacements(value)?,
    };
    for (range, new) in replacements {
        text.replace_range(range, &new);
    }
    let holds_it = tree_of(&file.edited(text.as_str()))?.at_path(path)?.means_the_same(value);
    holds_it.then_some(text)
}

/// `{}` alone is how an empty YAML file is written.
fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde_json::Map<_, _>>(text).is_ok_and(|map| !map.is_empty())
}

/// The deepest node on the way to a path that the file spells out.
struct Place<'a> {
    file: &'a SourceFile,
    node: &'a Node,
    /// Its key, unless it is the root or an item.
    key: Option<&'a Node>,
    missing: &'a [&'a Segment],
}

/// Last in the file first, so that each leaves the next one's range alone.
type Replacements = Vec<(Range<usize>, String)>;

impl<'a> Place<'a> {
    fn of(file: &'a SourceFile, root: &'a Node, segments: &'a [&'a Segment]) -> Option<Self> {
        let mut place = Self { file, node: root, key: None, missing: segments };
        while let [segment, missing @ ..] = place.missing {
            // A change inside an alias would be a change to its anchor.
            (!place.is_alias()).then_some(())?;
            let (key, node) = match segment {
                Segment::Index(index) => (None, place.node.items().get(*index)?),
                Segment::Key(name) => match place.node.entry(name) {
                    Some(entry) if !entry.merged => (Some(&entry.key), &entry.value),
                    Some(_) if !missing.is_empty() => return None,
                    _ => break,
                },
            };
            place = Self { file, node, key, missing };
        }
        Some(place)
    }

    fn is_alias(&self) -> bool {
        self.key.is_some_and(|key| self.node.range().start < key.range().end)
    }

    fn line_of(&self, node: &Node) -> usize {
        self.file.position(node.range().start).line
    }

    fn column_of(&self, node: &Node) -> usize {
        self.file.position(node.range().start).column - 1
    }

    /// `value` inside the maps that the file lacks.
    fn added(&self, value: &Node) -> Option<Node> {
        let mut added = value.clone();
        for segment in self.missing.iter().rev() {
            let Segment::Key(name) = segment else { return None };
            added = Node::map(vec![Entry::new(typed_value(name, true), added)], 0..0);
        }
        Some(added)
    }

    fn in_json(&self, value: &Node) -> Option<(Range<usize>, String)> {
        let added = json::emit(&self.added(value)?, json::Layout::RAW).ok()?;
        let (added, start) = (added.to_str(), self.node.range().start);
        Some(match self.missing.is_empty() || self.node.entries().is_empty() {
            true => (self.spelt(), added.into()),
            false => (start + 1..start + 1, format!("{},", &added[1..added.len() - 1])),
        })
    }

    fn replacements(&self, value: &Node) -> Option<Replacements> {
        let added = self.added(value)?;
        let (bytes, start) = (self.file.bytes(), self.node.range().start);
        let own = self.node.entries().iter().filter(|entry| !entry.merged);
        let last_key = own.map(|entry| &entry.key).max_by_key(|key| key.range().start);
        Some(match (last_key, self.key) {
            _ if self.missing.is_empty() && !is_block(value) => vec![self.in_place(value)],
            (Some(_), _) if bytes.get(start) == Some(&b'{') => {
                let entry = inline(&added, Style::Plain);
                vec![(start + 1..start + 1, format!("{}, ", &entry[1..entry.len() - 1]))]
            }
            (Some(last), _) => {
                vec![self.after(self.last_line_of(last), &added, self.column_of(last))]
            }
            (None, Some(_)) if !self.node.entries().is_empty() => {
                vec![self.after(self.line_of(self.node), &added, self.column_of(self.node))]
            }
            (None, Some(key)) => {
                let old = self.spelt();
                let below = self.after(self.line_of(key), &added, self.column_of(key) + INDENT);
                vec![below, (bytes[..old.start].trim_ascii_end().len()..old.end, String::new())]
            }
            (None, None) => {
                let below = self.after(self.file.position(bytes.len()).line, &added, 0);
                let braces = memchr::memmem::find(bytes, b"{}").filter(|at| {
                    YamlLine::of(self.file, self.file.position(*at).line).value == (*at..at + 2)
                });
                [below].into_iter().chain(braces.map(|at| (at..at + 2, String::new()))).collect()
            }
        })
    }

    /// The bytes that spell the node at this place.
    fn spelt(&self) -> Range<usize> {
        match self.key.filter(|_| self.is_alias()) {
            Some(key) => YamlLine::of(self.file, self.line_of(key)).value,
            None => {
                let range = self.node.range();
                range.start..range.start + self.file.bytes()[range].trim_ascii_end().len()
            }
        }
    }

    fn in_place(&self, value: &Node) -> (Range<usize>, String) {
        let (old, style) = (self.spelt(), self.node.as_scalar().map(|scalar| scalar.style));
        let space = if old.is_empty() { " " } else { "" };
        (old, format!("{space}{}", inline(value, style.unwrap_or(Style::Plain))))
    }

    /// The last line of the entry with this key, without the comments that follow it.
    fn last_line_of(&self, key: &Node) -> usize {
        let (first, column) = (self.line_of(key), self.column_of(key));
        let last = self.file.position(self.file.bytes().len()).line;
        let below = (first + 1..=last).map(|number| (number, YamlLine::of(self.file, number)));
        let below = below.filter(|(_, line)| {
            !line.is_blank() || (line.comment.is_some() && line.indent() > column)
        });
        let inside = below.take_while(|(_, it)| it.indent() + usize::from(it.is_item()) > column);
        inside.last().map_or(first, |(number, _)| number)
    }

    fn after(&self, line: usize, added: &Node, indent: usize) -> (Range<usize>, String) {
        let at = self.file.line_range(line + 1).start;
        let starts_line = matches!(self.file.bytes()[..at].last(), None | Some(b'\n'));
        (at..at, format!("{}{}", if starts_line { "" } else { "\n" }, block(added, indent)))
    }
}

fn is_block(node: &Node) -> bool {
    !node.entries().is_empty() || !node.items().is_empty()
}

/// A map or a list on lines of its own.
fn block(node: &Node, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let entry =
        |Entry { key, value, .. }: &Entry| match (inline(key, Style::Plain), is_block(value)) {
            (key, true) => format!("{margin}{key}:\n{}", block(value, indent + INDENT)),
            (key, false) => format!("{margin}{key}: {}", ending_line(value, indent + INDENT)),
        };
    let item = |item: &Node| match is_block(item) {
        true => format!("{margin}- {}", block(item, indent + INDENT).trim_start()),
        false => format!("{margin}- {}", ending_line(item, indent + INDENT)),
    };
    node.entries().iter().map(entry).chain(node.items().iter().map(item)).collect()
}

/// What follows a key or a dash. A text keeps its lines, where a plain `|` can hold them.
fn ending_line(node: &Node, indent: usize) -> String {
    let text = node.text().to_str();
    let is_plain = !text.starts_with([' ', '\n', '\t'])
        && !text.ends_with("\n\n")
        && !text.contains(|it: char| it.is_control() && !"\n\t".contains(it));
    if !text.contains('\n') || !is_plain {
        return inline(node, Style::Plain) + "\n";
    }
    let lines = text
        .lines()
        .map(|line| format!("{:1$}{line}\n", "", indent * usize::from(!line.is_empty())));
    format!("|{}\n{}", if text.ends_with('\n') { "" } else { "-" }, String::from_iter(lines))
}

/// A node on one line. A string keeps the quotes of the one that it replaces, where they will do.
pub fn inline(node: &Node, style: Style) -> String {
    let part = |node: &Node| inline(node, Style::Plain);
    match node.content() {
        Content::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(part)).join(", ")),
        Content::Map(entries) => {
            let entries =
                entries.iter().map(|it| format!("{}: {}", part(&it.key), part(&it.value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        Content::Scalar(scalar) => match scalar.kind {
            Type::Null => "null".into(),
            Type::String => string(&scalar.text.to_str(), style),
            _ => scalar.text.to_str().into(),
        },
    }
}

fn string(text: &str, style: Style) -> String {
    let is_word = text.chars().all(|it| it.is_alphanumeric() || "-_./:@= ".contains(it));
    let reads_back = || {
        let reading = yaml::read_kubernetes(&Text::plain(format!("[{text}]")));
        let item = reading.root().and_then(|list| list.items().first());
        let is_same = |it: &Node| it.kind() == Some(Type::String) && it.text() == text;
        reading.error.is_none() && item.is_some_and(is_same)
    };
    match style {
        Style::SingleQuoted if !text.contains(char::is_control) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        Style::Plain if is_word && reads_back() => text.into(),
        Style::Plain
            if text.contains(['"', '\\'])
                && !text.contains(|it: char| it == '\'' || it.is_control()) =>
        {
            format!("'{text}'")
        }
        _ => serde_json::Value::from(text).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{assign, typed_value};
    use helmloupe_helm::chart::{Helm, UserValues};
    use helmloupe_text::{Segment, SourceFile};

    fn assigned(text: &str, path: &str, typed: &str, stays_string: bool) -> Option<String> {
        let segment =
            |it: &str| it.parse().map_or_else(|_| Segment::Key(it.into()), Segment::Index);
        let tree_of = |file: &Arc<SourceFile>| {
            let values = UserValues::default().with_file(Arc::clone(file)).ok()?;
            Some(values.layers().first()?.tree(Helm::default()).clone())
        };
        let merged = tree_of(&SourceFile::new("values", "env: [{name: A, value: b}]")).unwrap();
        let (path, value) =
            (path.split('.').map(segment).collect(), typed_value(typed, stays_string));
        assign(&SourceFile::new("f", text), &path, &value, &merged, &tree_of)
    }

    #[test]
    fn only_the_value_changes() {
        for (before, path, after) in [
            ("a: 1 # why\nb: 2\n", "a", "a: 7 # why\nb: 2\n"),
            ("a:\nb: 2\n", "a", "a: 7\nb: 2\n"),
            ("a: |\n  x\n\nb: 2\n", "a", "a: 7\n\nb: 2\n"),
            ("", "a.b", "a:\n  b: 7\n"),
            ("{}\n", "a", "\na: 7\n"),
            ("# only this", "a", "# only this\na: 7\n"),
            (
                "a:\n    x:\n    - 1\n\n# b\nb: 2",
                "a.y",
                "a:\n    x:\n    - 1\n    \"y\": 7\n\n# b\nb: 2",
            ),
            ("a: {} # none\n", "a.b.c", "a: # none\n  b:\n    c: 7\n"),
            ("a: {x: 1}\n", "a.b.c", "a: {b: {c: 7}, x: 1}\n"),
            ("a: &x 1\nb: *x\n", "b", "a: &x 1\nb: 7\n"),
            ("a: &x {k: 1}\nb:\n  <<: *x\n", "b.k", "a: &x {k: 1}\nb:\n  <<: *x\n  k: 7\n"),
            ("", "env.0.value", "env:\n  - name: A\n    value: 7\n"),
        ] {
            assert_eq!(assigned(before, path, "7", false).as_deref(), Some(after), "{before}");
        }
    }

    #[test]
    fn a_string_is_quoted_where_yaml_needs_it_or_it_was_before() {
        for (before, typed, after) in [
            ("a: x", "host:25", "a: host:25"),
            ("a: x", "*x #y", "a: \"*x #y\""),
            ("a: x", "team = \"db\"", "a: 'team = \"db\"'"),
            ("a: x", "0123", "a: \"0123\""),
            ("a: x", "", "a: \"\""),
            ("", "one\n\n two\n", "a: |\n  one\n\n   two\n"),
            ("a: 'x'", "it's", "a: 'it''s'"),
        ] {
            assert_eq!(assigned(before, "a", typed, true).as_deref(), Some(after));
        }
    }

    #[test]
    fn json_stays_json() {
        for (before, path, typed, after) in [
            (r#"{"a": 1}"#, "a", "word", r#"{"a": "word"}"#),
            (r#"{"a": 1}"#, "b.c", "yes", r#"{"b":{"c":true},"a": 1}"#),
            (r#"{"a": {}}"#, "a.b", "[x]", r#"{"a": {"b":["x"]}}"#),
            (r#"{"a": null}"#, "a.b", "7", r#"{"a": {"b":7}}"#),
        ] {
            assert_eq!(assigned(before, path, typed, false).as_deref(), Some(after));
        }
    }

    #[test]
    fn what_cannot_be_done_safely_is_not_done() {
        assert_eq!(assigned("a: &x {k: 1}\nb: *x\n", "b.k", "7", false), None);
        assert_eq!(assigned("a: [", "a", "7", false), None);
    }
}
