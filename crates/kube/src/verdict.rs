//! All that an API server would say of one object.

use crate::field::Review;
use crate::schema::{self, Misfit};
use crate::{Basis, Refusal, Resource, Server, Syntax, apply, custom, validation};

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
