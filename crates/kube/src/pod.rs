//! Pods and their containers.

use helmloupe_text::data::{Node, Type};

#[derive(Clone, Copy, Debug)]
pub struct Pod<'a> {
    pub metadata: Option<&'a Node>,
    pub spec: &'a Node,
}

/// When a container runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Init,
    Main,
}

#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub node: &'a Node,
    pub stage: Stage,
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map_or(&[], Node::items)
}

impl<'a> Pod<'a> {
    /// Init containers first.
    pub fn containers(self) -> impl Iterator<Item = Container<'a>> {
        [("initContainers", Stage::Init), ("containers", Stage::Main)].into_iter().flat_map(
            move |(key, stage)| {
                items(self.spec, key).iter().map(move |node| Container { node, stage })
            },
        )
    }

    pub fn labels(self) -> Option<&'a Node> {
        self.metadata?.get("labels")
    }

    pub fn volumes(self) -> &'a [Node] {
        items(self.spec, "volumes")
    }

    /// Each ConfigMap or Secret that a volume brings in.
    pub fn mounted(self) -> Vec<Mounted<'a>> {
        let mut mounted = Vec::new();
        for volume in self.volumes() {
            let projected = volume.get("projected").map_or(&[][..], |p| items(p, "sources"));
            for holder in std::iter::once(volume).chain(projected) {
                for (field, kind) in [("configMap", "ConfigMap"), ("secret", "Secret")] {
                    let Some(source) = holder.get(field) else { continue };
                    let name = source.get("name").or_else(|| source.get("secretName"));
                    mounted.extend(name.map(|name| Mounted { volume, source, kind, name }));
                }
            }
        }
        mounted
    }

    /// Each use of a ConfigMap or Secret, in a volume or in the environment.
    pub fn references(self) -> Vec<Reference<'a>> {
        let in_volume = |Mounted { volume, source, kind, name }| Reference {
            volume: Some(volume),
            source,
            kind,
            name,
        };
        let mut references: Vec<_> = self.mounted().into_iter().map(in_volume).collect();
        for container in self.containers() {
            let single =
                container.list("env").iter().filter_map(|variable| variable.get("valueFrom"));
            for entry in single.chain(container.list("envFrom")).flat_map(Node::entries) {
                let kind = match entry.key.as_str() {
                    Some("configMapKeyRef" | "configMapRef") => "ConfigMap",
                    Some("secretKeyRef" | "secretRef") => "Secret",
                    _ => continue,
                };
                let source = &entry.value;
                references.extend(source.get("name").map(|name| Reference {
                    volume: None,
                    source,
                    kind,
                    name,
                }));
            }
        }
        references
    }
}

/// A pod's use of a ConfigMap or Secret.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    /// `None` if it is for the environment.
    pub volume: Option<&'a Node>,
    source: &'a Node,
    pub kind: &'static str,
    pub name: &'a Node,
}

impl<'a> Reference<'a> {
    pub fn is_optional(&self) -> bool {
        self.source.get("optional").and_then(Node::kind) == Some(Type::Bool(true))
    }

    /// The keys that it asks for by name.
    pub fn keys(&self) -> Vec<&'a Node> {
        let holders = std::iter::once(self.source).chain(items(self.source, "items"));
        holders.filter_map(|holder| holder.get("key")).collect()
    }
}

/// A ConfigMap or Secret in a pod's volume.
#[derive(Clone, Copy, Debug)]
pub struct Mounted<'a> {
    pub volume: &'a Node,
    /// The `configMap` or `secret` map, which may hold `items` and `optional`.
    pub source: &'a Node,
    pub kind: &'static str,
    pub name: &'a Node,
}

impl<'a> Container<'a> {
    pub fn name(self) -> &'a str {
        self.node.get("name").and_then(Node::as_str).unwrap_or_default()
    }

    pub fn image(self) -> &'a str {
        self.node.get("image").and_then(Node::as_str).unwrap_or_default()
    }

    /// The image without its tag or digest.
    pub fn repository(self) -> &'a str {
        let image = self.image().split('@').next().unwrap_or_default();
        match image.rsplit_once(':') {
            Some((repository, tag)) if !tag.contains('/') => repository,
            _ => image,
        }
    }

    /// The items of one of its lists: `env`, `ports`, `volumeMounts`, `command`.
    pub fn list(self, key: &str) -> &'a [Node] {
        items(self.node, key)
    }

    /// `command`, then `args`.
    pub fn command_line(self) -> impl Iterator<Item = &'a Node> {
        self.list("command").iter().chain(self.list("args"))
    }
}
