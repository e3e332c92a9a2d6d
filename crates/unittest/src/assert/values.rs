//! The assertions about one value.

use super::compare::{Typing, is_empty};
use super::{Miss, Trial};
use crate::render::Document;
use crate::snapshot::{self, Comparison};
use crate::suite::{Check, ValueCheck};
use helmloupe_formats::yaml;
use helmloupe_report::counted;
use helmloupe_template::pattern::Pattern;
use helmloupe_text::data::{Content, Node, Style, Type};
use helmloupe_text::{Text, TextBuilder};

/// What an assertion finds, before its negation is applied.
struct Found {
    is_so: bool,
    /// What is so, as the words after the value's name.
    words: String,
    change: Option<[Node; 2]>,
    wanted: Option<String>,
}

/// An error fails a negated assertion too.
type Finding = Result<Found, String>;

impl Found {
    fn new(is_so: bool, if_so: &str, if_not: &str) -> Self {
        Self { is_so, words: if is_so { if_so } else { if_not }.into(), change: None, wanted: None }
    }

    fn expecting(self, expected: impl FnOnce() -> Node, actual: &Node) -> Self {
        Self { change: (!self.is_so).then(|| [expected(), actual.clone()]), ..self }
    }
}

impl Trial<'_> {
    /// `subject` is what messages call the value.
    pub(super) fn of_value(
        &self,
        document: &Document,
        node: &Node,
        subject: &str,
        check: &ValueCheck,
    ) -> Option<Miss> {
        let is_raw = matches!(self.assertion.check, Check::Raw(_));
        let uniform = is_raw.then(|| string(uniform(node.text())));
        let miss = match self.examine(uniform.as_ref().unwrap_or(node), check, document.typing()) {
            Ok(found) if found.is_so != self.assertion.is_negated => return None,
            Ok(Found { words, change, wanted, .. }) => {
                Miss { change, wanted, ..Miss::new(format!("{subject} {words}")) }
            }
            Err(words) => Miss::new(format!("{subject} {words}")),
        };
        Some(miss.at(document, node))
    }

    fn examine(&self, node: &Node, check: &ValueCheck, typing: Typing) -> Finding {
        let is_string = node.kind() == Some(Type::String);
        let rank = |value: &Node| {
            typing.rank(value, node).ok_or_else(|| {
                let [own, other] = [typing.type_name(node), Typing::Config.type_name(value)];
                format!("is of type `{own}`, and cannot be ordered with a `{other}`")
            })
        };
        Ok(match check {
            ValueCheck::Exists => Found::new(true, "exists", ""),
            ValueCheck::Empty => Found::new(is_empty(node), "is empty", "is not empty"),
            ValueCheck::Equal { value, is_base64 } => {
                let text = is_string.then(|| decoded(node.text(), *is_base64)).transpose()?;
                let changed = text.map(|it| uniform(&it)).filter(|it| it != node.text());
                let actual = changed.map_or_else(|| node.clone(), string);
                let found =
                    Found::new(typing.same(value, &actual), "has that value", "has another value");
                found.expecting(|| value.clone(), &actual)
            }
            ValueCheck::Bound { value, beyond } => {
                let order = rank(value)?;
                let words = ["is less", "is equal", "is greater"][(order as i8 + 1) as usize];
                let wanted = Some(value.text().to_str().into());
                Found { wanted, ..Found::new(order != beyond.reverse(), words, words) }
            }
            ValueCheck::Comparable(value) => {
                self.doubt_bound(rank(value)?);
                Found::new(true, "", "")
            }
            ValueCheck::Matches { pattern, is_base64 } => {
                let compiled = compiled(pattern)?;
                is_string.then_some(()).ok_or("is not a string")?;
                self.doubt_pattern(&compiled);
                let is_so = compiled.is_match(&decoded(node.text(), *is_base64)?);
                Found {
                    wanted: Some(pattern.clone()),
                    ..Found::new(is_so, "matches", "does not match")
                }
            }
            ValueCheck::Contains { content, count, any } => {
                contains(node, content, *count, *any, typing)?
            }
            ValueCheck::Subset(content) => {
                (node.is_map() && content.is_map())
                    .then_some(())
                    .ok_or("and `content` must be maps")?;
                self.doubt_subset(content);
                let found = Found::new(
                    typing.is_subset(content, node),
                    "has those entries",
                    "lacks entries",
                );
                let merged = || Content::Map([node.entries(), content.entries()].concat());
                found.expecting(|| node.with_content(merged()), node)
            }
            ValueCheck::Length(count) => {
                let has = format!("has {}", counted(node.items().len(), "item"));
                Found::new(
                    node.items().len() as i64 == *count,
                    &has,
                    &format!("{has}, not {count}"),
                )
            }
            ValueCheck::Type(name) => {
                let is = format!("is of type `{}`", typing.type_name(node));
                Found::new(typing.type_name(node) == name, &is, &format!("{is}, not `{name}`"))
            }
            ValueCheck::Snapshot { wanted, unwanted } => self.snapshot(node, wanted, unwanted)?,
        })
    }

    /// With a pattern, a snapshot is still stored, but only the pattern counts.
    fn snapshot(&self, node: &Node, wanted: &Option<String>, unwanted: &Option<String>) -> Finding {
        let text = snapshot::text_of(node);
        if wanted.is_some() || unwanted.is_some() {
            self.snapshots.store(&text);
            for (pattern, must_match) in [(wanted, true), (unwanted, false)] {
                let Some(pattern) = pattern else { continue };
                if compiled(pattern)?.is_match(&text) != must_match {
                    let words = if must_match { "does not match" } else { "matches" };
                    return Ok(Found {
                        wanted: Some(pattern.clone()),
                        ..Found::new(false, "", words)
                    });
                }
            }
            return Ok(Found::new(true, "fits the patterns", ""));
        }
        match self.snapshots.compare(&text) {
            Comparison::Same => Ok(Found::new(true, "matches its snapshot", "")),
            Comparison::Missing => {
                Err("has no snapshot, and with CI set none is written; `-u` writes it".into())
            }
            Comparison::Differs(stored) => {
                let found = Found::new(false, "", "differs from its snapshot; `-u` accepts that");
                let parsed = || yaml::read_v3(&stored.into()).root().cloned();
                Ok(found.expecting(|| parsed().unwrap_or_else(|| string(stored.into())), node))
            }
        }
    }
}

fn contains(list: &Node, content: &Node, count: Option<i64>, any: bool, typing: Typing) -> Finding {
    list.is_list().then_some(()).ok_or("is not a list")?;
    let fits = |item: &&Node| match any && item.is_map() && content.is_map() {
        true => typing.is_subset(content, item),
        false => typing.same(content, item),
    };
    let times = list.items().iter().filter(fits).count();
    let has = format!("has that item {}", counted(times, "time"));
    Ok(match count {
        _ if times == 0 => {
            let longer = || Content::List([list.items(), std::slice::from_ref(content)].concat());
            Found::new(false, "", "lacks an item").expecting(|| list.with_content(longer()), list)
        }
        Some(count) => Found::new(times as i64 == count, &has, &format!("{has}, not {count}")),
        None => Found::new(true, &has, ""),
    })
}

fn compiled(pattern: &str) -> Result<std::sync::Arc<Pattern>, String> {
    Pattern::compile(pattern.as_bytes()).map_err(|error| {
        // The error ends with the pattern, which may spell a secret.
        let error = error.to_string();
        format!("cannot be matched: {}", error.split_once(": `").map_or(&*error, |it| it.0))
    })
}

fn string(text: Text) -> Node {
    Node::string(text, Style::DoubleQuoted, 0..0)
}

fn decoded(text: &Text, is_base64: bool) -> Result<Text, String> {
    if !is_base64 {
        return Ok(text.clone());
    }
    let digits = Vec::from_iter(text.as_bytes().iter().copied().filter(|it| !b"\r\n".contains(it)));
    let bytes =
        data_encoding::BASE64_MIME_PERMISSIVE.decode(&digits).map_err(|_| "is not base64")?;
    Ok(text.unwrapped_as("b64dec", bytes))
}

/// Without the spaces that end a line, and without line breaks at the start.
fn uniform(text: &Text) -> Text {
    let (mut kept, mut start) = (TextBuilder::new(), 0);
    for line in text.as_bytes().split_inclusive(|byte| *byte == b'\n') {
        let body = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
        let spaces = body.map_or(0, |it| it.iter().rev().take_while(|byte| **byte == b' ').count());
        let end = start + line.len();
        match body.map(|body| body.len() - spaces) {
            Some(0) if kept.is_empty() && (spaces > 0 || line == b"\n") => {}
            Some(length) if spaces > 0 => {
                kept.push_slice(text, start..start + length);
                kept.push_slice(text, end - 1..end);
            }
            _ => kept.push_slice(text, start..end),
        }
        start = end;
    }
    kept.finish()
}
