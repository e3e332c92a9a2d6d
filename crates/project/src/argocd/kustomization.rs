//! A source that is a kustomization.

use std::path::Path;

use super::variables::Variables;
use crate::fields::{Fields, combined, empty_map, string};
use crate::kustomize::Build;
use crate::reader::Reader;
use crate::release::Release;
use helmloupe_text::data::Node;

/// `model` is the release of the source, without a chart.
pub fn releases(
    variables: &Variables,
    reader: &Reader,
    folder: &Path,
    model: &Release,
) -> Vec<Release> {
    let settings = variables.source.field("kustomize");
    let edits = settings.map(|settings| edits(settings, variables, reader, folder));
    let build = Build::of(folder, edits.as_ref(), reader);
    let mut releases = build.releases(folder, &model.declared, reader);
    for release in &mut releases {
        let own = std::mem::replace(&mut release.cluster, model.cluster.clone());
        settings.into_iter().for_each(|settings| release.take_capabilities(settings));
        release.cluster.kube_version = release.cluster.kube_version.take().or(own.kube_version);
        release.cluster.api_versions.extend(own.api_versions);
        release.environment.clone_from(&model.environment);
        if release.declared.kind == model.declared.kind {
            release.namespace.clone_from(&model.namespace);
        }
    }
    releases
}

/// What Argo CD has `kustomize edit` write into the kustomization.
fn edits(settings: &Node, variables: &Variables, reader: &Reader, folder: &Path) -> Node {
    let expanded = |map: &Node| {
        combined(&empty_map(), map, |_, _, it| Some(it.saying(variables.expand(it.text()))))
    };
    let list = |items: Vec<Node>| Node::list(items, 0..0);
    let mut edits = empty_map();
    for key in ["namePrefix", "nameSuffix", "namespace", "patches", "replicas"] {
        edits = settings.field(key).map_or(edits.clone(), |value| edits.with(key, value.clone()));
    }
    if let Some(annotations) = settings.field("commonAnnotations") {
        let expands = settings.is_on("commonAnnotationsEnvsubst");
        let annotations = if expands { expanded(annotations) } else { annotations.clone() };
        edits = edits.with("commonAnnotations", annotations);
    }
    if let Some(labels) = settings.field("commonLabels").map(expanded) {
        edits =
            match (settings.is_on("labelWithoutSelector"), settings.get("labelIncludeTemplates")) {
                (false, _) => edits.with("commonLabels", labels),
                (true, in_templates) => {
                    let entry = empty_map().with("pairs", labels);
                    let entry = in_templates
                        .map_or(entry.clone(), |it| entry.with("includeTemplates", it.clone()));
                    edits.with("labels", list(vec![entry]))
                }
            };
    }
    let is_there = |it: &&Node| {
        !settings.is_on("ignoreMissingComponents")
            || reader.is_folder(&reader.join(folder, &*it.text().to_str()))
    };
    let components = settings.list("components").iter().filter(is_there).cloned();
    let images = settings.list("images").iter().map(|it| image(it, variables));
    edits.with("components", list(components.collect())).with("images", list(images.collect()))
}

/// `[NAME=]IMAGE[:TAG][@DIGEST]` as an entry of a kustomization's `images`.
fn image(written: &Node, variables: &Variables) -> Node {
    let text = variables.expand(written.text());
    let find = |wanted: u8, from: usize, to: usize| {
        memchr::memrchr(wanted, &text.as_bytes()[from..to]).map(|at| from + at)
    };
    let start = find(b'=', 0, text.len()).map_or(0, |at| at + 1);
    let digest = find(b'@', start, text.len()).unwrap_or(text.len());
    let tag = find(b':', find(b'/', start, digest).unwrap_or(start), digest).unwrap_or(digest);
    let parts = [
        ("name", if start > 0 { 0..start - 1 } else { 0..tag }),
        ("newName", if start > 0 { start..tag } else { 0..0 }),
        ("newTag", tag + 1..digest),
        ("digest", digest + 1..text.len()),
    ];
    let parts = parts.into_iter().filter(|(_, range)| !range.is_empty());
    parts.fold(empty_map(), |entry, (key, range)| entry.with(key, string(text.slice(range))))
}
