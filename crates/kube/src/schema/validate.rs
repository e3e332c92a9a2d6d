//! Comparing an object with its schema.

use super::cause::{Field, Surroundings};
use super::{Cause, Expected, Schema};
use crate::field::is_made_up;
use crate::served::{Unserved, unserved};
use crate::{Resource, Server};
use helmloupe_text::data::{Entry, Node};

#[derive(Clone, Debug)]
pub enum Problem {
    /// The map around the key cannot have it.
    UnknownField {
        /// The built-in type of that map.
        within: Option<&'static str>,
        cause: Option<Cause>,
    },
    /// Other versions of Kubernetes have the field in this type.
    OtherVersion(&'static str, Unserved),
    /// The key is the start of what was meant to be the text of this entry's block scalar.
    OutsideBlock(Entry),
    WrongType(Expected),
}

#[derive(Clone, Debug)]
pub struct Misfit {
    /// The key at fault, or the nearest one above the value at fault.
    pub key: Node,
    pub value: Node,
    /// Whether the schema is Kubernetes' own, and not a CustomResourceDefinition's.
    pub is_built_in: bool,
    pub problem: Problem,
}

impl Misfit {
    /// Whether it is one of some lines that are indented wrongly, and so missing somewhere else.
    pub fn is_astray(&self) -> bool {
        match &self.problem {
            Problem::UnknownField { cause, .. } => {
                matches!(
                    cause,
                    Some(Cause::TooShallow(_) | Cause::ItemTooShallow(_) | Cause::TooDeep(_))
                )
            }
            Problem::OutsideBlock(_) => true,
            Problem::WrongType(_) | Problem::OtherVersion(..) => false,
        }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.problem, Problem::UnknownField { .. })
    }
}

/// Everything in `resource` that does not fit.
pub fn validate<'a>(resource: &'a Resource, schema: Schema<'a>, server: Server) -> Vec<Misfit> {
    let minor = server.minor_or_newest();
    let minor = unserved(resource.api_version(), resource.kind(), minor).is_none().then_some(minor);
    let mut walk = Walk { resource, minor, above: Vec::new(), misfits: Vec::new() };
    walk.visit(&resource.node, schema, None);
    walk.misfits
}

struct Walk<'a> {
    resource: &'a Resource,
    /// `None` if the cluster does not serve the kind at all.
    minor: Option<u64>,
    above: Vec<Field<'a>>,
    misfits: Vec<Misfit>,
}

impl<'a> Walk<'a> {
    fn add(&mut self, key: &Node, value: &Node, schema: Schema<'_>, problem: Problem) {
        let is_built_in = matches!(schema, Schema::BuiltIn(_));
        self.misfits.push(Misfit { key: key.clone(), value: value.clone(), is_built_in, problem });
    }

    fn visit(&mut self, node: &'a Node, schema: Schema<'a>, item_before: Option<&'a Node>) {
        match schema.expected() {
            Expected::Anything => {}
            _ if is_made_up(node) => {}
            expected if !expected.accepts(node) => {
                let key = self.above.last().map_or(node, |(entry, _)| &entry.key);
                self.add(key, node, schema, Problem::WrongType(expected));
            }
            Expected::List => self.visit_items(node, schema.item()),
            _ => self.visit_entries(node, schema, item_before),
        }
    }

    fn visit_items(&mut self, list: &'a Node, schema: Schema<'a>) {
        let mut before = None;
        for item in list.items() {
            let known = self.misfits.len();
            self.visit(item, schema, before);
            if !self.misfits[known..].iter().any(Misfit::is_astray) {
                before = Some(item);
            }
        }
    }

    fn visit_entries(&mut self, map: &'a Node, schema: Schema<'a>, item_before: Option<&'a Node>) {
        let mut before: Option<&Entry> = None;
        for entry in map.entries() {
            let known = self.misfits.len();
            let around = Surroundings { map, schema, above: &self.above, before, item_before };
            match self.place_of(entry, &around) {
                Ok(inner) => {
                    self.above.push((entry, schema));
                    self.visit(&entry.value, inner, None);
                    self.above.pop();
                    before = Some(entry);
                }
                Err(problem) => self.add(&entry.key, &entry.value, schema, problem),
            }
            // Of equal keys only the last reaches the server.
            let counts =
                || map.entry(&entry.name().to_str()).is_none_or(|last| std::ptr::eq(last, entry));
            if self.misfits.len() > known && !counts() {
                self.misfits.truncate(known);
            }
        }
    }

    /// The schema of an entry's value, or why the entry cannot be here.
    fn place_of(
        &self,
        entry: &Entry,
        around: &Surroundings<'a, '_>,
    ) -> Result<Schema<'a>, Problem> {
        if let Some(block) =
            around.before.filter(|it| self.resource.has_left(&it.value, &entry.key))
        {
            return Err(Problem::OutsideBlock(block.clone()));
        }
        let (name, within) = (entry.name().to_str(), around.schema.name());
        let Some(inner) = around.schema.field(&name) else {
            let is_printed = self.resource.indented_by(entry.key.range().start).is_some();
            return Err(Problem::UnknownField { within, cause: around.cause(&name, is_printed) });
        };
        let lacking = self.minor.and_then(|minor| around.schema.lacks(&name, minor));
        if let Some((within, why)) = within.zip(lacking) {
            return Err(Problem::OtherVersion(within, why));
        }
        // Labels may have any key, but `annotations:` with a map under it is not meant as one.
        let is_too_big = entry.value.as_scalar().is_none() && inner.expected() == Expected::String;
        match (is_too_big && around.schema.is_free_map()).then(|| around.outer_home(&name)) {
            Some(cause @ Some(_)) => Err(Problem::UnknownField { within, cause }),
            _ => Ok(inner),
        }
    }
}
