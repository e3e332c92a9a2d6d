//! All that an API server would say of one object.

use crate::field::Review;
use crate::schema::{self, Misfit, Schema};
use crate::{Refusal, Resource, Server, Syntax, apply, custom, validation};
use helmloupe_text::data::Node;

/// What an object is judged by.
#[derive(Clone, Debug)]
pub enum Basis {
    BuiltIn,
    /// The schema in its CustomResourceDefinition.
    Definition(Node),
    /// The schema that helmloupe has for this kind. The cluster may have another version of it.
    Table(Node),
    /// Its definition serves only these API versions.
    Unserved(Vec<String>),
    /// Nothing but its metadata can be checked.
    Unknown,
}

impl Basis {
    /// Of `definitions`, which are CustomResourceDefinitions, the first that applies counts.
    pub fn of<'a>(resource: &Resource, definitions: impl IntoIterator<Item = &'a Node>) -> Self {
        if Schema::built_in(resource).is_some() {
            return Self::BuiltIn;
        }
        custom::basis(resource, definitions)
    }

    pub fn custom_schema(&self) -> Option<&Node> {
        match self {
            Self::Definition(schema) | Self::Table(schema) => Some(schema),
            _ => None,
        }
    }

    pub fn schema(&self, resource: &Resource) -> Schema<'_> {
        Schema::built_in(resource).unwrap_or(Schema::Resource(self.custom_schema()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub misfits: Vec<Misfit>,
    pub refusals: Vec<Refusal>,
    /// Whether its definition has a pattern or a CEL rule that could not be evaluated.
    pub is_partial: bool,
}

impl Verdict {
    pub fn of(resource: &Resource, basis: &Basis, server: Server) -> Self {
        let schema = basis.schema(resource);
        let is_typed = !resource.api_version().is_empty() && !resource.kind().is_empty();
        let misfits =
            if is_typed { schema::validate(resource, schema, server) } else { Vec::new() };
        let review = Review::new(server, &misfits);
        let object = review.of(&resource.node);
        let mut is_partial = false;
        match basis {
            _ if !is_typed => _ = object.needs("apiVersion kind"),
            // What is missing is then only somewhere else.
            _ if misfits.iter().any(Misfit::is_astray) => {}
            Basis::BuiltIn => validation::built_in(resource, object),
            Basis::Definition(schema) | Basis::Table(schema) => {
                validation::metadata(object, Syntax::DnsName);
                is_partial = !custom::check(&review, object, schema);
            }
            // An aggregated API may take other names than a custom resource does.
            Basis::Unknown if resource.name().contains(':') => {
                validation::metadata(object, Syntax::PathSegment)
            }
            Basis::Unserved(_) | Basis::Unknown => validation::metadata(object, Syntax::DnsName),
        }
        apply::check(object, schema, server.apply);
        let mut refusals = review.refusals.into_inner();
        // The first demand that a value fails says enough.
        let mut seen = rustc_hash::FxHashSet::default();
        refusals
            .retain(|it| it.place.node.as_scalar().is_none() || seen.insert(it.place.node.id()));
        Self { misfits, refusals, is_partial }
    }

    pub fn is_clean(&self) -> bool {
        self.misfits.is_empty() && self.refusals.is_empty() && !self.is_partial
    }
}
