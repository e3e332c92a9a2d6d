//! Strategic merge, as kustomize does it. That differs from kubectl in the order of lists.

use indexmap::IndexMap;

use super::object::Kind;
use super::tree::{as_string, with_items, without};
use crate::problem::Problem;
use helmloupe_text::data::{Content, Entry, Node, Style};
use helmloupe_text::{Text, text};

const DIRECTIVE: &str = "$patch";

/// `None` if the patch deletes it. Without a built-in `kind`, every list is replaced whole.
pub fn merge(kind: Option<&Kind>, old: &Node, patch: &Node) -> Result<Option<Node>, Problem> {
    let kind = kind.filter(|kind| kind.is_built_in()).map(|kind| kind.name.as_str());
    Merge { kind }.node(Some(old), Some(patch), ["", ""])
}

struct Merge<'a> {
    kind: Option<&'a str>,
}

/// The key above a node's own, and its own. An item has those of its list.
type Under<'a> = [&'a str; 2];

#[derive(PartialEq, Eq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

impl Merge<'_> {
    /// The fields that identify the items of a list that is merged. None do in a list of scalars.
    fn keys(&self, under: Under<'_>) -> Option<&'static [&'static str]> {
        const CONTAINERS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];
        let kind = self.kind?;
        Some(match under {
            ["metadata", "finalizers"] | ["spec", "podCIDRs"] => &[],
            ["metadata", "ownerReferences"] => &["uid"],
            ["spec", key] if CONTAINERS.contains(&key) => &["name"],
            ["spec", "volumes" | "imagePullSecrets" | "drivers"] => &["name"],
            ["", "webhooks" | "secrets"] => &["name"],
            ["spec", "hostAliases"] => &["ip"],
            ["spec", "topologySpreadConstraints"] => &["topologyKey", "whenUnsatisfiable"],
            ["spec", "ports"] if kind == "Service" => &["port", "protocol"],
            [list, key] if CONTAINERS.contains(&list) => match key {
                "env" => &["name"],
                "ports" => &["containerPort", "protocol"],
                "volumeMounts" => &["mountPath"],
                "volumeDevices" => &["devicePath"],
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Also visits what the patch does not name, since kustomize drops empty values there.
    fn node(
        &self,
        old: Option<&Node>,
        patch: Option<&Node>,
        under: Under<'_>,
    ) -> Result<Option<Node>, Problem> {
        if patch.is_some_and(Node::is_null) {
            return Ok(None);
        }
        let present = old.filter(|old| !old.is_null());
        let Some(shape) = present.or(patch) else {
            return Ok(old.filter(|null| !null.text().is_empty()).cloned());
        };
        if let Some(patch) = patch.filter(|patch| shape_of(patch) != shape_of(shape)) {
            let (new, old) = (shape_of(patch), shape_of(shape));
            let message = format!("kustomize cannot merge this {new} into the {old} that is there");
            return Err(Problem::refused(message, patch.place()));
        }
        match (shape.content(), self.keys(under)) {
            (Content::Map(_), _) => self.map(shape, present, patch, under),
            (Content::List(_), Some(keys)) => self.list(shape, present, patch, keys, under),
            // The new scalar is written in the style of the old one.
            (Content::Scalar(old), _) if old.style != Style::Plain => {
                Ok(Some(as_string(patch.unwrap_or(shape))))
            }
            _ => Ok(Some(patch.unwrap_or(shape).clone())),
        }
    }

    fn map(
        &self,
        shape: &Node,
        old: Option<&Node>,
        patch: Option<&Node>,
        [_, own]: Under<'_>,
    ) -> Result<Option<Node>, Problem> {
        let (shape, old) = match (directive(patch)?, patch) {
            (Directive::Delete, _) => return Ok(None),
            (Directive::Replace, Some(patch)) => (patch, None),
            _ => (shape, old),
        };
        let patch = patch.map(|patch| without(patch, DIRECTIVE));
        let is_new = |it: &&Entry| old.and_then(|old| old.position(it.name().as_bytes())).is_none();
        let added = patch.iter().flat_map(Node::effective_entries).filter(is_new);
        let mut entries = Vec::new();
        for entry in old.into_iter().flat_map(Node::effective_entries).chain(added) {
            let key = entry.name().to_str();
            let (before, change) =
                (old.and_then(|it| it.get(&key)), patch.as_ref().and_then(|it| it.entry(&key)));
            if let Some(value) = self.node(before, change.map(|it| &it.value), [own, &key])? {
                let stays = before.is_some_and(Node::is_map);
                entries.push(change.filter(|_| !stays).unwrap_or(entry).with_value(value));
            }
        }
        let is_same = entries.len() == shape.entries().len()
            && entries.iter().zip(shape.entries()).all(|(new, old)| new.value.is(&old.value));
        Ok(Some(if is_same { shape.clone() } else { shape.with_content(Content::Map(entries)) }))
    }

    fn list(
        &self,
        shape: &Node,
        old: Option<&Node>,
        patch: Option<&Node>,
        keys: &[&str],
        under: Under<'_>,
    ) -> Result<Option<Node>, Problem> {
        let is_directive = |it: &&Node| it.entries().len() == 1 && it.get(DIRECTIVE).is_some();
        let (directives, changes): (Vec<_>, Vec<_>) =
            patch.map_or(&[][..], Node::items).iter().partition(is_directive);
        let old = match directive(directives.first().copied())? {
            Directive::Delete => return Ok(None),
            Directive::Replace => &[],
            Directive::Merge => old.map_or(&[][..], Node::items),
        };
        if let Some(key) = keys.first() {
            let is_nameless = |item: &&Node| item.get(key).is_none();
            if let Some(item) = changes.iter().copied().find(is_nameless) {
                let message =
                    format!("kustomize merges this list by `{key}`, which this item lacks");
                return Err(Problem::not_checked(message, item.place()));
            } else if changes.is_empty() && old.iter().any(|item| is_nameless(&item)) {
                return Ok(Some(shape.clone()));
            }
        }
        // With two keys, an item that leaves out the second is taken for one that has it. It is
        // then merged with nothing, and lost.
        let is_lost = |change: &Node| {
            let is_like = |it: &Node| {
                let (ours, theirs) = (identity(change, keys), identity(it, keys));
                ours.0 == theirs.0 && ours.1.is_empty() != theirs.1.is_empty()
            };
            let is_there = |it: &Node| identity(it, keys) == identity(change, keys);
            keys.len() > 1 && old.iter().any(is_like) && !old.iter().any(is_there)
        };
        let mut pairs: IndexMap<_, [Vec<&Node>; 2]> = IndexMap::new();
        let changes = changes.into_iter().filter(|change| !is_lost(change));
        for (side, item) in changes.map(|it| (1, it)).chain(old.iter().map(|it| (0, it))) {
            pairs.entry(identity(item, keys)).or_default()[side].push(item);
        }
        // The patch's items come first; but with two keys in use, only those that are new.
        if pairs.keys().any(|identity| !identity.1.is_empty()) {
            pairs.sort_by_cached_key(|_, [before, _]| {
                before.last().and_then(|last| old.iter().position(|it| it.is(last)))
            });
        }
        let mut items = Vec::new();
        for [before, changes] in pairs.values() {
            let change = changes.first().copied();
            let is_replaced = directive(change)? == Directive::Replace;
            let merged = self.node(before.first().copied(), change, under)?;
            // An old item that was not merged in place is put back over the result.
            let put_back = before.last().filter(|_| before.len() > 1 || is_replaced);
            items.extend(merged.map(|merged| put_back.map_or(merged, |it| (*it).clone())));
        }
        let is_same = items.len() == shape.items().len()
            && items.iter().zip(shape.items()).all(|(new, old)| new.is(old));
        Ok(Some(if is_same { shape.clone() } else { with_items(shape, items) }))
    }
}

fn identity(item: &Node, keys: &[&str]) -> (Text, Text) {
    let under = |at| keys.get(at).and_then(|key: &&str| item.get(key)).map(|it| it.text().clone());
    (under(0).unwrap_or_else(|| item.text().clone()), under(1).unwrap_or_default())
}

fn directive(patch: Option<&Node>) -> Result<Directive, Problem> {
    let Some(node) = patch.and_then(|it| it.get(DIRECTIVE)) else { return Ok(Directive::Merge) };
    match node.as_str() {
        Some("merge") => Ok(Directive::Merge),
        Some("replace") => Ok(Directive::Replace),
        Some("delete") => Ok(Directive::Delete),
        _ => Err(Problem::refused(
            text!["`$patch` is `merge`, `replace` or `delete`, not `", node.text(), "`"],
            node.place(),
        )),
    }
}

fn shape_of(node: &Node) -> &'static str {
    match node.content() {
        Content::Scalar(_) => "scalar",
        Content::List(_) => "list",
        Content::Map(_) => "map",
    }
}
