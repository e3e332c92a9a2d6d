//! What Flux and Argo CD write into a kustomization file before they build it.

use super::settings::Settings;
use super::tree::{with_entry, with_items, with_strings, without, word};
use helmloupe_text::data::Node;

/// `edits` has the fields of a kustomization. A scalar replaces the file's, and a map or a list is
/// added to it. An image or a replica count that the file has too is changed in its place.
pub fn edited(file: &Node, edits: &Node) -> Node {
    edits.entries().iter().filter(|it| !it.value.is_null()).fold(file.clone(), |file, entry| {
        let (key, new) = (entry.name().to_str(), &entry.value);
        let value = match Settings(&file).get(&key) {
            Some(old) if old.is_map() && new.is_map() => with_strings(old, new),
            Some(old) if old.is_list() && new.is_list() => {
                let is_by_name = key == "images" || key == "replicas";
                let mut items = old.items().to_vec();
                for item in new.items() {
                    let is_it = |it: &&mut Node| word(it, &["name"]) == word(item, &["name"]);
                    match items.iter_mut().find(is_it).filter(|_| is_by_name) {
                        Some(known) => *known = updated(known, item),
                        None => items.push(item.clone()),
                    }
                }
                with_items(old, items)
            }
            _ => new.clone(),
        };
        with_entry(&file, &entry.key, value)
    })
}

/// A tag and a digest together name one version.
fn updated(old: &Node, new: &Node) -> Node {
    let has_version = new.get("newTag").or(new.get("digest")).is_some();
    let old = if has_version { without(&without(old, "newTag"), "digest") } else { old.clone() };
    new.entries().iter().fold(old, |all, it| with_entry(&all, &it.key, it.value.clone()))
}
