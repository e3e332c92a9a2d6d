//! Finding the secrets of one analysis, or of one config.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::defaults::Defaults;
use super::landing::Landings;
use super::names::{self, Name};
use super::{Secrets, forms, landing, look, tree};
use crate::Analysis;
use crate::consumer::{Config, Slot};
use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Role, SourceFile, Span, Text, ValueOrigin, overlaps};

const APPLIED: [&str; 3] =
    ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];

impl Secrets {
    /// For a release that was not rendered: what its deployment tool is told is secret.
    pub fn of_kept(texts: &[Text]) -> Self {
        let mut secrets = Self::default();
        texts.iter().for_each(|text| secrets.landed.add_text(text));
        secrets
    }

    /// Only those among the values that the user gave.
    pub(crate) fn of_user(analysis: &Analysis) -> Self {
        let mut secrets = Self {
            references: landing::names_of_secrets(analysis),
            knows_values: true,
            ..Self::default()
        };
        analysis.input.kept_secret.iter().for_each(|text| secrets.kept.add_text(text));
        each_given(analysis, |node| {
            secrets.note_neighbours(node);
            secrets.note_keys(node, &analysis.input.kept_secret);
            values_at(node).for_each(|(_, value)| secrets.note_value(value));
        });
        secrets
    }

    pub(crate) fn of(analysis: &Analysis) -> Self {
        let mut secrets = analysis.users_secrets().clone();
        secrets.of_neighbours.push(Arc::clone(&analysis.input.neighbours.secrets));
        let landings = analysis.landings();
        let mut defaults = Defaults::new(Arc::clone(landings), secrets.references.clone());
        if let Some(rendered) = &analysis.rendered {
            let mut noted = FxHashSet::default();
            each_given(analysis, |node| noted.extend(values_at(node).map(|(it, _)| it.id())));
            rendered.values.walk(&mut |_, node| {
                secrets.note_neighbours(node);
                values_at(node).for_each(|(origin, value)| match value.layer {
                    Layer::Default => defaults.add(origin, value),
                    Layer::User if noted.contains(&origin.id()) => {}
                    Layer::User => secrets.note_value(value),
                });
            });
        }
        secrets.defaults.push(Arc::new(defaults));
        landings.secrets_of(Layer::User).for_each(|value| secrets.note_landed(value));
        analysis.settings().secrets.iter().for_each(|text| secrets.landed.add_text(text));
        for (value, meant) in &analysis.settings().unknown {
            secrets.note_unknown(value, meant.as_deref());
        }
        analysis.input.options.cluster.iter().for_each(|object| secrets.note_stored(object));
        analysis.resources.iter().for_each(|resource| secrets.note_misplaced(&resource.node));
        if analysis.rendered.is_none() {
            analysis.input.kept_secret.iter().for_each(|text| secrets.landed.add_text(text));
            analysis.resources.iter().for_each(|resource| secrets.note_stored(&resource.node));
            analysis.configs.iter().for_each(|config| secrets.note_config(analysis, config));
        }
        secrets
    }

    /// Those of two states of a release. A value that is secret in one is hidden in the other's files too.
    pub fn of_both(before: &Analysis, after: &Analysis) -> Self {
        let mut both = before.secrets().and(after.secrets());
        for (one, other) in [(before, after), (after, before)] {
            let (mut paths, mut texts) = (FxHashSet::default(), FxHashSet::default());
            each_given(one, |node| {
                for (_, value) in values_at(node).filter(|(_, it)| one.secrets().has_landed(it)) {
                    paths.insert(value.path.clone());
                    texts.insert(value.typed.clone());
                }
            });
            both.note_declared(one, other);
            each_given(other, |node| {
                for (_, value) in values_at(node).filter(|(_, it)| landing::may_be_secret(it)) {
                    if paths.contains(&value.path) || texts.contains(&value.typed) {
                        both.note_landed(value);
                    }
                }
            });
        }
        both
    }

    /// Whether it is secret for where it lands, in this release or another.
    fn has_landed(&self, value: &ValueOrigin) -> bool {
        !value.typed.is_empty() && self.has_landed_at(value.span.as_ref())
    }

    pub(super) fn has_landed_at(&self, span: Option<&Span>) -> bool {
        let mut noted = self.of_neighbours.iter().map(Arc::as_ref).chain([&self.landed]);
        span.is_some_and(|it| noted.any(|noted| overlaps(noted.in_file(&it.file), &it.range())))
    }

    /// Those of a config that is a file of its own.
    pub fn of_config(text: &Text, reading: &Reading) -> Self {
        let mut secrets = Self::default();
        secrets.note_settings(text, reading);
        for range in look::in_document(text.as_bytes()) {
            secrets.words.add_if_distinct(&text.slice(range).to_str());
        }
        secrets
    }

    /// The parts of a list or a map that the parts beside them make secret.
    fn note_neighbours(&mut self, node: &Node) {
        let value_of = |node: &'_ Node| node.origin().and_then(Origin::value).cloned();
        let items = node.items();
        let in_list = (0..items.len()).map(|at| (&items[at], tree::name_of_item(items, at)));
        let in_map = node.get("value").map(|value| (value, tree::name_of_value(node)));
        for (part, name) in in_list.chain(in_map) {
            let is_secret =
                tree::is_literal(part) && name.secret_in(part.text().as_bytes()).is_some();
            if let Some(value) = is_secret.then(|| value_of(part)).flatten() {
                self.named.add_span(value.span);
                self.paths.insert(value.path);
            }
        }
    }

    /// YAML or `--set` may take part of a secret for a key.
    fn note_keys(&mut self, map: &Node, kept: &[Text]) {
        for key in map.entries().iter().filter_map(|it| it.key.origin()?.value()) {
            let is_in =
                |secret: &Text| memmem::find(secret.as_bytes(), key.typed.as_bytes()).is_some();
            let mut sources = key.typed.origins().filter_map(Origin::value);
            if sources.any(|it| it.role == Role::String && is_in_file_of_secrets(it))
                || (!kept.is_empty() && self.was_kept_secret(key) && kept.iter().any(is_in))
            {
                self.words.add_if_distinct(&key.typed.to_str());
                self.words.add_if_distinct(&key.path.to_string());
            }
        }
    }

    pub(super) fn note_value(&mut self, value: &ValueOrigin) {
        let parts = self.named_in(value);
        for part in &parts {
            let is_whole = part.len() == value.typed.len();
            let exact = (!is_whole).then(|| value.typed.spelt_at(part.clone())).flatten();
            self.named.add_span(exact.or_else(|| value.span.clone()));
            // Under a name that is only likely, it may be a Secret's name, which stands everywhere.
            let is_sure = || {
                value.password_like || value.role == Role::Key || Name::at(&value.path).is_sure()
            };
            if value.layer == Layer::User && (!is_whole || is_sure()) {
                self.words.add_if_distinct(&value.typed.slice(part.clone()).to_str());
            }
        }
        // What is kept with secrets may be the name of something, which stands everywhere.
        let is_label = || {
            let is_in_name =
                |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
            value.path.keys().next().is_some_and(names::is_plain)
                && value.typed.as_bytes().iter().all(is_in_name)
        };
        let is_kept = || is_in_file_of_secrets(value) || self.was_kept_secret(value);
        if value.layer == Layer::User && is_kept() && landing::may_be_secret(value) && !is_label() {
            self.note_landed(value);
        }
    }

    /// Whether a deployment tool took it from a Secret, or from what it is told is a file of secrets.
    fn was_kept_secret(&self, value: &ValueOrigin) -> bool {
        places_of(value).any(|it| overlaps(self.kept.in_file(&it.file), &it.range()))
    }

    pub(super) fn note_landed(&mut self, value: &ValueOrigin) {
        parts_in_doubt(value).for_each(|span| self.landed.add_span(Some(span)));
        self.paths.insert(value.path.clone());
    }

    /// The value of a setting that its program does not know. A misspelt name gives nothing away,
    /// and the finding quotes that very line.
    fn note_unknown(&mut self, value: &Text, meant: Option<&str>) {
        let name = meant.map(|it| Name::of(it.as_bytes())).unwrap_or_default().max(Name::DOUBTFUL);
        if name.secret_in(value.as_bytes()).is_some() && !forms::is_reference(value.as_bytes()) {
            self.landed.add_text(value);
        }
    }

    /// The data of a Secret as a cluster or a file has it, and kubectl's copy of any object.
    fn note_stored(&mut self, object: &Node) {
        let entries = landing::data_of(object).flat_map(Node::entries).map(|entry| &entry.value);
        entries.chain(object.at(&APPLIED)).for_each(|entry| self.landed.add_text(entry.text()));
    }

    /// What a slip has put beside the place of a secret: anywhere in the body of a Secret, or under
    /// another key than `value` of a variable.
    fn note_misplaced(&mut self, object: &Node) {
        const OPEN: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
        let is_secret = object.get("kind").and_then(Node::as_str) == Some("Secret");
        let body = object.entries().iter().filter(|_| is_secret);
        for entry in body.filter(|it| !OPEN.iter().any(|open| it.name() == *open)) {
            entry.value.walk(&mut |_, node| {
                let text = node.text();
                let is_word = tree::is_literal(node)
                    && !text.as_bytes().contains(&b'\n')
                    && !forms::is_setting(text.as_bytes());
                // What an action made is judged by the values in it.
                let is_typed = text.origins().all(|it| {
                    !it.carries_value() && it.wrapped().is_none() && it.values().is_empty()
                });
                if is_word && is_typed {
                    self.landed.add_text(text);
                }
            });
        }
        object.walk(&mut |key, node| {
            let variables = key.filter(|key| key.text() == "env").map_or(&[][..], |_| node.items());
            for variable in variables {
                let others = variable.entries().iter();
                for entry in others.filter(|it| it.name() != "name" && it.name() != "value") {
                    let (name, text) = (tree::name_of_value(variable), entry.value.text());
                    if tree::is_literal(&entry.value) && name.secret_in(text.as_bytes()).is_some() {
                        self.named.add_text(text);
                    }
                }
            }
        });
    }

    /// Plain manifests have no values, so their secrets are told by where they stand.
    fn note_config(&mut self, analysis: &Analysis, config: &Config) {
        if let Some(holder) = config.holder.as_ref().filter(|_| config.slot == Slot::Entry)
            && let Some(secret) = analysis.resource_of(config).filter(|it| it.is_core("Secret"))
        {
            self.landed.add_span(secret.text.spelt_at(holder.range()));
        }
        if config.slot == Slot::Manifest
            && config.reading.error.is_some()
            && !landing::secret_data(config).is_empty()
        {
            let (mut is_in_data, mut start) = (false, 0);
            for line in config.text.as_bytes().split_inclusive(|byte| *byte == b'\n') {
                let is_field = line[0].is_ascii_lowercase() && line.contains(&b':');
                if is_field {
                    is_in_data = line.starts_with(b"data:") || line.starts_with(b"stringData:");
                }
                let text = start + line.len() - line.trim_ascii_start().len();
                let text = text..text + line.trim_ascii().len();
                self.landed.add_span(is_in_data.then(|| config.text.spelt_at(text)).flatten());
                start += line.len();
            }
        }
        self.note_settings(&config.text, &config.reading);
    }

    fn note_settings(&mut self, text: &Text, reading: &Reading) {
        for document in &reading.documents {
            tree::each_named(document, Name::default(), &mut |node, name| {
                let Some(part) = name.secret_in(node.text().as_bytes()) else { return };
                let exact = (part.start > 0).then(|| node.text().spelt_at(part.clone())).flatten();
                self.named.add_span(exact.or_else(|| text.spelt_at(node.range())));
            });
        }
    }
}

impl Analysis {
    /// Where those of the user's values are spelt that are secret for where they land. Another
    /// release that quotes the same file cannot tell that.
    pub fn secrets_by_landing(&self) -> Vec<Span> {
        let values = self.rendered.iter().flat_map(|_| self.landings().secrets_of(Layer::User));
        values.filter(|it| it.layer == Layer::User).flat_map(parts_in_doubt).collect()
    }

    fn landings(&self) -> &Arc<Landings> {
        self.landings.get_or_init(|| Arc::new(Landings::of(self)))
    }
}

/// Visits each node of each layer of the user's values.
fn each_given(analysis: &Analysis, mut visit: impl FnMut(&Node)) {
    for layer in analysis.input.values().into_iter().flat_map(|values| values.layers()) {
        layer.tree(analysis.input.options.helm).walk(&mut |_, node| visit(node));
    }
}

/// A node's own value, and its keys that have none: to YAML, `password: {abc}` has a key.
fn values_at(node: &Node) -> impl Iterator<Item = (&Origin, &ValueOrigin)> {
    let keys = node.entries().iter().filter(|it| it.value.is_null()).map(|it| &it.key);
    keys.chain([node]).filter_map(|node| Some((node.origin()?, node.origin()?.value()?)))
}

fn parts_in_doubt(value: &ValueOrigin) -> impl Iterator<Item = Span> {
    look::in_doubt(value.typed.as_bytes()).into_iter().filter_map(|part| {
        let is_as_typed = part.len() < value.typed.len() && value.role == Role::String;
        let exact = is_as_typed.then(|| value.typed.spelt_at(part)).flatten();
        exact.or_else(|| value.span.clone())
    })
}

/// Where it was set, and where each of its parts was typed.
fn places_of(value: &ValueOrigin) -> impl Iterator<Item = Span> {
    value.typed.places().chain(value.span.clone())
}

/// Whether it was typed in `secrets.yaml` or the like.
fn is_in_file_of_secrets(value: &ValueOrigin) -> bool {
    let is_made = value.typed.origins().any(Origin::carries_value);
    let is_in = |span: &Span| is_for_secrets(&span.file);
    value.span.as_ref().is_some_and(is_in) || (is_made && places_of(value).any(|it| is_in(&it)))
}

fn is_for_secrets(file: &SourceFile) -> bool {
    let name = Path::new(file.name()).file_name();
    file.holds_secrets()
        || name.is_some_and(|name| names::is_file_of_secrets(&name.to_string_lossy()))
}

/// Such a file has no values that could be judged one by one. A template is not meant to parse.
pub(super) fn is_unread_file_of_secrets(file: &Arc<SourceFile>, knows_values: bool) -> bool {
    let is_template = || file.name().contains("templates/");
    let is_broken = || yaml::read(&Text::of_file(file)).error.is_some();
    let has_only_values = || memmem::find(file.bytes(), b"apiVersion:").is_none();
    is_for_secrets(file) && !is_template() && ((!knows_values && has_only_values()) || is_broken())
}
