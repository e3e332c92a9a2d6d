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
        pub(super) static FUNCTIONS: &[$crate::functions::definition::Definition] = &[$(
            $crate::functions::definition::Definition {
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
mod definition;
mod dicts;
mod digest;
mod durations;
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
mod registry;
mod strings;
mod url;
mod version;

pub use access::{Method, values_method};
pub use adapter::{Call, Outcome, Random, Rest, wrong_arity};
pub use flow::Flow;
pub use registry::{Function, function_names};
