//! What a kustomization does to the objects that it has gathered.

use super::configuration::{Configuration, Purpose};
use super::fields::Field;
use super::image::Image;
use super::object::{Kind, Object};
use super::patch::Patch;
use super::replacement::Replacement;
use super::tree::{as_string, changed_children, string, with, with_at, with_strings, word};
use crate::problem::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::text;

#[derive(Clone, Debug)]
pub struct Transformer {
    pub operation: Operation,
    /// It works on the configured fields of these purposes, and on its own `fields`.
    pub purposes: Vec<Purpose>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Patch(Patch),
    Replacement(Replacement),
    Namespace {
        name: Node,
        only_if_unset: bool,
        subjects: Subjects,
    },
    Prefix(Node),
    Suffix(Node),
    /// Labels or annotations.
    Pairs(Node),
    Replicas {
        name: Node,
        count: Node,
    },
    Image(Image),
}

/// Which subjects of a role binding are given the namespace.
#[derive(Clone, Copy, Debug)]
pub enum Subjects {
    NamedDefault,
    ServiceAccounts,
    None,
}

impl Transformer {
    pub fn new(operation: Operation, purposes: impl IntoIterator<Item = Purpose>) -> Self {
        Self { operation, purposes: purposes.into_iter().collect(), fields: Vec::new() }
    }

    /// Without `is_complete`, some objects of the real build are not among `objects`.
    pub fn apply(
        &self,
        objects: &mut Vec<Object>,
        configuration: &Configuration,
        is_complete: bool,
    ) -> Result<(), Problem> {
        let configured = configuration.all().filter(|row| self.purposes.contains(&row.0));
        let fields: Vec<_> = configured.map(|row| &row.1).chain(&self.fields).collect();
        match &self.operation {
            Operation::Patch(patch) => patch.apply(objects, is_complete),
            Operation::Replacement(replacement) => replacement.apply(objects, is_complete),
            Operation::Namespace { name, only_if_unset, subjects } => {
                let namespace = Namespace { name: as_string(name), only_if_unset: *only_if_unset };
                objects.iter_mut().try_for_each(|it| namespace.apply(it, *subjects, &fields))
            }
            Operation::Prefix(it) => {
                objects.iter_mut().try_for_each(|object| affix(object, it, true, &fields))
            }
            Operation::Suffix(it) => {
                objects.iter_mut().try_for_each(|object| affix(object, it, false, &fields))
            }
            Operation::Pairs(pairs) => {
                objects.iter_mut().try_for_each(|it| add_pairs(it, pairs, &fields))
            }
            Operation::Image(image) => {
                objects.iter_mut().try_for_each(|it| image.apply(it, &fields))
            }
            Operation::Replicas { name, count } => {
                let is_scaled = |it: &Object| {
                    it.ids().any(|id| name.text() == id.name.as_str())
                        && fields.iter().any(|field| field.kind.selects(&it.id().kind))
                };
                if is_complete && !objects.iter().any(is_scaled) {
                    let message = text!["no workload with replicas is called `", name.text(), "`"];
                    return Err(Problem::refused(message, name.place()));
                }
                objects.iter_mut().filter(|it| is_scaled(it)).try_for_each(|object| {
                    fields
                        .iter()
                        .try_for_each(|it| it.change(object, &mut |_| Ok(Some(count.clone()))))
                })
            }
        }
    }
}

struct Namespace {
    name: Node,
    only_if_unset: bool,
}

impl Namespace {
    fn apply(
        &self,
        object: &mut Object,
        subjects: Subjects,
        fields: &[&Field],
    ) -> Result<(), Problem> {
        if object.rendered.is_some_and(|it| it.keeps_namespace) {
            return Ok(());
        }
        object.remember_id();
        let (node, Kind { name: kind, group, .. }) =
            (object.node().clone(), object.id().kind.clone());
        if object.id().namespace.is_some()
            && let Some(name) = self.instead_of(node.at(&["metadata", "namespace"]))
        {
            object.set(with_at(&node, &["metadata", "namespace"], name));
        }
        let is_binding = kind == "RoleBinding" || kind == "ClusterRoleBinding";
        if let Some(list) = node.get("subjects").filter(|_| is_binding) {
            let moved =
                changed_children(list, |_, it| Ok::<_, Problem>(self.subject(it, subjects)))?;
            moved.into_iter().for_each(|it| object.set(with(object.node(), "subjects", it)));
        }
        let is_done = |field: &Field| {
            field.is_at(&["metadata", "namespace"])
                || (field.is_at(&["metadata", "name"]) && !group.is_empty())
                || (field.is_at(&["subjects", "namespace"]) && is_binding)
        };
        let mut others = fields.iter().filter(|field| !is_done(field));
        others.try_for_each(|it| it.change(object, &mut |old| Ok(self.instead_of(Some(old)))))
    }

    fn subject(&self, subject: &Node, wanted: Subjects) -> Option<Node> {
        let is_wanted = match wanted {
            Subjects::NamedDefault => word(subject, &["name"]) == "default",
            Subjects::ServiceAccounts => word(subject, &["kind"]) == "ServiceAccount",
            Subjects::None => false,
        };
        let name = self.instead_of(subject.get("namespace")).filter(|_| is_wanted)?;
        Some(with(subject, "namespace", name))
    }

    fn instead_of(&self, old: Option<&Node>) -> Option<Node> {
        let old = old.and_then(Node::as_str).unwrap_or_default();
        let stays = self.name.text() == old || (self.only_if_unset && !old.is_empty());
        (!stays).then(|| self.name.clone())
    }
}

fn affix(
    object: &mut Object,
    affix: &Node,
    is_prefix: bool,
    fields: &[&Field],
) -> Result<(), Problem> {
    let (affix, kind) = (affix.text(), object.first_id().kind.clone());
    if matches!(&*kind.name, "CustomResourceDefinition" | "APIService" | "Namespace") {
        return Ok(());
    }
    for field in fields.iter().filter(|field| field.kind.selects(&kind)) {
        if field.is_at(&["metadata", "name"]) {
            object.remember_id();
            if is_prefix { &mut object.prefixes } else { &mut object.suffixes }.push(affix.clone());
        }
        field.change(object, &mut |old| {
            let new = if is_prefix { text![affix, old.text()] } else { text![old.text(), affix] };
            Ok(Some(string(new)))
        })?;
    }
    Ok(())
}

fn add_pairs(object: &mut Object, pairs: &Node, fields: &[&Field]) -> Result<(), Problem> {
    fields.iter().try_for_each(|field| {
        field.change(object, &mut |old| match old.is_map() || (old.is_null() && field.creates) {
            true => Ok(Some(with_strings(old, pairs))),
            false if old.is_null() => Ok(None),
            false => Err(Problem::refused("kustomize expects a map here", old.place())),
        })
    })
}
