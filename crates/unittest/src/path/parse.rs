//! The syntax of paths.

use std::cmp::Ordering;

use super::filter::{Accepts, Filter, Term};
use super::{BadPath, Slice, Step};
use helmloupe_template::pattern::Pattern;
use helmloupe_text::data::{Node, Style, Type};

const DEEPEST_FILTER: usize = 32;
const NAME_ENDS: [char; 11] = ['.', '[', ')', ' ', '&', '|', '=', '!', '>', '<', '~'];
const OPERATORS: [(&str, Accepts); 6] = [
    ("==", |it| it.is_some_and(Ordering::is_eq)),
    ("!=", |it| it.is_none_or(Ordering::is_ne)),
    (">=", |it| it.is_some_and(Ordering::is_ge)),
    ("<=", |it| it.is_some_and(Ordering::is_le)),
    (">", |it| it.is_some_and(Ordering::is_gt)),
    ("<", |it| it.is_some_and(Ordering::is_lt)),
];

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

pub fn path(text: &str) -> Result<Vec<Step>, BadPath> {
    let mut parser = Parser { rest: text, depth: 0 };
    let steps = parser.whole();
    let column = text[..text.len() - parser.rest.len()].chars().count() + 1;
    steps.map_err(|cause| BadPath { cause, column })
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// White space before it is dropped, whether or not it follows.
    fn eat_spaced(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.eat(token)
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn whole(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        if !self.eat("$") && !self.rest.is_empty() && !self.rest.starts_with(['.', '[']) {
            steps.push(self.child(&NAME_ENDS)?);
        }
        steps.extend(self.steps()?);
        if self.rest.is_empty() {
            Ok(steps)
        } else {
            Err("this cannot stand here; write a key with such characters as [\"key\"]")
        }
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            let step = if self.eat("..") {
                steps.push(Step::Descend);
                if self.rest.starts_with('[') {
                    continue;
                }
                self.child(if self.depth == 0 { &NAME_ENDS[..2] } else { &NAME_ENDS })?
            } else if self.eat(".") {
                self.child(&NAME_ENDS)?
            } else if self.eat("[?(") {
                let filter = self.group()?;
                self.eat("]").then_some(()).ok_or("a filter ends with `)]`")?;
                match steps.last() {
                    Some(Step::Descend) => Step::Test(filter),
                    _ => Step::Filter(filter),
                }
            } else if self.eat("[") {
                self.brackets()?
            } else {
                return Ok(steps);
            };
            if self.eat("~") {
                steps.push(match step {
                    Step::Children(names) if self.rest.is_empty() => Step::Keys(Some(names)),
                    Step::All if self.rest.is_empty() => Step::Keys(None),
                    _ => return Err("`~` can only follow the last key"),
                });
            } else {
                steps.push(step);
            }
        }
    }

    fn child(&mut self, ends: &[char]) -> Parsed<Step> {
        match self.until(|it| ends.contains(&it)) {
            "" => Err("a key is missing"),
            "*" => Ok(Step::All),
            name if self.rest == "~" => {
                self.rest = "";
                Ok(Step::Keys(Some(vec![unescaped(name)])))
            }
            name => Ok(Step::Children(vec![unescaped(name)])),
        }
    }

    fn brackets(&mut self) -> Parsed<Step> {
        let step = if self.rest.trim_start().starts_with(['\'', '"']) {
            let mut names = vec![self.quoted_key()?];
            while self.eat_spaced(",") {
                names.push(self.quoted_key()?);
            }
            Step::Children(names)
        } else {
            match self.until(|it| it == ']').trim() {
                "*" => Step::All,
                union => Step::Items(union.split(',').map(slice).collect::<Parsed<_>>()?),
            }
        };
        if self.eat_spaced("]") { Ok(step) } else { Err("`]` is missing") }
    }

    fn quoted_key(&mut self) -> Parsed<String> {
        let quote = ["'", "\""].into_iter().find(|it| self.eat_spaced(it));
        let (quote, mut key) = (quote.ok_or("a key in quotes is missing")?, String::new());
        loop {
            key += self.until(|it| it == '\\' || quote.starts_with(it));
            if self.eat(quote) {
                return Ok(key);
            }
            self.eat("\\").then_some(()).ok_or("the closing quote is missing")?;
            let escaped = [quote, "\\"].into_iter().find(|it| self.eat(it));
            key += escaped.ok_or("only the quote and `\\` can be escaped")?;
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Filter>) -> Parsed<Filter> {
        if self.depth == DEEPEST_FILTER {
            return Err("filters nest too deeply");
        }
        self.depth += 1;
        let filter = parse(self);
        self.depth -= 1;
        filter
    }

    /// What follows a `(`, with its `)`.
    fn group(&mut self) -> Parsed<Filter> {
        let all = |this: &mut Self| this.joined("&&", Self::condition).map(Filter::All);
        let filter = self.nested(|this| this.joined("||", all).map(Filter::Any))?;
        if self.eat_spaced(")") { Ok(filter) } else { Err("an operator or `)` is missing") }
    }

    fn joined(
        &mut self,
        by: &str,
        part: impl Fn(&mut Self) -> Parsed<Filter>,
    ) -> Parsed<Vec<Filter>> {
        let mut parts = vec![part(self)?];
        while self.eat_spaced(by) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn condition(&mut self) -> Parsed<Filter> {
        if self.eat_spaced("!") {
            return Ok(Filter::Not(Box::new(self.nested(Self::condition)?)));
        } else if self.eat("(") {
            return self.group();
        }
        let left = self.term()?;
        if self.eat_spaced("=~") {
            let pattern = Pattern::compile(self.regex()?.as_bytes());
            return Ok(Filter::Matches(
                left,
                pattern.map_err(|_| "the regular expression is not valid")?,
            ));
        }
        Ok(match OPERATORS.into_iter().find(|(spelling, _)| self.eat(spelling)) {
            Some((_, accepts)) => Filter::Compare(left, accepts, self.term()?),
            None => Filter::Alone(left),
        })
    }

    fn regex(&mut self) -> Parsed<String> {
        const FORM: &str = "a regular expression stands between two `/`";
        self.eat_spaced("/").then_some(()).ok_or(FORM)?;
        let mut source = String::new();
        loop {
            source += self.until(|it| it == '/' || it == '\\');
            match [("/", ""), ("\\/", "/"), ("\\\\", "\\\\"), ("\\", "\\")]
                .iter()
                .find(|it| self.eat(it.0))
            {
                Some((_, "")) => return Ok(source),
                Some((_, meaning)) => source += meaning,
                None => return Err(FORM),
            }
        }
    }

    fn term(&mut self) -> Parsed<Term> {
        let literal =
            |text: &str, kind| Term::Literal(Node::scalar(text.into(), kind, Style::Plain, 0..0));
        if self.eat_spaced("@") {
            return self.steps().map(Term::Here);
        } else if self.eat("$") {
            return self.steps().map(Term::Root);
        } else if let Some(quote) = ["'", "\""].into_iter().find(|it| self.eat(it)) {
            let text = self.until(|it| quote.starts_with(it));
            return self
                .eat(quote)
                .then(|| literal(text, Type::String))
                .ok_or("the closing quote is missing");
        }
        let word = self.until(|it| !it.is_ascii_alphanumeric() && !".-".contains(it));
        let kind = match word {
            "true" | "false" => Type::Bool(word == "true"),
            "null" => Type::Null,
            _ => Type::Float(
                word.parse().map_err(|_| "expected `@`, a number, or a string in quotes")?,
            ),
        };
        Ok(literal(word, kind))
    }
}

fn unescaped(name: &str) -> String {
    name.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}

fn slice(text: &str) -> Parsed<Slice> {
    const FORM: &str = "brackets hold an index, a range, `*`, a filter, or a key in quotes";
    let number =
        |part: &str| Some(part.trim()).filter(|it| !it.is_empty()).map(str::parse).transpose();
    let numbers: Vec<Option<i64>> =
        text.split(':').map(number).collect::<Result<_, _>>().map_err(|_| FORM)?;
    match numbers[..] {
        [Some(at)] => Ok(Slice::One(at)),
        [from, to] => Ok(Slice::Range { from, to, step: 1 }),
        [from, to, step] if step != Some(0) => {
            Ok(Slice::Range { from, to, step: step.unwrap_or(1) })
        }
        _ => Err(FORM),
    }
}
