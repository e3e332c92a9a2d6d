//! What is secret, and the one place where it is masked.
//!
//! A value is secret if its path is password-like, or if the user set it and it reaches only
//! Secrets. Bytes are masked by their origin, wherever they land.

mod lines;
mod words;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::lines::is_reference;
use super::Analysis;
use crate::consumer::{Config, Slot};
use helmloupe_formats::Reading;
use helmloupe_text::data::{Node, is_password_like};
use helmloupe_text::{
    Event, Layer, Origin, Role, SourceFile, Span, Text, ValueOrigin, ValuePath, joined,
};

/// What stands in for a secret of any length.
pub const MASK: &str = "********";

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    is_off: bool,
    /// Secret although they are not password-like.
    paths: FxHashSet<ValuePath>,
    /// Where secrets are spelt in values files and plain manifests, by file name.
    spelt: FxHashMap<String, Vec<Range<usize>>>,
    words: words::Words,
    by_look: lines::InFiles,
}

impl Secrets {
    /// Masks nothing, for `--show-secrets`.
    pub fn shown() -> Self {
        Self { is_off: true, ..Self::default() }
    }

    pub(super) fn of(analysis: &Analysis) -> Self {
        let mut secrets = Self { paths: only_in_secrets(analysis), ..Self::default() };
        let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
        let trees = layers.map(|layer| layer.tree(analysis.input.options.helm));
        for tree in trees.chain(analysis.rendered.as_ref().map(|rendered| &rendered.values)) {
            tree.walk(&mut |_, node| {
                let value = node.origin().and_then(Origin::value);
                let may_be_secret = value.filter(|it| it.password_like || it.layer == Layer::User);
                may_be_secret.into_iter().for_each(|value| secrets.note_value(value));
            });
        }
        analysis.input.options.cluster.iter().for_each(|object| secrets.note_stored(object));
        if analysis.rendered.is_none() {
            analysis.resources.iter().for_each(|resource| secrets.note_stored(&resource.node));
            analysis.configs.iter().for_each(|config| secrets.note_literals(analysis, config));
        }
        secrets
    }

    /// The password-like settings of a config that is a file of its own.
    pub fn of_config(file: &SourceFile, reading: &Reading) -> Self {
        let mut secrets = Self::default();
        let mut spelt = lines::password_settings(file.bytes());
        for node in reading.credentials().filter(|node| !is_reference(node.text().as_bytes())) {
            spelt.push(node.range());
            secrets.words.add_if_distinct(&node.text().to_str());
        }
        secrets.spelt.insert(file.name().to_owned(), joined(spelt));
        secrets
    }

    /// Masks what `other` masks, too.
    pub fn and(mut self, other: &Self) -> Self {
        self.paths.extend(other.paths.iter().cloned());
        self.words.add_all(&other.words);
        for (file, ranges) in &other.spelt {
            self.spelt.entry(file.clone()).or_default().extend(ranges.iter().cloned());
        }
        self
    }

    /// Masks these parts of a file too, for a version of it that could not be analysed.
    pub fn note_spelt(&mut self, file: &SourceFile, ranges: &[Range<usize>]) {
        self.spelt.entry(file.name().to_owned()).or_default().extend_from_slice(ranges);
    }

    fn note_value(&mut self, value: &ValueOrigin) {
        if value.layer == Layer::User && is_misspelt_password(&value.path) {
            self.paths.insert(value.path.clone());
        }
        if !self.is_secret(value) {
            return;
        }
        self.note_span(value.span.clone());
        if value.layer == Layer::User && value.password_like {
            self.words.add_if_distinct(&value.typed.to_str());
        }
    }

    fn note_span(&mut self, span: Option<Span>) {
        if let Some(span) = span {
            self.spelt.entry(span.file.name().to_owned()).or_default().push(span.range());
        }
    }

    /// The data of a Secret as a cluster or a file has it, and kubectl's copy of any object.
    fn note_stored(&mut self, object: &Node) {
        let is_secret = object.get("kind").and_then(Node::as_str) == Some("Secret");
        let data = ["data", "stringData"].into_iter().filter_map(|field| object.get(field));
        let entries = data.filter(|_| is_secret).flat_map(Node::entries).map(|entry| &entry.value);
        let copy = ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];
        for text in entries.chain(object.at(&copy)).map(Node::text) {
            text.runs().iter().for_each(|run| self.note_span(text.spelt_at(run.range())));
        }
    }

    /// Plain manifests have no values, so their secrets are told by where they stand.
    fn note_literals(&mut self, analysis: &Analysis, config: &Config) {
        if let Some(holder) = config.holder.as_ref().filter(|_| config.slot == Slot::Entry)
            && let Some(secret) = analysis.resource_of(config).filter(|r| r.is_core("Secret"))
        {
            self.note_span(secret.text.spelt_at(holder.range()));
        }
        if config.slot == Slot::Manifest
            && config.reading.error.is_some()
            && !secret_data(config).is_empty()
        {
            let entries = lines::data_entries(config.text.as_bytes());
            entries.for_each(|range| self.note_span(config.text.spelt_at(range)));
        }
        for document in &config.reading.documents {
            document.walk(&mut |key, node| {
                let is_named =
                    |name: Option<&Node>| name.and_then(Node::as_str).is_some_and(is_password_like);
                let secret = if is_named(node.get("name")) {
                    node.get("value")
                } else {
                    is_named(key).then_some(node)
                };
                let secret = secret.filter(|node| node.as_scalar().is_some());
                self.note_span(secret.and_then(|node| config.text.spelt_at(node.range())));
            });
        }
    }

    pub fn is_secret(&self, value: &ValueOrigin) -> bool {
        let can_be = matches!(value.role, Role::String | Role::Number) && !value.typed.is_empty();
        !self.is_off && can_be && (value.password_like || self.paths.contains(&value.path))
    }

    /// Whether bytes of this origin hold a secret, plainly, encoded or as a digest.
    pub fn hides(&self, origin: &Origin) -> bool {
        let is_literal_secret =
            |site: &helmloupe_text::Site| !self.hidden_in_runs(&site.source).is_empty();
        match origin.root().events().next() {
            _ if self.is_off => false,
            // Decoded from a plain manifest, which the site then stands for.
            Some(Event::Written { site, .. }) => {
                site.range.len() == site.source.len() && is_literal_secret(site)
            }
            _ => origin.values().into_iter().any(|value| self.is_secret(value)),
        }
    }

    fn hidden_in_runs(&self, text: &Text) -> Vec<Range<usize>> {
        let mut hidden = Vec::new();
        for run in text.runs() {
            let range = run.range();
            if let Some(file) = run.origin.file() {
                let start = run.offset_of(range.start);
                for secret in self.spelt.get(file.name()).into_iter().flatten() {
                    let (from, to) = (secret.start.max(start), secret.end.min(start + range.len()));
                    hidden.extend(
                        (from < to).then(|| range.start + from - start..range.start + to - start),
                    );
                }
            } else if self.hides(&run.origin) {
                // `true` or a length, worked out from a secret, is not the secret.
                let is_trivial = range.len() < 8
                    && matches!(run.origin.root().events().next(), Some(Event::Derived { .. }));
                hidden.extend((!is_trivial).then_some(range));
            }
        }
        hidden
    }

    /// The parts of a message or a value to mask, in order and apart.
    fn hidden_in_message(&self, text: &Text) -> Vec<Range<usize>> {
        let mut hidden = self.hidden_in_runs(text);
        hidden.extend(self.words_in(text.as_bytes()));
        // A file that does not parse has no values, so what is quoted from it is judged by its line.
        for run in text.runs().iter().filter(|_| !self.is_off) {
            let (range, Some(file)) = (run.range(), run.origin.file()) else { continue };
            let start = run.offset_of(range.start);
            let spelt = start..start + range.len();
            if spelt.end <= file.bytes().len() {
                let found = self.by_look.within(file, spelt).into_iter();
                hidden.extend(
                    found.map(|it| range.start + it.start - start..range.start + it.end - start),
                );
            }
        }
        joined(hidden)
    }

    /// The parts of a manifest or a config to mask, in order and apart.
    pub fn hidden_in(&self, text: &Text) -> Vec<Range<usize>> {
        let mut hidden = self.hidden_in_runs(text);
        hidden
            .extend(self.words_in(text.as_bytes()).chain(self.password_settings(text.as_bytes())));
        joined(hidden)
    }

    /// The parts of a template or a values file to mask, in order and apart.
    pub fn hidden_in_file(&self, file: &SourceFile) -> Vec<Range<usize>> {
        let spelt = self.spelt.get(file.name()).into_iter().flatten();
        let mut hidden: Vec<_> =
            spelt.filter(|range| range.end <= file.bytes().len()).cloned().collect();
        hidden.extend(self.words_in(file.bytes()).chain(self.password_settings(file.bytes())));
        joined(hidden)
    }

    /// A message or a value, fit to show.
    pub fn show(&self, text: &Text) -> String {
        masked(text.as_bytes(), &self.hidden_in_message(text))
    }

    /// A message about a place. A parser may quote part of what stands there, without its origin.
    pub fn show_about(&self, text: &Text, place: &Span) -> String {
        let mut hidden = self.hidden_in_message(text);
        let (bytes, at) = (text.as_bytes(), place.range());
        let in_file = self.hidden_in_file(&place.file);
        let there = in_file.into_iter().filter(|it| it.start <= at.end && at.start <= it.end);
        for secret in there.map(|range| &place.file.bytes()[range]) {
            for quote in [b'"', b'\''] {
                let marks: Vec<_> = memchr::memchr_iter(quote, bytes).collect();
                let quoted = marks.windows(2).map(|pair| pair[0] + 1..pair[1]);
                // One mark, as in `expected ':'`, explains the fault and gives nothing away.
                let is_part = |range: &Range<usize>| {
                    range.len() > 1 && memchr::memmem::find(secret, &bytes[range.clone()]).is_some()
                };
                hidden.extend(quoted.filter(is_part));
            }
        }
        masked(bytes, &joined(hidden))
    }

    /// A manifest or a config, fit to show.
    pub fn show_config(&self, text: &Text) -> String {
        masked(text.as_bytes(), &self.hidden_in(text))
    }

    fn words_in(&self, bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
        self.words.places_in(bytes).into_iter()
    }

    fn password_settings(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        if self.is_off { Vec::new() } else { lines::password_settings(bytes) }
    }
}

/// No template reads `pasword`, but it holds a password all the same.
fn is_misspelt_password(path: &ValuePath) -> bool {
    let key = path.keys().next().unwrap_or_default().to_ascii_lowercase();
    let mut endings = (7..=9).filter_map(|length| key.get(key.len().checked_sub(length)?..));
    !key.ends_with("password")
        && endings.any(|ending| strsim::osa_distance(ending, "password") == 1)
}

fn masked(bytes: &[u8], hidden: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut done = 0;
    for range in hidden {
        shown += &String::from_utf8_lossy(&bytes[done..range.start]);
        shown += MASK;
        done = range.end;
    }
    shown + &String::from_utf8_lossy(&bytes[done..])
}

/// The values that the user set and that land nowhere but in the data of Secrets.
fn only_in_secrets(analysis: &Analysis) -> FxHashSet<ValuePath> {
    let (mut inside, mut outside) = (FxHashSet::default(), FxHashSet::default());
    for (_, manifest) in analysis.manifests() {
        let data = secret_data(manifest);
        for run in manifest.text.runs() {
            if run.origin.carries_value() || run.origin.wrapped().is_some() {
                run.origin.each_source(&mut |source| {
                    if let Some(value) = source.value().filter(|value| value.layer == Layer::User) {
                        let is_inside = data.iter().any(|range| range.contains(&run.range().start));
                        if is_inside { &mut inside } else { &mut outside }.insert(&value.path);
                    }
                });
            }
        }
    }
    inside.difference(&outside).map(|path| (*path).clone()).collect()
}

fn secret_data(manifest: &Config) -> Vec<Range<usize>> {
    let text = manifest.text.as_bytes();
    let is_kind = |line: &[u8]| line.trim_ascii_end() == b"kind: Secret";
    match manifest.reading.root().filter(|_| manifest.reading.error.is_none()) {
        Some(root) if root.get("kind").and_then(Node::as_str) == Some("Secret") => {
            ["data", "stringData"]
                .iter()
                .filter_map(|field| root.get(field))
                .map(Node::range)
                .collect()
        }
        None if text.split(|byte| *byte == b'\n').any(is_kind) => {
            std::iter::once(0..text.len()).collect()
        }
        _ => Vec::new(),
    }
}
