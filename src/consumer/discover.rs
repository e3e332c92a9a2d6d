//! Walking a release for its configs.

use data_encoding::BASE64;

use super::decide::{self, Choice};
use super::mounts::Mounts;
use super::{Basis, Config, ConfigId, Consumer, Slot, sniff};
use crate::data::{Entry, Node, Type};
use crate::dialect::{self, Reading};
use crate::kube::Resource;
use crate::text::Text;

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
    let mut resources = Vec::new();
    let mut outermost = Vec::new();
    for (name, text, reading) in manifests {
        let first = resources.len();
        resources
            .extend(reading.documents.iter().flat_map(|document| Resource::all_in(document, text)));
        let config = Config {
            parent: None,
            holder: None,
            resource: (resources.len() == first + 1).then_some(first),
            name: name.to_owned(),
            slot: Slot::Manifest,
            text: text.clone(),
            consumer: Some(Consumer::new(&dialect::KUBERNETES_YAML, Basis::Kubernetes)),
            reading: reading.clone(),
        };
        outermost.push((config, first..resources.len()));
    }
    let mounts = Mounts::of(&resources);
    let mut search =
        Search { resources: &resources, mounts, choices, configs: Vec::new(), resource: 0 };
    for (config, inside) in outermost {
        let (manifest, parses) = (search.configs.len(), config.reading.error.is_none());
        search.configs.push(config);
        for resource in inside.filter(|_| parses) {
            search.resource = resource;
            search.in_resource(manifest);
        }
    }
    Found { configs: search.configs, resources }
}

pub(super) struct Search<'a> {
    pub resources: &'a [Resource],
    pub mounts: Mounts<'a>,
    pub choices: &'a [Choice],
    pub configs: Vec<Config>,
    /// The resource being searched.
    pub resource: usize,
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
    let (plain, encoded) = match resource.kind() {
        "ConfigMap" if resource.is_built_in() => ("data", "binaryData"),
        "Secret" if resource.is_built_in() => ("stringData", "data"),
        _ => return Vec::new(),
    };
    let under = |field| resource.node.get(field).map(Node::effective_entries).unwrap_or_default();
    let decoded = under(encoded).into_iter().map(|entry| (entry, from_base64(entry.value.text())));
    decoded
        .chain(under(plain).into_iter().map(|entry| (entry, Some(entry.value.text().clone()))))
        .collect()
}

/// Decodes as Go does, which skips line breaks.
pub fn from_base64(text: &Text) -> Option<Text> {
    let digits: Vec<u8> =
        text.as_bytes().iter().copied().filter(|b| !b"\r\n".contains(b)).collect();
    let mut lenient = BASE64.specification();
    lenient.check_trailing_bits = false;
    let decoded =
        BASE64.decode(&digits).ok().or_else(|| lenient.encoding().ok()?.decode(&digits).ok())?;
    Some(text.unwrapped_as("base64", decoded))
}

impl Search<'_> {
    fn in_resource(&mut self, manifest: ConfigId) {
        let resource = &self.resources[self.resource];
        for (entry, text) in entries(resource) {
            if let Some(text) = text.filter(|_| entry.value.kind() == Some(Type::String)) {
                self.in_entry(manifest, entry, text);
            }
        }
        let pod = resource.pod();
        for container in pod.into_iter().flat_map(|pod| pod.containers()) {
            self.in_container(manifest, container);
        }
        let holders = [resource.node.get("metadata"), pod.and_then(|pod| pod.metadata)];
        for annotations in holders.into_iter().flatten().filter_map(|node| node.get("annotations"))
        {
            self.in_fields(manifest, annotations);
        }
        if pod.is_none() && !resource.is_built_in() {
            resource.node.get("spec").inspect(|spec| self.in_fields(manifest, spec));
        }
    }

    fn in_entry(&mut self, manifest: ConfigId, entry: &Entry, text: Text) {
        let resource = &self.resources[self.resource];
        let name = entry.name().to_str().into_owned();
        let consumer = text.as_str().filter(|text| !text.trim().is_empty()).and_then(|text| {
            let uses = self.mounts.uses(resource, &name);
            decide::consumer_of(self.choices, resource, &name, text, &uses)
        });
        self.add(Candidate {
            parent: manifest,
            holder: &entry.value,
            name,
            slot: Slot::Entry,
            text,
            consumer,
        });
    }

    /// Annotations and the strings of a custom resource are mostly not configs, so one counts only
    /// if the user names it or it looks like one.
    fn in_fields(&mut self, manifest: ConfigId, fields: &Node) {
        let resource = &self.resources[self.resource];
        fields.walk(&mut |key, holder| {
            let Some(text) = holder.as_str() else { return };
            let name = key.and_then(Node::as_str).unwrap_or("an item");
            let consumer = match decide::chosen(self.choices, resource, name) {
                Some(verdict) => verdict.into_consumer(),
                None if name.starts_with("nginx.") && name.ends_with("-snippet") => {
                    Some(Consumer::new(&dialect::NGINX, Basis::Table))
                }
                None if name == "kubectl.kubernetes.io/last-applied-configuration" => return,
                None if text.trim().contains('\n') || sniff::looks_like_json(text) => {
                    decide::by_look(name, text, &[])
                }
                None => None,
            };
            if consumer.is_none() {
                return self.in_scalar(manifest, holder, holder.text(), name);
            }
            let (name, text) = (name.to_owned(), holder.text().clone());
            self.add(Candidate {
                parent: manifest,
                holder,
                name,
                slot: Slot::Field,
                text,
                consumer,
            });
        });
    }

    /// Reads a config and keeps it, without looking inside.
    pub(super) fn push(&mut self, candidate: Candidate<'_>) -> ConfigId {
        let Candidate { parent, holder, name, slot, text, mut consumer } = candidate;
        let reading = consumer.as_mut().map(|consumer| read(consumer, &text)).unwrap_or_default();
        let (parent, holder, resource) = (Some(parent), Some(holder.clone()), Some(self.resource));
        self.configs.push(Config { parent, holder, resource, name, slot, text, consumer, reading });
        self.configs.len() - 1
    }

    /// Reads a config, and whatever configs are inside it.
    pub(super) fn add(&mut self, candidate: Candidate<'_>) {
        let id = self.push(candidate);
        self.in_config(id);
    }
}

/// Reads with the consumer's dialect, or becomes the consumer that succeeds where it fails.
fn read(consumer: &mut Consumer, text: &Text) -> Reading {
    let reading = (consumer.dialect.read)(text);
    if reading.error.is_some()
        && let Some(dialect) = consumer.falls_back_to
        && let second = (dialect.read)(text)
        && second.error.is_none()
    {
        (consumer.dialect, consumer.falls_back_to) = (dialect, None);
        return second;
    }
    reading
}
