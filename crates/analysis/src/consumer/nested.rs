//! Configs inside configs: JSON in INI, a URL in YAML, a file that a script writes.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::discover::{Candidate, Search};
use super::{Basis, ConfigId, Consumer, Slot, decide, sniff};
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Origin, Text};

/// How many configs may lie inside one another. Real charts reach five.
const DEEPEST: usize = 8;

/// A quick test that spares most scalars the real one.
pub fn may_hold_config(text: &Text) -> bool {
    let bytes = text.as_bytes();
    let has_scheme = || memchr::memchr_iter(b':', bytes).any(|at| bytes[at..].starts_with(b"://"));
    memchr::memchr3(b'\n', b'{', b'[', bytes).is_some() || bytes.starts_with(b"<") || has_scheme()
}

impl Search<'_> {
    pub(super) fn in_config(&mut self, id: ConfigId) {
        let config = &self.configs[id];
        let depth = std::iter::successors(config.parent, |&at| self.configs[at].parent).count();
        let is_closed = config.reading.error.is_some() || config.is_read_as(&dialects::URL);
        if depth >= DEEPEST || is_closed || self.was_childless(id) {
            return;
        }
        let (name, documents) = (config.name.clone(), config.reading.documents.clone());
        let Some(dialect) = config.dialect() else {
            let (holder, text) = (Node::null(0..config.text.len()), config.text.clone());
            return self.in_url(id, &holder, &text, &name);
        };
        // Nothing can be said of a scalar that holds no value, unless it is a file of its own.
        let is_worth_it = |text: &Text| {
            (text.origins().any(Origin::carries_value) || text.as_bytes().contains(&b'\n'))
                && may_hold_config(text)
        };
        // YAML's aliases repeat a scalar, which would multiply at each level of nesting.
        let mut searched = FxHashSet::default();
        let mut visit = |key: Option<&Node>, node: &Node| {
            if *dialect == dialects::SHELL {
                self.in_statement(id, node, &name);
            }
            let is_word =
                dialect.shape == Shape::Statements && node.text().as_bytes().contains(&b'\n');
            if !is_worth_it(node.text()) || is_word || !searched.insert(node.range()) {
                return;
            }
            let key = key.and_then(Node::as_str).map(|key| format!("{key} in {name}"));
            self.in_scalar(id, node, node.text(), key.as_deref().unwrap_or(&name));
        };
        documents.iter().for_each(|document| document.walk(&mut visit));
    }

    /// A script for another shell, or a here-document that becomes a file.
    fn in_statement(&mut self, parent: ConfigId, statement: &Node, name: &str) {
        let words: Vec<_> =
            statement.items().iter().filter(|word| word.as_scalar().is_some()).collect();
        let (holder, name, consumer) = if let Some(at) = script_position(&words) {
            (words[at], name.to_owned(), Some(Consumer::new(&dialects::SHELL, Basis::Content)))
        } else if words.first().is_some_and(|word| word.text() == "cat" || word.text() == "tee")
            && let Some(body) =
                words.iter().find(|w| w.as_scalar().is_some_and(|s| s.style == Style::Literal))
        {
            let path = words
                .iter()
                .filter(|w| !w.is(body))
                .filter_map(|w| w.as_str())
                .rfind(|w| w.contains('.'));
            let file = path.and_then(|path| path.rsplit('/').next()).unwrap_or("a here-document");
            let consumer = match self.choices.for_key(file).filter(|_| path.is_some()) {
                Some(verdict) => verdict.into_consumer(),
                // The shell fills it in first, and it may be only a part of the file.
                None => decide::consumer_of(file, &body.text().to_str(), &[])
                    .map(|consumer| Consumer { basis: Basis::Content, ..consumer }),
            };
            (*body, format!("{file} in {name}"), consumer)
        } else {
            return;
        };
        self.add_nested(parent, holder, &name, holder.text().clone(), consumer);
    }

    fn add_nested(
        &mut self,
        parent: ConfigId,
        holder: &Node,
        name: &str,
        text: Text,
        consumer: Option<Consumer>,
    ) {
        let name = name.to_owned();
        self.add_unless_chosen(Candidate {
            parent,
            holder,
            name,
            slot: Slot::Nested,
            text,
            consumer,
        });
    }

    /// A string that nothing says is a config, but that may look like one.
    pub(super) fn in_scalar(&mut self, parent: ConfigId, holder: &Node, text: &Text, name: &str) {
        let Some(whole) = text.as_str().filter(|_| may_hold_config(text)) else { return };
        let start = after_flag(whole);
        match sniff::as_data(&whole[start..]) {
            Some(dialect) => {
                let consumer = Some(Consumer::new(dialect, Basis::Content));
                let text = text.slice(start..text.len());
                self.add_nested(parent, holder, name, text, consumer);
            }
            None => self.in_url(parent, holder, text, name),
        }
    }

    pub(super) fn in_url(&mut self, parent: ConfigId, holder: &Node, text: &Text, name: &str) {
        let Some(range) = url_in(text) else { return };
        let text = text.slice(range);
        // A fixed address is no config; one that a template assembles, or that holds a login, is.
        if text.as_bytes().contains(&b'@') || text.placements().any(|value| value.range().start > 0)
        {
            let consumer = Some(Consumer::new(&dialects::URL, Basis::Content));
            self.add_nested(parent, holder, name, text, consumer);
        }
    }
}

/// Where the value starts in `--flag=value` or `NAME=value`.
fn after_flag(text: &str) -> usize {
    let is_name =
        |name: &str| name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b));
    text.split_once('=').filter(|(name, _)| is_name(name)).map_or(0, |(name, _)| name.len() + 1)
}

/// The URL that makes up a string, or a flag's value.
fn url_in(text: &Text) -> Option<Range<usize>> {
    let whole = text.as_str()?.trim_end();
    let start = after_flag(whole);
    let (scheme, rest) = whole[start..].split_once("://")?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-.:".contains(&b));
    // White space or a second scheme in template text makes it a list or a sentence.
    let from_value = |at: usize| {
        text.origin_at(whole.len() - rest.len() + at).is_some_and(|o| o.carries_value())
    };
    let mut breaks = rest.match_indices([' ', '\n']).chain(rest.match_indices("://"));
    // Go's MySQL driver has its own syntax, with nothing escaped: `user:password@tcp(host)/db`.
    let is_go_dsn = rest.contains("@tcp(") || rest.contains("@unix(");
    (is_scheme && !is_go_dsn && !rest.contains('\n') && breaks.all(|(at, _)| from_value(at)))
        .then_some(start..whole.len())
}

/// Which word is the script, in `sh -c SCRIPT`, `tini -- bash -euo pipefail -c SCRIPT` and the like.
pub(super) fn script_position(words: &[&Node]) -> Option<usize> {
    let word = |at: usize| words.get(at).and_then(|word| word.as_str());
    let mut at = (0..words.len()).find(|&at| word(at).is_some_and(sniff::is_shell))? + 1;
    let mut takes_script = false;
    while let Some(flags) =
        word(at).filter(|word| word.starts_with(['-', '+']) && !word.contains(' '))
    {
        let short = !flags.starts_with("--");
        takes_script |= short && flags.contains('c');
        at += 1 + usize::from(short && flags.ends_with(['o', 'O']));
    }
    (takes_script && at < words.len()).then_some(at)
}
