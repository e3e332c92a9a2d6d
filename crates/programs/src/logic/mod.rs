//! What a table cannot say. A data file names a [`Check`] as a setting's kind, or after `@check`.

mod alertmanager;
mod collector;
mod coredns;
mod databases;
mod fluent_bit;
mod general;
mod grafana;
mod haproxy;
mod loki;
mod nginx;
mod others;
mod prometheus;
mod redis;
mod traefik;
mod vault;

use crate::check::{Checker, Setting};
use helmloupe_text::data::Node;

const ALL: &[&[Check]] = &[
    alertmanager::CHECKS,
    collector::CHECKS,
    coredns::CHECKS,
    databases::CHECKS,
    fluent_bit::CHECKS,
    general::CHECKS,
    grafana::CHECKS,
    haproxy::CHECKS,
    loki::CHECKS,
    nginx::CHECKS,
    others::CHECKS,
    prometheus::CHECKS,
    redis::CHECKS,
    traefik::CHECKS,
    vault::CHECKS,
    crate::languages::CHECKS,
];

pub fn named(name: &str) -> Option<&'static Check> {
    ALL.iter().copied().flatten().find(|check| check.name == name)
}

/// Gets the text after the `:` of its name in the data file.
type Function = fn(&mut Checker<'_>, Setting<'_>, &'static str);

#[derive(Debug)]
enum Body {
    Text(fn(&str) -> bool),
    Scalar(Function),
    Whole(Function),
}

#[derive(Debug)]
pub struct Check {
    name: &'static str,
    /// What it takes, as the object of a sentence.
    pub expects: &'static str,
    body: Body,
}

impl Check {
    /// Of a scalar, by its text alone.
    pub const fn text(
        name: &'static str,
        expects: &'static str,
        accepts: fn(&str) -> bool,
    ) -> Self {
        Self { name, expects, body: Body::Text(accepts) }
    }

    pub const fn scalar(name: &'static str, expects: &'static str, check: Function) -> Self {
        Self { name, expects, body: Body::Scalar(check) }
    }

    /// Of a map, a list or a statement.
    pub const fn whole(name: &'static str, check: Function) -> Self {
        Self { name, expects: "its settings", body: Body::Whole(check) }
    }

    pub fn takes(&self, node: &Node) -> bool {
        matches!(self.body, Body::Whole(_)) || node.as_scalar().is_some()
    }

    pub fn run(&self, checker: &mut Checker<'_>, setting: Setting<'_>, argument: &'static str) {
        match self.body {
            Body::Text(accepts) => checker.expect(setting, accepts(setting.text()), self.expects),
            Body::Scalar(check) | Body::Whole(check) => check(checker, setting, argument),
        }
    }
}
