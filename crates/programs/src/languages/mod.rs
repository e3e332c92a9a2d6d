//! The languages that are written inside settings.

mod cron;
mod go_template;
mod matchers;
mod promql;
mod regex;
pub mod traefik_rule;

pub use go_template::go_template;
pub use regex::pcre;

use crate::logic::Check;

pub const CHECKS: &[Check] = &[
    Check::scalar("cron", "a schedule", cron::check),
    Check::scalar("go-regex", "a regular expression", regex::go_regex),
    Check::scalar("go-template", "a Go template", go_template),
    Check::scalar("matchers", "matchers", matchers::check),
    Check::scalar("promql", "a PromQL expression", promql::check),
    Check::scalar("traefik-rule", "a rule", traefik_rule::check),
    // Only its argument is used: the function's signature.
    Check::whole("promql-function", |_, _, _| {}),
];
