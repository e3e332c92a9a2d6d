//! Making references follow the objects that a build has renamed or moved.

use rustc_hash::FxHashMap;

use super::configuration::{Configuration, Purpose};
use super::fields::{Field, changed};
use super::object::{Kind, Object};
use super::tree::{changed_children, items, string, with, word};
use crate::problem::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder, text};

pub fn follow_renames(
    objects: &mut [Object],
    configuration: &Configuration,
) -> Result<(), Problem> {
    let before = objects.to_vec();
    let mut renamed: FxHashMap<&str, Vec<&Object>> = FxHashMap::default();
    for object in &before {
        for id in &object.earlier {
            let same_name = renamed.entry(&id.name).or_default();
            if !same_name.last().is_some_and(|last| std::ptr::eq(*last, object)) {
                same_name.push(object);
            }
        }
    }
    if renamed.is_empty() {
        return Ok(());
    }
    for (object, referrer) in objects.iter_mut().zip(&before) {
        for (purpose, field) in configuration.all() {
            if let Purpose::Reference(target) = purpose
                && field.kind.selects(&referrer.first_id().kind)
            {
                let search = Search { renamed: &renamed, referrer, target, field };
                let node =
                    changed(object.node(), &field.path, false, &mut |it| search.updated(it))?;
                node.into_iter().for_each(|node| object.set(node));
            }
        }
    }
    Ok(())
}

struct Search<'a> {
    /// By each name that they have had.
    renamed: &'a FxHashMap<&'a str, Vec<&'a Object>>,
    referrer: &'a Object,
    target: &'a Kind,
    field: &'a Field,
}

impl Search<'_> {
    fn updated(&self, node: &Node) -> Result<Option<Node>, Problem> {
        if node.is_list() {
            return changed_children(node, |_, item| self.updated(item));
        }
        let name = node.get("name").unwrap_or(node);
        let Some(found) = self.referred_to(name, node.get("namespace"))? else { return Ok(None) };
        let new_name = renamed(name, &found.id().name);
        if !node.is_map() {
            return Ok(new_name);
        }
        let mut changed = new_name.map(|name| with(node, "name", name));
        let namespace = found.node().at(&["metadata", "namespace"]);
        if let Some(new) = namespace.filter(|it| it.text() != word(node, &["namespace"])) {
            changed = Some(with(changed.as_ref().unwrap_or(node), "namespace", new.clone()));
        }
        Ok(changed)
    }

    fn referred_to(
        &self,
        name: &Node,
        namespace: Option<&Node>,
    ) -> Result<Option<&Object>, Problem> {
        let Some(all) = name.as_str().and_then(|it| self.renamed.get(it)) else { return Ok(None) };
        let was =
            |object: &Object, kind: &Kind| object.earlier.iter().any(|it| kind.selects(&it.kind));
        let role = |key| word(self.referrer.node(), &["roleRef", key]);
        let is_role = self.field.path.ends_with(&["roleRef".into(), "name".into()]);
        let role = is_role.then(|| Kind::new(role("apiGroup"), "", role("kind")));
        let mut found = all.clone();
        found.retain(|it| {
            was(it, self.target) && role.iter().all(|role| was(it, role)) && self.can_see(it)
        });
        if let Some(namespace) = namespace {
            let was_there = |it: &&Object| it.first_id().namespace.as_deref() == namespace.as_str();
            match found.iter().any(was_there) {
                true => found.retain(was_there),
                false => found.retain(|it| it.id().namespace.as_deref() == namespace.as_str()),
            }
        }
        for may_lack in [true, false] {
            if found.len() > 1 {
                found.retain(|it| {
                    end_alike(&it.prefixes, &self.referrer.prefixes, may_lack)
                        && end_alike(&it.suffixes, &self.referrer.suffixes, may_lack)
                });
            }
        }
        if found.windows(2).any(|pair| pair[0].id().name != pair[1].id().name) {
            let message = text!["several objects were once called `", name.text(), "`"];
            return Err(Problem::refused(message, name.place()));
        }
        Ok(found.first().copied())
    }

    fn can_see(&self, other: &Object) -> bool {
        let (Some(ours), Some(theirs)) = (&self.referrer.id().namespace, &other.id().namespace)
        else {
            return true;
        };
        let is_bound = |it: &Node| {
            word(it, &["kind"]) == "ServiceAccount" && word(it, &["namespace"]) == theirs
        };
        ours == theirs
            || (other.id().kind.name == "ServiceAccount"
                && items(self.referrer.node(), &["subjects"]).iter().any(is_bound))
    }
}

/// The new name, in which the old one keeps its origins. `None` if they are the same.
fn renamed(old: &Node, new: &str) -> Option<Node> {
    let old = old.text();
    (old != new).then(|| match new.split_once(&*old.to_str()) {
        Some((prefix, suffix)) => string(text![prefix, old, suffix]),
        None => {
            let mut text = TextBuilder::new();
            text.push_for(new, old, 0);
            string(text.finish())
        }
    })
}

fn end_alike(ours: &[Text], theirs: &[Text], may_lack: bool) -> bool {
    match ours.is_empty() || theirs.is_empty() {
        true => may_lack || ours.len() == theirs.len(),
        false => ours.ends_with(theirs) || theirs.ends_with(ours),
    }
}
