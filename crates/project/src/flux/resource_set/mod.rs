//! The objects that a ResourceSet of the Flux Operator makes.

mod inputs;
mod template;

use rustc_hash::FxHashSet;

pub use self::inputs::has_providers;
use super::objects::{Applied, Lookup, OPERATOR, Reference, is};
use super::overlay::with_common_metadata;
use crate::kustomize::tree::{items, map_of, mentions, string, with, with_at, word};
use crate::problem::Problem;
use crate::reads::Reads;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;

const MOST_OBJECTS: usize = 10_000;

pub fn is_resource_set(object: &Node) -> bool {
    is(object, OPERATOR, "ResourceSet")
}

/// Whether it is a ResourceSet that may lead to releases.
pub fn may_deploy(object: &Node) -> bool {
    let names_one = |it: &Node| {
        ["HelmRelease", "Kustomization"].iter().any(|kind| it.text().to_str().contains(kind))
    };
    let has_one = |key: &&str| object.at(&["spec", key]).is_some_and(|it| mentions(it, &names_one));
    is_resource_set(object) && ["resources", "resourcesTemplate", "steps"].iter().any(has_one)
}

/// The objects, all that was read for them, and the inputs that do not arrive in them.
pub fn objects(
    set: &Applied,
    lookup: Lookup<'_>,
) -> Result<(Vec<Node>, Reads, Vec<Problem>), Problem> {
    let spec = set.node.get("spec").unwrap_or(&set.node);
    let inputs = inputs::of(set, lookup)?;
    let (mut objects, mut seen, mut reads) =
        (Vec::new(), FxHashSet::default(), vec![inputs.reads.clone()]);
    let templates = items(spec, &["steps"]).iter().chain([spec]).flat_map(|step| {
        let whole = step.get("resourcesTemplate").map(|it| it.text().clone());
        items(step, &["resources"]).iter().map(yaml::emit).chain(whole)
    });
    let mut problems = Vec::new();
    for text in templates.map(|it| template::with_braces(&it)) {
        for input in &inputs.sets {
            let (made, spoilt) = template::run(&text, input).map_err(|it| inputs.excuse(it))?;
            problems.extend(spoilt);
            for object in made {
                let is_off = annotation(&object, "reconcile") == "disabled";
                let id = [&["kind"][..], &["metadata", "namespace"], &["metadata", "name"]];
                if !is_off && seen.insert(id.map(|keys| word(&object, keys).to_owned())) {
                    objects.extend(with_copied_data(object, set, lookup, &mut reads));
                }
            }
            if objects.len() > MOST_OBJECTS {
                return Err(Problem::not_checked(
                    format!("this makes over {MOST_OBJECTS} objects"),
                    None,
                ));
            }
        }
    }
    let objects = objects.iter().map(|it| with_common_metadata(it, spec)).collect();
    Ok((objects, Reads::after(&reads), problems))
}

fn annotation<'a>(object: &'a Node, name: &str) -> &'a str {
    word(object, &["metadata", "annotations", &format!("{OPERATOR}{name}")])
}

/// `None` if it is a copy of what only the cluster has.
fn with_copied_data(
    object: Node,
    set: &Applied,
    lookup: Lookup<'_>,
    reads: &mut Vec<Reads>,
) -> Option<Node> {
    let Some((namespace, name)) = annotation(&object, "copyFrom").split_once('/') else {
        return Some(object);
    };
    let written = map_of([("kind", object.get("kind")?.clone()), ("name", string(name))]);
    let written = with(&written, "namespace", string(namespace));
    let original = lookup.find(Reference::new(&written, set))?;
    reads.push(original.reads.clone());
    let data = ["data", "stringData", "type"]
        .into_iter()
        .filter_map(|key| Some((key, original.node.get(key)?)));
    Some(data.fold(object, |object, (key, data)| with_at(&object, &[key], data.clone())))
}
