//! Traefik's rules: ``Host(`shop.example.com`) && !PathPrefix(`/admin`)``. They are Go expressions.
//!
//! A flag of the server chooses between the matchers of version 2 and 3, so both are accepted
//! unless the flags are known.

use std::ops::Range;

use super::regex::refused_by_go;
use crate::check::{Checker, Setting};

type Refusal = (Range<usize>, String);

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    /// Where each matcher is named, and how many values it has.
    matchers: Vec<(Range<usize>, usize)>,
}

/// `matchers` is the type that lists them.
pub fn check(checker: &mut Checker<'_>, setting: Setting<'_>, matchers: &'static str) {
    let source = setting.text();
    if source.is_empty() || checker.is_opaque(setting.value) {
        return;
    }
    let mut parser = Parser { source, rest: source, matchers: Vec::new() };
    if let Err((part, why)) = parser.rule() {
        return checker.expression("rule", setting, part, why);
    }
    let known = checker.table.get(matchers).into_iter().flat_map(|it| &it.fields);
    let is_known = |name: &str| known.clone().any(|it| it.name.eq_ignore_ascii_case(name));
    let mut names = parser.matchers.into_iter().map(|(name, _)| name);
    if let Some(part) = names.find(|part| !is_known(&source[part.clone()])) {
        let place = checker.place_of(setting.value, part.clone());
        checker.unknown_name("matcher", matchers, setting.value.text().slice(part), place);
    }
}

/// Reports what only the syntax of version 2 has.
pub fn version_2(checker: &mut Checker<'_>, setting: Setting<'_>) {
    let source = setting.text();
    let mut parser = Parser { source, rest: source, matchers: Vec::new() };
    if checker.is_opaque(setting.value) || parser.rule().is_err() {
        return;
    }
    for (part, values) in parser.matchers {
        let why = match &source[part.clone()] {
            name @ ("Headers" | "HeadersRegexp" | "HostHeader") => {
                format!("version 3 has no `{name}`")
            }
            name if values > 1 && !name.starts_with("Header") && !name.starts_with("Query") => {
                format!("since version 3, `{name}` takes one value; join several with `||`")
            }
            _ => continue,
        };
        checker.expression("rule", setting, part, why);
    }
}

impl Parser<'_> {
    fn at(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    fn takes(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn refuse<T>(&self, why: &str) -> Result<T, Refusal> {
        Err((self.at()..self.at() + 1, why.into()))
    }

    fn rule(&mut self) -> Result<(), Refusal> {
        let mut open = 0usize;
        loop {
            while self.takes("!") || self.takes("(").then(|| open += 1).is_some() {}
            self.matcher()?;
            while open > 0 && self.takes(")") {
                open -= 1;
            }
            if !self.takes("&&") && !self.takes("||") {
                return match (open, self.rest) {
                    (0, "") => Ok(()),
                    (_, "") => self.refuse("a `(` is not closed"),
                    _ => self.refuse("matchers are joined by `&&` or `||`"),
                };
            }
        }
    }

    fn matcher(&mut self) -> Result<(), Refusal> {
        let (name, rest) = self.rest.split_at(
            self.rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(self.rest.len()),
        );
        let (place, mut values) = (self.at()..self.at() + name.len(), 0);
        self.rest = rest;
        if name.is_empty() || !self.takes("(") {
            return self.refuse("a matcher such as Host(`example.com`) is expected");
        }
        loop {
            let (start, value) = (self.at(), self.string()?);
            if let Some((why, _)) =
                value.filter(|_| name == "PathRegexp").and_then(|it| refused_by_go(&it))
            {
                return Err((start..self.at(), why));
            }
            let has_more = self.takes(",");
            values += 1;
            if self.takes(")") {
                self.matchers.push((place, values));
                return Ok(());
            } else if !has_more {
                return self.refuse("`)` is expected");
            }
        }
    }

    /// Its text, if it is in backticks.
    fn string(&mut self) -> Result<Option<String>, Refusal> {
        let (is_raw, mut is_escaped) = (self.takes("`"), false);
        if !is_raw && !self.takes("\"") {
            return self.refuse("a value goes in backticks or double quotes");
        }
        let ends = |c: char| {
            let ends = c == if is_raw { '`' } else { '"' } && !is_escaped;
            is_escaped = !is_raw && c == '\\' && !is_escaped;
            ends
        };
        let Some((inside, rest)) = self.rest.split_once(ends) else {
            return self.refuse("the value does not end");
        };
        self.rest = rest;
        Ok(is_raw.then(|| inside.into()))
    }
}
