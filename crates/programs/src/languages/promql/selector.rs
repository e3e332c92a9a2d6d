//! Selectors, lists of labels, ranges and offsets.

use super::lexer::{Kind, Token, unquoted};
use super::parser::{Parsed, Parser, Type, Typed};
use super::{Refusal, refuse};
use crate::languages::regex::refused_by_go;
use crate::units;

impl<'a> Parser<'a> {
    fn label(&mut self) -> Parsed<Token<'a>> {
        match self.peek() {
            token if token.kind == Kind::Word && !token.text.contains(':') => Ok(self.next()),
            token if token.kind == Kind::String && !self.checker.is_before("2.50") => {
                Ok(self.next())
            }
            _ => self.unexpected("a label's name"),
        }
    }

    /// Runs `item` for each part of a list that `close` ends. A last comma is allowed.
    fn list(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.takes(&[close]) {
            item(self)?;
            if !self.takes(&[","]) && !self.peek().is(close) {
                return self.unexpected(&format!("`,` or `{close}`"));
            }
        }
        Ok(())
    }

    pub fn labels(&mut self) -> Parsed<Vec<&'a str>> {
        self.expect("(")?;
        let mut labels = Vec::new();
        self.list(")", |parser| parser.label().map(|label| labels.push(label.text)))?;
        Ok(labels)
    }

    pub fn selector(&mut self) -> Parsed {
        let first = self.peek();
        let is_named = first.kind == Kind::Word && self.next().kind == Kind::Word;
        let mut selects = is_named || self.is_in_info;
        if self.takes(&["{"]) {
            self.list("}", |parser| {
                parser.matcher(is_named).map(|is_strict| selects |= is_strict)
            })?;
        }
        if !is_named && self.peek().is_any(&["!=", "!~"]) && self.ahead(1).kind == Kind::String {
            return Err(Refusal::NotJudged);
        }
        let whole = self.since(first.start, Type::Vector);
        if selects {
            Ok(whole)
        } else {
            refuse("a selector needs a name, or a matcher that an empty label fails", whole.range)
        }
    }

    /// Whether it may fail for a label that is not there.
    fn matcher(&mut self, is_named: bool) -> Parsed<bool> {
        let label = self.label()?;
        if label.kind == Kind::String && self.peek().is_any(&[",", "}"]) {
            return Ok(true);
        }
        let operator = self.peek();
        if !self.takes(&["=", "!=", "=~", "!~"]) {
            return self.unexpected("`=`, `!=`, `=~` or `!~`");
        }
        if self.peek().kind != Kind::String {
            return self.unexpected("a value in quotes");
        }
        let spelt = self.next();
        let value = unquoted(spelt);
        if is_named && label.text == "__name__" {
            return refuse("the metric is named twice", label.range());
        }
        if let Some((why, _)) =
            operator.text.ends_with('~').then(|| refused_by_go(&value)).flatten()
        {
            return refuse(why, spelt.range());
        }
        Ok(match operator.text {
            "=" => !value.is_empty(),
            "!=" => value.is_empty(),
            "=~" => !matches!(value.as_str(), "" | ".*"),
            _ => true,
        })
    }

    /// Ranges, subqueries, `offset` and `@`.
    pub fn modifiers(&mut self, mut inner: Typed, mut is_selector: bool) -> Parsed {
        let mut takes_offset = is_selector;
        loop {
            let token = self.peek();
            if self.takes(&["["]) {
                self.duration()?;
                let is_subquery = self.takes(&[":"]);
                if is_subquery && !self.peek().is("]") {
                    self.duration()?;
                }
                self.expect("]")?;
                if inner.kind != Type::Vector || !(is_subquery || is_selector) {
                    let why = "a range follows a selector, and a subquery such as `[5m:]` an instant vector";
                    return refuse(why, token.range());
                }
                (inner.kind, takes_offset) = (Type::Range, true);
            } else if self.takes(&["offset", "@"]) {
                if !takes_offset {
                    return refuse(
                        "`offset` and `@` follow a selector or a subquery",
                        token.range(),
                    );
                }
                self.takes(&["+", "-"]);
                if token.is("offset") { self.duration_operand()? } else { self.time()? }
            } else if !(takes_offset && self.takes(&["anchored", "smoothed"])) {
                return Ok(self.since(inner.range.start, inner.kind));
            }
            is_selector = false;
        }
    }

    fn time(&mut self) -> Parsed<()> {
        match self.peek().kind {
            Kind::Number | Kind::Duration => _ = self.next(),
            _ if self.takes(&["start", "end"]) => {
                self.expect("(").and_then(|()| self.expect(")"))?
            }
            _ => return self.unexpected("a time"),
        }
        Ok(())
    }

    fn duration(&mut self) -> Parsed<()> {
        let first = self.peek();
        self.duration_operand()?;
        while !self.checker.is_before("3.4") && self.takes(&["+", "-", "*", "/", "%", "^"]) {
            self.duration_operand()?;
        }
        let is_all = self.since(first.start, Type::Scalar).range == first.range();
        match is_all && units::prometheus_duration(first.text) == Some(0) {
            true => refuse("a duration must be more than 0", first.range()),
            false => Ok(()),
        }
    }

    fn duration_operand(&mut self) -> Parsed<()> {
        let token = self.peek();
        let is_computed = token.is("(") || (token.kind == Kind::Word && self.ahead(1).is("("));
        match token.kind {
            Kind::Duration => _ = self.next(),
            Kind::Number if !self.checker.is_before("2.54") => _ = self.next(),
            _ if is_computed && !self.checker.is_before("3.4") => return Err(Refusal::NotJudged),
            _ => return self.unexpected("a duration such as `5m`"),
        }
        Ok(())
    }
}
