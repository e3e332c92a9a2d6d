//! Every function, by its name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::{
    Call, Flow, Outcome, access, arithmetic, base, casing, certificate, comparison, conversion,
    date, decoders, defaults, dicts, digest, durations, encoders, lists, merging, password, path,
    printing, prose, random, reflection, regex, strings, url, version,
};
use crate::{Helm, Kind};

#[rustfmt::skip]
static TOPICS: &[&[Definition]] = &[
    access::FUNCTIONS,
    arithmetic::FUNCTIONS,
    casing::FUNCTIONS,
    comparison::FUNCTIONS,
    conversion::FUNCTIONS,
    defaults::FUNCTIONS,
    dicts::FUNCTIONS,
    lists::FUNCTIONS,
    merging::FUNCTIONS,
    printing::FUNCTIONS,
    prose::FUNCTIONS,
    reflection::FUNCTIONS,
    strings::FUNCTIONS,
    base::FUNCTIONS,
    certificate::FUNCTIONS,
    date::FUNCTIONS,
    decoders::FUNCTIONS,
    digest::FUNCTIONS,
    durations::FUNCTIONS,
    encoders::FUNCTIONS,
    password::FUNCTIONS,
    path::FUNCTIONS,
    random::FUNCTIONS,
    regex::FUNCTIONS,
    url::FUNCTIONS,
    version::FUNCTIONS,
];

/// A function under one of its names.
pub struct Function {
    pub name: &'static str,
    /// The oldest Helm for which a template may name it.
    pub since: Helm,
    definition: &'static Definition,
}

impl Call<'_> {
    /// Hands the arguments to one of Sprig's or Helm's functions.
    pub fn pass_to(&self, function: &str) -> Outcome {
        Function::named(function.as_bytes()).ok_or_else(|| self.undefined(function))?.call(self)
    }
}

impl Function {
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        static BY_NAME: LazyLock<FxHashMap<&[u8], Function>> = LazyLock::new(|| {
            let definitions = TOPICS.iter().copied().flatten();
            let functions = definitions.flat_map(|definition| {
                definition.names.iter().map(move |name| Function {
                    name,
                    since: since(name),
                    definition,
                })
            });
            let mut by_name = FxHashMap::default();
            by_name.reserve(functions.clone().count());
            by_name.extend(functions.map(|function| (function.name.as_bytes(), function)));
            by_name
        });
        BY_NAME.get(name)
    }

    #[inline]
    pub fn call(&self, call: &Call) -> Outcome {
        let outcome = (self.definition.run)(call);
        match outcome.as_ref().map(|result| &result.kind) {
            Ok(Kind::String(text)) => call.context.budget.spend_text(text)?,
            Ok(Kind::List(list)) => call.context.budget.spend(list.made_items())?,
            _ => {}
        }
        if call.context.settings.traced && self.definition.flow != Flow::Move {
            return self.definition.flow.mark(self.name, call, outcome?);
        }
        outcome
    }
}

/// Every function that a chart can call, with those that the evaluator runs itself.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    let listed = TOPICS.iter().copied().flatten().flat_map(|definition| definition.names);
    listed.copied().chain(["and", "or", "include", "tpl"])
}

fn since(name: &str) -> Helm {
    match name {
        "mustToYaml" | "mustToToml" => Helm::V4,
        _ if durations::FUNCTIONS.iter().any(|it| it.names.contains(&name)) => Helm::V4_2_4,
        _ => Helm::V3,
    }
}
