//! One entry of `patches`, or of the two fields that it replaced.

use super::object::{Id, Object};
use super::settings::Settings;
use super::target::Target;
use super::tree::{with, with_at, without};
use super::{json_patch, manifests, merge};
use crate::problem::Problem;
use crate::reader::documents_in;
use helmloupe_formats::json;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

#[derive(Clone, Debug)]
pub enum Patch {
    Merge { patches: Vec<Node>, target: Option<Target>, renames: bool, changes_kind: bool },
    Json { operations: Vec<Node>, target: Target },
}

impl Patch {
    /// `entry` has its `target` and `options`.
    pub fn read(text: &Text, entry: Settings<'_>) -> Result<Self, Problem> {
        let target = entry.get("target").map(Target::read).transpose()?;
        let refused = |message| Err(Problem::refused(message, entry.0.place()));
        let documents = documents_in(text)?;
        if let Some(list) = documents.first().filter(|it| it.is_list()) {
            let Some(target) = target else { return refused("a JSON patch needs a `target`") };
            if text.trim().as_bytes().starts_with(b"[") && json::read(text).error.is_some() {
                let message =
                    "kustomize reads a patch that starts with `[` as JSON, and this is not";
                let help =
                    "put its keys and strings in double quotes, or start each operation with `- `";
                return Err(Problem::refused(message, list.place()).with_help(help));
            }
            return Ok(Self::Json { operations: list.items().to_vec(), target });
        }
        let patches = manifests::objects(text)?;
        if target.is_some() && patches.len() > 1 {
            return refused("a patch with a `target` can have only one document");
        }
        let allows = |key| entry.get("options").is_some_and(|it| Settings(it).is_true(key));
        let (renames, changes_kind) = (allows("allowNameChange"), allows("allowKindChange"));
        Ok(Self::Merge { patches, target, renames, changes_kind })
    }

    /// Without `is_complete`, the object that a patch is for may be one that is not here.
    pub fn apply(&self, objects: &mut Vec<Object>, is_complete: bool) -> Result<(), Problem> {
        let (patches, target) = match self {
            Self::Merge { patches, target, .. } => (patches, target),
            Self::Json { operations, target } => {
                for object in objects.iter_mut().filter(|it| target.selects(it)) {
                    object.remember_id();
                    object.set(json_patch::apply(object.node(), operations)?);
                }
                return Ok(());
            }
        };
        for patch in patches {
            let id = Id::of(patch);
            let is_chosen = |object: &Object| match target {
                Some(target) => target.selects(object),
                None => object.ids().any(|it| *it == id),
            };
            let chosen: Vec<_> = (0..objects.len()).filter(|at| is_chosen(&objects[*at])).collect();
            let wrong = match chosen.len() {
                0 if is_complete => Some("there is none"),
                2.. => Some("there are several"),
                _ => None,
            };
            if let Some(wrong) = wrong.filter(|_| target.is_none()) {
                let name = patch.at(&["metadata", "name"]).and_then(Node::place);
                return Err(Problem::refused(format!("this patch is for {id}, but {wrong}"), name));
            }
            for at in chosen.into_iter().rev() {
                match self.merged(&mut objects[at], patch)? {
                    Some(node) => objects[at].set(node),
                    None => _ = objects.remove(at),
                }
            }
        }
        Ok(())
    }

    fn merged(&self, object: &mut Object, patch: &Node) -> Result<Option<Node>, Problem> {
        let renames = matches!(self, Self::Merge { renames: true, .. });
        let changes_kind = matches!(self, Self::Merge { changes_kind: true, .. });
        if renames || changes_kind {
            object.remember_id();
        }
        let mut patch = without(patch, "apiVersion");
        if !changes_kind {
            patch = without(&patch, "kind");
        }
        let metadata = patch.get("metadata").map(|it| without(it, "namespace"));
        if let Some(metadata) = metadata {
            let metadata = if renames { metadata } else { without(&metadata, "name") };
            patch = with(&patch, "metadata", metadata);
        }
        let merged = merge::merge(Some(&object.id().kind), object.node(), &patch)?;
        // `$patch: replace` drops them too.
        let identity: [&[&str]; 4] =
            [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata", "namespace"]];
        let restore = |merged: Node, keys: &[&str]| match object.node().at(keys) {
            Some(old) if merged.at(keys).is_none() => with_at(&merged, keys, old.clone()),
            _ => merged,
        };
        Ok(merged.map(|merged| identity.into_iter().fold(merged, restore)))
    }
}
