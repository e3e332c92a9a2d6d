//! The functions that templates can call, by topic.
//!
//! A function is ordinary typed Rust and one line in its topic's table:
//!
//! ```text
//! functions! {
//!     "trimSuffix" => Change, trim_suffix;
//!     "regexMatch" | "mustRegexMatch" => Derive, regex_match;
//! }
//!
//! fn trim_suffix(suffix: &Text, text: &Text) -> Text { … }
//! ```
//!
//! [`adapter`] lists the parameter and result types, and [`Flow`] what a line can say of origins.

/// Declares a topic's table, `FUNCTIONS`.
macro_rules! functions {
    ($($($name:literal)|+ => $flow:ident, $function:expr;)*) => {
        pub(super) static FUNCTIONS: &[$crate::functions::Definition] = &[$(
            $crate::functions::Definition {
                names: &[$($name),+],
                flow: $crate::functions::Flow::$flow,
                run: |call| call.invoke($function),
            }
        ),*];
    };
}

mod access;
mod adapter;
mod arithmetic;
mod base;
mod casing;
mod certificate;
mod compact_json;
mod comparison;
mod conversion;
mod date;
mod date_methods;
mod decimal;
mod decoders;
mod defaults;
mod dicts;
mod digest;
mod encoders;
mod flow;
mod lists;
mod merging;
#[cfg(test)]
mod origins;
mod password;
mod path;
mod printing;
mod prose;
mod random;
mod reflection;
mod regex;
mod strings;
mod url;
mod version;

use std::sync::LazyLock;

pub use access::{Method, values_method};
pub use adapter::{Call, Outcome, Random, Rest, wrong_arity};
pub use flow::Flow;
use rustc_hash::FxHashMap;

use super::Kind;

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
    encoders::FUNCTIONS,
    password::FUNCTIONS,
    path::FUNCTIONS,
    random::FUNCTIONS,
    regex::FUNCTIONS,
    url::FUNCTIONS,
    version::FUNCTIONS,
];

pub struct Definition {
    names: &'static [&'static str],
    flow: Flow,
    run: fn(&Call) -> Outcome,
}

/// A function under one of its names.
pub struct Function {
    pub name: &'static str,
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
                definition.names.iter().map(move |name| Function { name, definition })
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
