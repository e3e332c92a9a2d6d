//! Walking a release for its configs.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::{Choice, Choices};
use super::mounts::{Mounts, as_mounts};
use super::operators::{Operated, images};
use super::{Basis, Config, ConfigId, Consumer, Slot, decide};
use helmloupe_formats::Reading;
use helmloupe_kube::Resource;
use helmloupe_text::Text;
use helmloupe_text::cores::Aside;
use helmloupe_text::data::{Entry, Node, Type};

/// The resources of a release, and its configs from the manifests inwards.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub resources: Vec<Resource>,
    pub configs: Vec<Config>,
}

/// Takes each manifest as its name, its text and Kubernetes' reading of it.
pub fn discover<'a>(
    manifests: impl IntoIterator<Item = (&'a str, &'a Text, &'a Reading)>,
    choices: &[Choice],
) -> Found {
    discover_after(&[], manifests, choices, &Aside::HERE)
}

/// Gives what [`discover`] gives, but reads no config again that is among the `earlier` ones,
/// which were found under the same choices.
pub fn discover_after<'a>(
    earlier: &[Config],
    manifests: impl IntoIterator<Item = (&'a str, &'a Text, &'a Reading)>,
    choices: &[Choice],
    aside: &Aside<'_, '_>,
) -> Found {
    let mut resources = Vec::new();
    let mut outermost = Vec::new();
    for (name, text, reading) in manifests {
        let first = resources.len();
        resources
            .extend(reading.documents.iter().flat_map(|document| Resource::all_in(document, text)));
        let resource = (resources.len() == first + 1).then_some(first);
        let config = Config { resource, ..Config::manifest(name, text.clone(), reading.clone()) };
        outermost.push((name, config, first..resources.len()));
    }
    let scope = Scope {
        resources: &resources,
        by_name: resources.iter().rev().map(|it| ((it.kind(), it.name()), it)).collect(),
        mounts: Mounts::of(&resources),
        images: images(&resources),
        operated: Operated::of(&resources),
        choices,
        earlier: by_place(earlier),
        childless: childless(earlier),
    };
    let mut configs = Vec::new();
    for of_manifest in aside.map(outermost, |it| scope.configs_of(it)) {
        let first = configs.len();
        let moved = |it: Config| Config { parent: it.parent.map(|at| first + at), ..it };
        configs.extend(of_manifest.into_iter().map(moved));
    }
    Found { configs, resources }
}

/// A config's template, its name and its length.
type Place<'a> = (&'a str, &'a str, usize);

fn by_place(configs: &[Config]) -> FxHashMap<Place<'_>, &Config> {
    let mut all = FxHashMap::default();
    for of_manifest in configs.chunk_by(|_, next| next.parent.is_some()) {
        let template = of_manifest[0].name.as_str();
        all.extend(of_manifest[1..].iter().map(|it| ((template, &*it.name, it.text.len()), it)));
    }
    all
}

/// The ids of a config's text and of its first tree.
type TreeOfText = (usize, usize);

fn tree_of_text(config: &Config) -> Option<TreeOfText> {
    Some((config.text.id(), config.reading.documents.first()?.id()))
}

fn childless(configs: &[Config]) -> FxHashSet<TreeOfText> {
    let has_none =
        |(id, _): &(usize, _)| configs.get(id + 1).is_none_or(|it| it.parent != Some(*id));
    let was_searched = |it: &&Config| it.reading.error.is_none();
    let all = configs.iter().enumerate().filter(has_none).map(|(_, it)| it);
    all.filter(was_searched).filter_map(tree_of_text).collect()
}

/// What the searches of all manifests share.
pub(super) struct Scope<'a> {
    pub resources: &'a [Resource],
    /// The first of each kind and name.
    pub by_name: FxHashMap<(&'a str, &'a str), &'a Resource>,
    pub mounts: Mounts<'a>,
    images: Vec<&'a str>,
    pub operated: Operated<'a>,
    choices: &'a [Choice],
    earlier: FxHashMap<Place<'a>, &'a Config>,
    /// The earlier ones in which no other was found.
    childless: FxHashSet<TreeOfText>,
}

impl Scope<'_> {
    /// A manifest and the configs of its resources, numbered from 0.
    fn configs_of(
        &self,
        (template, manifest, inside): (&str, Config, Range<usize>),
    ) -> Vec<Config> {
        let (parses, choices) = (manifest.reading.error.is_none(), Choices::default());
        let mut search =
            Search { scope: self, template, configs: vec![manifest], resource: 0, choices };
        for resource in inside.filter(|_| parses) {
            search.resource = resource;
            search.choices = Choices::of(&self.resources[resource], self.choices);
            search.in_resource(0);
        }
        search.configs
    }
}

/// The search of one manifest.
pub(super) struct Search<'a> {
    pub scope: &'a Scope<'a>,
    template: &'a str,
    pub configs: Vec<Config>,
    /// The resource being searched, and what the user says of it.
    pub resource: usize,
    pub choices: Choices,
}

/// A config before it is read.
pub(super) struct Candidate<'a> {
    pub parent: ConfigId,
    pub holder: &'a Node,
    pub name: String,
    pub slot: Slot,
    pub text: Text,
    pub consumer: Option<Consumer>,
}

/// The entries of a ConfigMap or Secret, each with what a pod gets from it. An entry that should
/// be base64 and is not has no text.
pub fn entries(resource: &Resource) -> Vec<(&Entry, Option<Text>)> {
    let Some((plain, encoded)) = data_fields(resource) else { return Vec::new() };
    let under = |field| resource.node.get(field).map(Node::effective_entries).unwrap_or_default();
    let decoded = under(encoded).into_iter().map(|entry| (entry, from_base64(entry.value.text())));
    decoded
        .chain(under(plain).into_iter().map(|entry| (entry, Some(entry.value.text().clone()))))
        .collect()
}

pub fn has_entry(resource: &Resource, key: &Text) -> bool {
    let has = |field| resource.node.get(field).and_then(|it| it.position(key.as_bytes())).is_some();
    data_fields(resource).is_some_and(|(plain, encoded)| has(plain) || has(encoded))
}

/// What a pod gets from one of the [`entries`].
pub(super) fn entry_text(resource: &Resource, key: &str) -> Option<Text> {
    let (plain, encoded) = data_fields(resource)?;
    let under = |field| resource.node.at(&[field, key]).map(Node::text);
    under(plain).cloned().or_else(|| from_base64(under(encoded)?))
}

/// The field for plain text, and the one for base64.
fn data_fields(resource: &Resource) -> Option<(&'static str, &'static str)> {
    match resource.kind() {
        "ConfigMap" if resource.is_built_in() => Some(("data", "binaryData")),
        "Secret" if resource.is_built_in() => Some(("stringData", "data")),
        _ => None,
    }
}

/// Decodes as Go does, which skips line breaks.
pub fn from_base64(text: &Text) -> Option<Text> {
    let decoded = helmloupe_kube::base64(text.as_str()?)?;
    Some(text.unwrapped_as("base64", decoded))
}

impl Search<'_> {
    fn in_resource(&mut self, manifest: ConfigId) {
        let resource = &self.scope.resources[self.resource];
        for (entry, text) in entries(resource) {
            if let Some(text) = text.filter(|_| entry.value.kind() == Some(Type::String)) {
                self.in_entry(manifest, entry, text);
            }
        }
        let pod = resource.pod();
        for container in pod.into_iter().flat_map(|pod| pod.containers()) {
            self.in_container(manifest, container);
        }
        if resource.is_built_in() {
            let template = pod.and_then(|pod| pod.metadata).filter(|_| resource.kind() != "Pod");
            let holders = [resource.node.get("metadata"), template];
            for annotations in holders.into_iter().flatten().filter_map(|it| it.get("annotations"))
            {
                self.in_fields(manifest, &"annotations".into(), annotations);
            }
        } else {
            self.in_fields(manifest, &Text::EMPTY, &resource.node);
        }
    }

    fn in_entry(&mut self, parent: ConfigId, entry: &Entry, text: Text) {
        let name = entry.name().to_str().into_owned();
        let resource = &self.scope.resources[self.resource];
        let uses = self.scope.mounts.uses(resource, &name);
        let chosen = self.choices.for_entry(&name, &as_mounts(&uses));
        let is_chosen = chosen.is_some();
        let consumer = match (chosen, self.scope.operated.of_entry(resource, &name)) {
            (Some(verdict), _) => verdict.into_consumer(),
            (None, Some(known)) => Consumer::of_program(known, Basis::Table),
            (None, None) => text.as_str().and_then(|text| decide::consumer_of(&name, text, &uses)),
        };
        let is_left_alone = is_chosen && consumer.is_none();
        let holder = &entry.value;
        let id = self.push(Candidate { parent, holder, name, slot: Slot::Entry, text, consumer });
        self.configs[id].is_mounted = uses.iter().any(|used| used.as_file);
        if !is_left_alone {
            self.in_config(id);
        }
    }

    /// Whether the very same tree has been searched before, in vain.
    pub(super) fn was_childless(&self, id: ConfigId) -> bool {
        tree_of_text(&self.configs[id]).is_some_and(|it| self.scope.childless.contains(&it))
    }

    /// Reads a config and keeps it, without looking inside.
    pub(super) fn push(&mut self, candidate: Candidate<'_>) -> ConfigId {
        let Candidate { parent, holder, name, slot, text, mut consumer } = candidate;
        let read = |consumer: &mut Consumer| {
            let images = self.scope.images.iter().copied();
            consumer.known = consumer.known.take().map(|known| known.in_release(images));
            let known = self.scope.earlier.get(&(self.template, &*name, text.len()));
            let known =
                known.filter(|it| it.consumer.as_ref().is_some_and(|it| it.parses_like(consumer)));
            let moved = known.and_then(|known| known.reading.moved(&known.text, &text));
            moved.unwrap_or_else(|| decide::read(consumer, &text))
        };
        let mut reading = consumer.as_mut().map(read).unwrap_or_default();
        let is_guess = consumer.as_ref().is_some_and(|it| it.basis == Basis::Content);
        if is_guess && reading.error.as_ref().is_some_and(|it| is_template(&text, it.range.start)) {
            (consumer, reading) = (None, Reading::default());
        }
        let (parent, holder, resource) = (Some(parent), Some(holder.clone()), Some(self.resource));
        let is_mounted = false;
        self.configs.push(Config {
            parent,
            holder,
            resource,
            name,
            slot,
            text,
            consumer,
            reading,
            is_mounted,
        });
        self.configs.len() - 1
    }

    /// As [`add`](Self::add), for a config without a key, of which the user may know better.
    pub(super) fn add_unless_chosen(&mut self, mut candidate: Candidate<'_>) {
        if let Some(verdict) = self.choices.for_name(&candidate.name) {
            candidate.consumer = verdict.into_consumer();
        }
        if candidate.consumer.is_some() {
            self.add(candidate);
        }
    }

    /// Reads a config, and whatever configs are inside it.
    pub(super) fn add(&mut self, candidate: Candidate<'_>) {
        let id = self.push(candidate);
        self.in_config(id);
    }
}

/// Whether the line at `at` has an action for another template engine, which only looks like data.
fn is_template(text: &Text, at: usize) -> bool {
    let line = &text.as_bytes()[text.line_around(at)];
    line.windows(3).any(|bytes| matches!(bytes, b"{{ " | b"{{-" | b"{{." | b"{% " | b"{%-"))
}
