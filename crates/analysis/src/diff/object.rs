//! A resource in the form in which it is compared.

use rustc_hash::FxHashMap;

use super::{Step, Trail, configs, keys};
use crate::Analysis;
use crate::consumer::{self, Config, Slot};
use helmloupe_kube::Resource;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node, Style};

#[derive(Clone)]
pub struct Object<'a> {
    pub resource: &'a Resource,
    /// Its own, or the release's.
    pub namespace: &'a str,
    /// The entries of a ConfigMap or Secret are all under `data`, decoded. The release's namespace
    /// is left out.
    pub tree: Node,
    /// `None` for a plain manifest, whose bytes have no history.
    pub(super) template: Option<&'a str>,
    pub(super) configs: Vec<&'a Config>,
}

impl<'a> Object<'a> {
    pub fn all_of(analysis: &'a Analysis) -> Vec<Self> {
        let namespace = &analysis.input.options.namespace;
        let mut objects = Self::all_in(&analysis.resources, &analysis.configs, namespace);
        let manifests = analysis.manifests().filter(|_| analysis.rendered.is_some());
        let names: FxHashMap<_, _> = manifests.map(|(_, it)| (it.text.id(), &*it.name)).collect();
        objects.iter_mut().for_each(|it| it.template = names.get(&it.resource.text.id()).copied());
        objects
    }

    pub fn all_in(
        resources: &'a [Resource],
        configs: &'a [Config],
        namespace: &'a str,
    ) -> Vec<Self> {
        let object = |resource: &'a Resource| Self {
            resource,
            namespace: resource.namespace().unwrap_or(namespace),
            tree: normal_form(resource, namespace),
            template: None,
            configs: Vec::new(),
        };
        let mut objects: Vec<_> = resources.iter().map(object).collect();
        for config in configs.iter().filter(|config| config.slot != Slot::Manifest) {
            if let Some(object) = config.resource.and_then(|at| objects.get_mut(at)) {
                object.configs.push(config);
            }
        }
        objects
    }

    /// Whether it comes from a file of manifests, and not from a chart.
    pub fn is_plain(&self) -> bool {
        self.template.is_none()
    }

    /// Whether it was saved from a cluster, which adds fields of its own.
    pub fn is_live(&self) -> bool {
        ["uid", "resourceVersion"].iter().any(|key| self.tree.at(&["metadata", key]).is_some())
    }

    /// Hooks are made anew, and not upgraded.
    pub fn is_hook(&self) -> bool {
        ["helm.sh/hook", "argocd.argoproj.io/hook"]
            .iter()
            .any(|key| self.resource.annotation(key).is_some())
    }

    /// Whether it keeps pods running, and replaces them when their template changes.
    pub fn is_workload(&self) -> bool {
        let is_passing = matches!(self.resource.kind(), "Pod" | "PodTemplate" | "Job" | "CronJob");
        self.resource.pod().is_some() && !is_passing && !self.is_hook()
    }

    pub fn holds_entries(&self) -> bool {
        holds_entries(self.resource)
    }

    /// The config that is this text, if a consumer is known for it.
    pub(super) fn config(&self, text: &Text) -> Option<&'a Config> {
        let is_it =
            |it: &&Config| it.text == *text && it.consumer.is_some() && it.slot != Slot::Expanded;
        self.configs.iter().copied().find(is_it)
    }

    /// Visits each scalar. One that holds a config is visited setting by setting.
    pub fn each_scalar(&self, visit: &mut dyn FnMut(&Trail, &Node)) {
        self.scalars_in(&self.tree, &mut Trail::default(), visit);
    }

    fn scalars_in(&self, node: &Node, trail: &mut Trail, visit: &mut dyn FnMut(&Trail, &Node)) {
        let parts: Vec<(Step, Node)> = match node.content() {
            Content::Map(entries) => {
                entries.iter().map(|it| (Step::Key(it.name().clone()), it.value.clone())).collect()
            }
            Content::List(items) => {
                let step = |at, item| Step::Item(keys::label(item, at));
                items.iter().enumerate().map(|(at, item)| (step(at, item), item.clone())).collect()
            }
            Content::Scalar(scalar) => {
                let inside = self.config(&scalar.text).and_then(|config| {
                    let dialect = config.dialect().filter(|it| configs::may_enter(trail, it))?;
                    Some((Step::Config(dialect.shape), configs::tree(dialect, config)?))
                });
                let Some(inside) = inside else { return visit(trail, node) };
                vec![inside]
            }
        };
        for (step, part) in parts {
            trail.0.push(step);
            self.scalars_in(&part, trail, visit);
            trail.0.pop();
        }
    }
}

fn holds_entries(resource: &Resource) -> bool {
    resource.is_core("ConfigMap") || resource.is_core("Secret")
}

pub(super) fn string(text: impl Into<Text>) -> Node {
    Node::string(text.into(), Style::Plain, 0..0)
}

/// A map without some of its keys.
pub(super) fn without(map: &Node, keys: &[&str]) -> Vec<Entry> {
    let is_kept = |entry: &&Entry| keys.iter().all(|key| entry.name() != key);
    map.effective_entries().into_iter().filter(is_kept).cloned().collect()
}

fn normal_form(resource: &Resource, namespace: &str) -> Node {
    let merged: &[&str] =
        if holds_entries(resource) { &["data", "stringData", "binaryData"] } else { &[] };
    let mut fields = without(&resource.node, merged);
    if resource.namespace().is_none_or(|own| own == namespace)
        && let Some(metadata) =
            fields.iter_mut().find(|it| it.name() == "metadata" && it.value.is_map())
    {
        metadata.value = Node::map(without(&metadata.value, &["namespace"]), 0..0);
    }
    let decoded = |(entry, text): (&Entry, Option<Text>)| {
        let text = if entry.value.is_null() { Some(Text::EMPTY) } else { text };
        let text = text.filter(|_| entry.value.as_scalar().is_some());
        Entry::new(entry.key.clone(), text.map_or_else(|| entry.value.clone(), string))
    };
    let entries: Vec<_> = consumer::entries(resource).into_iter().map(decoded).collect();
    if !entries.is_empty() {
        fields.push(Entry::new(string("data"), Node::map(entries, 0..0)));
    }
    Node::map(fields, resource.node.range())
}
