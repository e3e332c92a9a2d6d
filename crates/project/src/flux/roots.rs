//! The Kustomizations that Flux itself is installed with, one for each cluster.

use super::inventory::{File, Inventory};
use super::kustomization::Built;
use super::objects::{
    Applied, KUSTOMIZE, Lookup, OPERATOR, Objects, is, is_helm_release, is_kustomization,
};
use super::source::BOOTSTRAP;
use crate::kustomize;
use crate::kustomize::tree::{items, map_of, string, word};
use crate::reader::Reader;
use helmloupe_text::data::Node;

/// Each with its cluster's name, which is its folder.
pub fn find(inventory: &Inventory, reader: &Reader) -> Vec<(String, Applied)> {
    let may_hold = |it: &&File| (it.has_group(KUSTOMIZE) && it.has(BOOTSTRAP)) || it.has("sync:");
    let mut roots: Vec<(String, Applied)> = Vec::new();
    for file in inventory.files.iter().filter(may_hold) {
        for object in file.objects() {
            let root = match instance_in(&object.node) {
                Some(instance) => synced(instance, reader).map(|node| Applied { node, ..object }),
                None => is_bootstrap(&object, file, reader)
                    .then(|| as_it_applies_itself(object, reader)),
            };
            let name =
                |it: &Applied| reader.relative(&reader.at_top(word(&it.node, &["spec", "path"])));
            let is_new = |it: &Applied| roots.iter().all(|(known, _)| *known != name(it));
            roots.extend(root.filter(is_new).map(|it| (name(&it), it)));
        }
    }
    roots
}

fn is_bootstrap(object: &Applied, file: &File, reader: &Reader) -> bool {
    let folder = reader.at_top(word(&object.node, &["spec", "path"]));
    is_kustomization(&object.node)
        && object.name() == BOOTSTRAP
        && object.node.at(&["spec", "sourceRef"]).is_some()
        && (folder == reader.top() || file.path.starts_with(folder))
}

/// The kustomization beside it usually patches it.
fn as_it_applies_itself(root: Applied, reader: &Reader) -> Applied {
    let lookup = Lookup { cluster: &Objects::default(), elsewhere: &() };
    let is_it = |it: &Applied| is_kustomization(&it.node) && it.name() == root.name();
    let own = Built::of(root.clone(), 0, lookup, reader).objects.into_iter().find(is_it);
    own.map_or(root.clone(), |own| Applied { node: own.node, ..root })
}

/// The spec of a FluxInstance; or the same in the values of the chart that makes one.
fn instance_in(document: &Node) -> Option<&Node> {
    match document.get("kind") {
        None => document.get("instance"),
        Some(_) if is_helm_release(document) => document.at(&["spec", "values", "instance"]),
        Some(_) => document.get("spec").filter(|_| is(document, OPERATOR, "FluxInstance")),
    }
}

/// The Kustomization that the operator makes, if its folder is in this repository.
fn synced(instance: &Node, reader: &Reader) -> Option<Node> {
    let (path, url) = (instance.at(&["sync", "path"])?, instance.at(&["sync", "url"])?.as_str()?);
    let (folder, reader) = (reader.at_top(path.as_str()?), reader.branch());
    (reader.is_folder(&folder) && (folder != reader.top() || reader.is_own(url))).then_some(())?;
    let name = path.with_content(string(BOOTSTRAP).content().clone());
    let kind = instance.at(&["sync", "kind"]).cloned().unwrap_or_else(|| string("GitRepository"));
    let source = map_of([("kind", kind), ("name", name.clone())]);
    let root = map_of([
        ("apiVersion", string(format!("{KUSTOMIZE}v1"))),
        ("kind", string("Kustomization")),
        ("metadata", map_of([("name", name.clone()), ("namespace", name)])),
        ("spec", map_of([("path", path.clone()), ("sourceRef", source)])),
    ]);
    Some(kustomize::patched(root, items(instance, &["kustomize", "patches"])))
}
