//! The part of a Kustomization or of a post-renderer that Flux hands to kustomize.

use crate::kustomize::tree::{items, map_of, string, with, yes};
use crate::kustomize::with_pairs;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;

/// As the fields of a kustomization file.
pub fn of(spec: &Node) -> Node {
    let as_text = |it: &Node| string(yaml::emit(it));
    let with_text =
        |it: &Node| it.get("patch").map_or(it.clone(), |patch| with(it, "patch", as_text(patch)));
    // Older versions of the API have these two, as trees.
    let merges = items(spec, &["patchesStrategicMerge"]).iter().map(as_text).collect();
    let operations = items(spec, &["patchesJson6902"]).iter().map(with_text).collect();
    let older = [("patchesStrategicMerge", merges), ("patchesJson6902", operations)];
    let same = ["patches", "images", "namePrefix", "nameSuffix"];
    let same = same.into_iter().filter_map(|key| Some((key, spec.get(key)?.clone())));
    map_of(same.chain(older.map(|(key, items)| (key, Node::list(items, 0..0)))))
}

/// An object with the `commonMetadata` of the spec that applies it.
pub fn with_common_metadata(object: &Node, spec: &Node) -> Node {
    ["labels", "annotations"].into_iter().fold(object.clone(), |object, key| {
        with_pairs(&object, &["metadata", key], spec.at(&["commonMetadata", key]))
    })
}

/// What adds a HelmRelease's `commonMetadata` to each object, and to nothing inside it.
pub fn of_common_metadata(spec: &Node) -> impl Iterator<Item = Node> {
    let transformers = [("labels", "LabelTransformer"), ("annotations", "AnnotationsTransformer")];
    transformers.into_iter().filter_map(|(key, kind)| {
        let field = map_of([("path", string(format!("metadata/{key}"))), ("create", yes())]);
        Some(map_of([
            ("apiVersion", string("builtin")),
            ("kind", string(kind)),
            (key, spec.at(&["commonMetadata", key])?.clone()),
            ("fieldSpecs", Node::list(vec![field], 0..0)),
        ]))
    })
}
