//! Flux's `${VARIABLE}`, in all its forms. It differs from the shell's: `$VARIABLE` is left alone,
//! and `:+` and `:?` give a default as `:-` does.

use std::ops::Range;

use regex::Regex;

use crate::inserted;
use crate::problem::Problem;
use helmloupe_text::{Text, TextBuilder, text};

const DEEPEST: usize = 100;
const LONGEST: usize = 16 << 20;
/// Trimming by a pattern tries every prefix.
const LONGEST_TRIMMED: usize = 4096;

pub trait Variables {
    /// `written` is the whole `${…}`. `None` if the variable is not set.
    fn value(&mut self, name: &str, written: &Text, has_default: bool) -> Option<Text>;

    /// Whether `$$` stands for `$`.
    fn unescapes(&self) -> bool;
}

pub fn expand(text: &Text, variables: &mut dyn Variables) -> Result<Text, Problem> {
    let (mut scanner, mut out) = (Scanner { text, at: 0, variables, depth: 0 }, TextBuilder::new());
    while let Some(length) = memchr::memchr(b'$', scanner.rest()) {
        out.push_slice(text, scanner.advance(length));
        if scanner.rest().starts_with(b"${") {
            out.push_text(&scanner.expression()?);
            scanner.check_length(out.len(), LONGEST)?;
        } else if scanner.rest().starts_with(b"$$") {
            let both = scanner.advance(2);
            out.push_slice(text, both.start + usize::from(scanner.variables.unescapes())..both.end);
        } else {
            out.push_slice(text, scanner.advance(1));
        }
    }
    out.push_slice(text, scanner.at..text.len());
    Ok(out.finish())
}

struct Scanner<'a> {
    text: &'a Text,
    at: usize,
    variables: &'a mut dyn Variables,
    depth: usize,
}

/// The longer of two that start alike comes first.
const OPERATORS: [&str; 18] = [
    ":=", ":-", ":?", ":+", "=", ":", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%",
    "%",
];

impl Scanner<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn advance(&mut self, length: usize) -> Range<usize> {
        self.at += length;
        self.at - length..self.at
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.rest().starts_with(wanted.as_bytes()) && !self.advance(wanted.len()).is_empty()
    }

    /// Takes a run of one character, and tells whether there was any.
    fn take_all(&mut self, wanted: &str) -> bool {
        std::iter::from_fn(|| self.take(wanted).then_some(())).count() > 0
    }

    fn check_length(&self, length: usize, longest: usize) -> Result<(), Problem> {
        let message = || format!("this substitution works on over {longest} bytes");
        match length <= longest {
            true => Ok(()),
            false => Err(Problem::not_checked(message(), self.text.spelt_at(self.at..self.at))),
        }
    }

    fn malformed(&self, start: usize) -> Problem {
        let message = "Flux takes this `${` for a variable, and cannot read it";
        Problem::refused(message, self.text.spelt_at(start..start + 2))
            .with_help("write `$${` to keep it as it is")
    }

    /// Starts at a `${`.
    fn expression(&mut self) -> Result<Text, Problem> {
        let start = self.advance(2).start;
        if self.depth >= DEEPEST {
            let message = format!("variables are nested over {DEEPEST} deep");
            return Err(Problem::not_checked(message, self.text.spelt_at(start..self.at)));
        }
        let wants_length = self.take("#");
        let is_letter = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_' || !it.is_ascii();
        let name = self.text.slice(self.advance(self.rest().iter().take_while(is_letter).count()));
        let operator =
            OPERATORS.into_iter().find(|it| !wants_length && self.take(it)).unwrap_or("");
        self.depth += 1;
        let arguments = self.arguments(operator)?;
        self.depth -= 1;
        let Some(arguments) = arguments.filter(|_| !name.is_empty() && self.take("}")) else {
            return Err(self.malformed(start));
        };
        let written = self.text.slice(start..self.at);
        let value = self.variables.value(&name.to_str(), &written, is_default(operator));
        let value = value.unwrap_or_default();
        if value.has_stand_in() {
            return Ok(value);
        } else if wants_length {
            return Ok(made_for(&value.len().to_string(), &written));
        }
        let takes_default = is_default(operator) && value.is_empty();
        let result = match (operator, arguments.as_slice()) {
            (_, parts) if takes_default => {
                Some(parts.iter().fold(Text::EMPTY, |all, part| text![all, part]))
            }
            ("," | ",," | "^" | "^^", _) => Some(recased(&value, operator)),
            (":", [offset, length @ ..]) => part(&value, offset, length.first()),
            ("/" | "//" | "/#" | "/%", [old, new @ ..]) => {
                let new = new.first();
                self.check_length(
                    (value.len() + 1).saturating_mul(new.map_or(0, Text::len)),
                    LONGEST,
                )?;
                Some(replaced(&value, operator, old, new))
            }
            ("#" | "##" | "%" | "%%", [pattern]) => {
                self.check_length(value.len().max(pattern.len()), LONGEST_TRIMMED)?;
                Some(trimmed(&value, operator, &pattern.to_str()).unwrap_or(value))
            }
            _ => Some(value),
        };
        let result = result.ok_or_else(|| self.malformed(start))?;
        // A default is written for its place, but hardly as a comment.
        let is_followed = self.depth == 0 && (!takes_default || result.as_bytes().contains(&b'#'));
        Ok(if is_followed { inserted::variable(&name.to_str(), &result, &written) } else { result })
    }

    /// `None` if they are malformed.
    fn arguments(&mut self, operator: &str) -> Result<Option<Vec<Text>>, Problem> {
        let mut all = Vec::new();
        match operator {
            _ if is_default(operator) => {
                while !self.rest().starts_with(b"}") && all.last().is_none_or(Option::is_some) {
                    all.push(self.argument(b"}", false)?);
                }
            }
            ":" => {
                all.push(self.argument(b":}", false)?);
                if self.take_all(":") {
                    all.push(self.argument(b"}", false)?);
                }
            }
            "/" | "//" | "/#" | "/%" => {
                all.push(self.argument(b"/", true)?.filter(|_| self.take_all("/")));
                if !self.rest().starts_with(b"}") {
                    all.push(self.argument(b"}", true)?);
                }
            }
            "#" | "##" | "%" | "%%" => all.push(self.argument(b"}", false)?),
            _ => {}
        }
        Ok(all.into_iter().collect())
    }

    /// One variable, or text up to one of `ends`. `None` if there is neither.
    fn argument(&mut self, ends: &[u8], unescapes: bool) -> Result<Option<Text>, Problem> {
        if self.rest().starts_with(b"${") {
            return self.expression().map(Some);
        }
        let mut out = TextBuilder::new();
        loop {
            match self.rest() {
                [b'$', b'$', ..] | [b'\\', b'/' | b'\\', ..] if unescapes => self.at += 1,
                [] | [b'$', b'{', ..] => break,
                [next, ..] if ends.contains(next) => break,
                _ => {}
            }
            out.push_slice(self.text, self.advance(1));
        }
        Ok(Some(out.finish()).filter(|it| !it.is_empty()))
    }
}

fn is_default(operator: &str) -> bool {
    OPERATORS[..5].contains(&operator)
}

fn made_for(new: &str, old: &Text) -> Text {
    let mut text = TextBuilder::new();
    text.push_for(new, old, 0);
    text.finish()
}

fn recased(value: &Text, operator: &str) -> Text {
    let written = value.to_str();
    let first = written.chars().next().map_or(0, char::len_utf8);
    let (changed, kept) = written.split_at(if operator.len() == 1 { first } else { written.len() });
    let changed =
        if operator.starts_with(',') { changed.to_lowercase() } else { changed.to_uppercase() };
    made_for(&(changed + kept), value)
}

/// `None` where Flux crashes.
fn part(value: &Text, offset: &Text, length: Option<&Text>) -> Option<Text> {
    let number = |text: &Text| text.to_str().parse::<isize>();
    let (Ok(offset), Ok(length)) = (number(offset), length.map(number).transpose()) else {
        return Some(value.clone());
    };
    let start = usize::try_from(offset).unwrap_or(value.len().saturating_add_signed(offset));
    let length = length.map_or(Ok(value.len()), usize::try_from).ok()?;
    Some(value.slice(start..start.saturating_add(length)))
}

fn replaced(value: &Text, operator: &str, old: &Text, new: Option<&Text>) -> Text {
    let (bytes, old) = (value.as_bytes(), old.as_bytes());
    let found = memchr::memmem::find_iter(bytes, old);
    let starts: Vec<_> = match operator {
        "/" => found.take(1).collect(),
        "//" => found.collect(),
        "/#" if new.is_some() && bytes.starts_with(old) => vec![0],
        "/%" if new.is_some() && bytes.ends_with(old) => vec![bytes.len() - old.len()],
        _ => Vec::new(),
    };
    let (mut out, mut done) = (TextBuilder::new(), 0);
    for start in starts {
        out.push_slice(value, std::mem::replace(&mut done, start + old.len())..start);
        new.into_iter().for_each(|new| out.push_text(new));
    }
    out.push_slice(value, done..value.len());
    out.finish()
}

/// For a suffix, Flux reverses the value and the pattern, and so spoils a `[…]` in it.
fn trimmed(value: &Text, operator: &str, pattern: &str) -> Option<Text> {
    let is_suffix = operator.starts_with('%');
    let turned = |it: &str| if is_suffix { it.chars().rev().collect() } else { it.to_owned() };
    let (written, pattern): (String, _) = (turned(value.as_str()?), wildcard(&turned(pattern))?);
    let ends = written.char_indices().map(|(at, it)| at + it.len_utf8());
    let mut matching = ends.filter(|end| pattern.is_match(&written[..*end]));
    let length = if operator.len() == 1 { matching.next() } else { matching.next_back() }?;
    Some(value.slice(if is_suffix { 0..value.len() - length } else { length..value.len() }))
}

/// `*` and `?` match a slash too.
fn wildcard(pattern: &str) -> Option<Regex> {
    let (mut translated, mut characters, mut in_class) = (String::new(), pattern.chars(), false);
    while let Some(character) = characters.next() {
        match (character, in_class) {
            ('*', false) => translated.push_str(".*"),
            ('?', false) => translated.push('.'),
            ('[', false) | (']' | '-' | '^', true) => {
                translated.push(character);
                in_class = character != ']';
            }
            ('\\', _) => translated.push_str(&regex::escape(&characters.next()?.to_string())),
            _ => translated.push_str(&regex::escape(&character.to_string())),
        }
    }
    Regex::new(&format!("(?s)^{translated}$")).ok()
}
