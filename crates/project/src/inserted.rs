//! Values that a deployment tool puts into YAML text before it parses that, as Helm does.

use crate::problem::{Problem, ProblemKind};
use helmloupe_analysis::{Arrival, Fate, damage_in_yaml};
use helmloupe_text::data::{Content, Entry, Node, Style, stamp};
use helmloupe_text::{Event, Layer, Site, Text, ValuePath};

/// No parser changes a word, and the tools' users mean `"80"` to become a number. Flux's manual has
/// them put quotes back with a variable that is one.
fn is_safe(value: &Text) -> bool {
    value.has_stand_in()
        || matches!(value.as_bytes(), b"\"" | b"'")
        || value.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
}

/// A located tree, in which the strings that a parser could spoil are values, and so are followed.
pub fn followed(tree: &Node, path: &ValuePath) -> Node {
    match tree.content() {
        Content::Scalar(scalar) if is_safe(&scalar.text) => tree.clone(),
        Content::Scalar(_) => stamp(tree, &Text::EMPTY, path, Layer::User),
        Content::List(items) => {
            let items = items.iter().enumerate().map(|(at, it)| followed(it, &path.index(at)));
            tree.with_content(Content::List(items.collect()))
        }
        Content::Map(entries) => {
            let entry =
                |it: &Entry| it.with_value(followed(&it.value, &path.key(&it.name().to_str())));
            tree.with_content(Content::Map(entries.iter().map(entry).collect()))
        }
    }
}

/// The value of a variable in place of `written`, which names it.
pub fn variable(name: &str, value: &Text, written: &Text) -> Text {
    if is_safe(value) {
        return value.clone();
    }
    let node = Node::string(value.clone(), Style::Plain, 0..0);
    let site = Site { source: written.clone(), range: 0..written.len().try_into().unwrap_or(0) };
    let event = Event::Written { site, via: None };
    let value = followed(&node, &ValuePath::default().key(name));
    value.text().map_origins(|origin| Some(origin?.then(event.clone())))
}

/// For each value in `text` that `reader` does not get whole. No message quotes a value, as a
/// release that is not rendered cannot tell which are secret.
pub fn spoilt(text: &Text, reader: &str, help: &str) -> Vec<Problem> {
    let problem = |Arrival { origin, range, read, fate, .. }: Arrival| {
        let value = origin.value()?;
        // Flux drops the line breaks of a variable, so people write them as `\n`.
        let lines = value.typed.to_str().replace("\\n", "\n");
        if read == *lines && (!value.password_like || lines.starts_with("-----BEGIN")) {
            return None;
        }
        let name = &value.path;
        let (kind, message) = match fate {
            Fate::CutByComment(_) => {
                (ProblemKind::CutShort, format!("{reader} reads `{name}` only up to its `#`"))
            }
            _ if read.is_empty() => {
                (ProblemKind::Changed, format!("{reader} reads nothing of `{name}`"))
            }
            _ => (ProblemKind::Changed, format!("{reader} reads `{name}` as a different value")),
        };
        let problem = Problem::new(kind, message, text.written_at(range)).with_help(help);
        Some(Problem { set_at: value.span.clone(), ..problem })
    };
    damage_in_yaml(text).into_iter().filter_map(problem).collect()
}

/// The same for what a Go template has printed.
pub fn spoilt_by_template(text: &Text, reader: &str) -> Vec<Problem> {
    spoilt(text, reader, "pass it through `quote`, with no quotes around the action")
}
