//! What is refused only because of how an object is applied.

use crate::Apply;
use crate::field::{Field, distinct_by};
use crate::refusal::Reason;
use crate::schema::{Expected, Schema};
use crate::validation::MOST_ANNOTATION_BYTES;
use helmloupe_text::data::Node;

/// The lists of scalars that are sets, by the type that has them.
const SETS: &[(&str, &str)] = &[
    ("CSIDriverSpec", "volumeLifecycleModes"),
    ("Endpoint", "addresses"),
    ("NonResourcePolicyRule", "nonResourceURLs verbs"),
    ("ObjectMeta", "finalizers"),
    ("PodFailurePolicyOnExitCodesRequirement", "values"),
    ("ResourcePolicyRule", "apiGroups namespaces resources verbs"),
];

pub fn check(object: Field<'_>, schema: Schema<'_>, apply: Apply) {
    let metadata = object.get("metadata");
    let annotation = |name| metadata.get("annotations").get(name);
    match apply {
        Apply::ClientSide => {}
        Apply::Annotating => {
            let options = annotation("argocd.argoproj.io/sync-options").text();
            let is_copied =
                !options.contains("Replace=true") && !options.contains("ServerSideApply=true");
            let fits =
                !is_copied || object.node().map_or(0, least_json_size) <= MOST_ANNOTATION_BYTES;
            object.must(fits, "is too large for the annotation that Argo CD copies it to, so it needs `ServerSideApply=true`");
        }
        Apply::ServerSide => {
            // Argo CD names its hooks by itself.
            let is_named =
                metadata.get("name").is_set() || annotation("argocd.argoproj.io/hook").is_set();
            metadata.get("generateName").check(is_named, || Reason::Unnamed);
            lists(object, schema);
        }
    }
}

fn least_json_size(node: &Node) -> usize {
    let mut size = 0;
    node.walk(&mut |key, node| {
        let breaks = node.text().as_bytes().iter().filter(|it| matches!(it, b'"' | b'\n')).count();
        size +=
            key.map_or(0, |key| key.text().len() + r#""":"#.len()) + node.text().len() + breaks + 1;
    });
    size
}

/// Server-side apply must be able to tell the items of a built-in type's lists apart.
fn lists(map: Field<'_>, schema: Schema<'_>) {
    // The schemas inside a definition are replaced as a whole.
    if schema.name().is_none_or(|name| name == "CustomResourceValidation") {
        return;
    }
    for (_, field) in map.entries() {
        let Some(inner) = schema.field(field.name) else { continue };
        if inner.expected() != Expected::List {
            lists(field, inner);
            continue;
        }
        let is_set = |(holder, lists): &(&str, &str)| {
            schema.name() == Some(holder) && lists.split(' ').any(|it| it == field.name)
        };
        if SETS.iter().any(is_set) {
            distinct_by(field.items().map(|item| (item, item.text())), &Reason::SameKey);
        } else if (schema.name(), field.name) != (Some("ServiceAccount"), "imagePullSecrets") {
            keyed(field, &inner.merge_keys());
        }
        field.items().for_each(|item| lists(item, inner.item()));
    }
}

fn keyed<'a>(list: Field<'a>, keys: &[&'a str]) {
    let Some((first, rest)) = keys.split_first() else { return };
    for item in list.items().filter(|item| item.written().is_some_and(|it| it.is_null())) {
        item.refuse(Reason::Null);
    }
    let default = |key: &str| if key == "protocol" { "TCP" } else { "" };
    let keyed = list.items().map(|item| {
        let second = rest.first().map(|key| {
            let field = item.get(key);
            field.written().map_or(Some(default(key)), |it| it.as_str())
        });
        (item.get(first), (item.get(first).text(), second))
    });
    distinct_by(keyed, &Reason::SameKey);
}
