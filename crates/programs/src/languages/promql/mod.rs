//! PromQL: its grammar, its types, and the functions of the version that runs.
//!
//! What Prometheus accepts only under a feature flag is accepted here.

mod lexer;
mod parser;
mod selector;

use std::ops::Range;

use crate::check::{Checker, Setting};

enum Refusal {
    Invalid {
        why: String,
        range: Range<usize>,
    },
    UnknownFunction(Range<usize>),
    /// LogQL, which Loki's rules hold in the same resources; a computed duration; or deep nesting.
    NotJudged,
}

fn refuse<T>(why: impl Into<String>, range: Range<usize>) -> Result<T, Refusal> {
    Err(Refusal::Invalid { why: why.into(), range })
}

/// `functions` is the type that lists them.
pub fn check(checker: &mut Checker<'_>, setting: Setting<'_>, functions: &'static str) {
    if setting.text().is_empty() {
        return;
    }
    let parsed =
        lexer::tokens(setting.text()).and_then(|it| parser::parse(&it, checker, functions));
    match parsed {
        Ok(()) | Err(Refusal::NotJudged) => {}
        Err(_) if checker.is_opaque(setting.value) => {}
        Err(Refusal::Invalid { why, range }) => checker.expression("PromQL", setting, range, why),
        Err(Refusal::UnknownFunction(part)) => {
            let place = checker.place_of(setting.value, part.clone());
            checker.unknown_name(
                "PromQL function",
                functions,
                setting.value.text().slice(part),
                place,
            );
        }
    }
}
