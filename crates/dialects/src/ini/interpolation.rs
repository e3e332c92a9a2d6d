//! What configparser does when a program asks for a value: `[DEFAULT]`, `%%` and `%(name)s`.

use std::ops::Range;

use super::python_sections::{Section, Setting, python_quoted};
use helmloupe_formats::decoded::{Allowance, Decoded};
use helmloupe_formats::{Expansion, ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::text;

const DEEPEST_REFERENCE: usize = 10;

/// What an inherited setting costs beyond its bytes.
const ENTRY_COST: usize = 16;

pub struct Interpolator<'a> {
    source: &'a Text,
    defaults: Option<&'a Section<'a>>,
    /// A default may name an option that only the other sections have.
    has_other_sections: bool,
    allowance: Allowance,
}

/// The option that the program asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    section: &'a Section<'a>,
    setting: &'a Setting<'a>,
}

impl Request<'_> {
    fn describe(self) -> Text {
        let (option, section) = (python_quoted(self.setting.key), python_quoted(self.section.name));
        text!["option ", option, " in section ", section, " contains an interpolation key "]
    }
}

impl<'a> Interpolator<'a> {
    pub fn new(source: &'a Text, defaults: Option<&'a Section>, has_other_sections: bool) -> Self {
        Self { source, defaults, has_other_sections, allowance: Allowance::for_text(source) }
    }

    /// The defaults that `section` does not override.
    pub fn inherited_by(
        &mut self,
        section: &Section,
        reading: &mut Reading,
    ) -> Vec<&'a Setting<'a>> {
        let mut inherited = Vec::new();
        for (name, setting) in self.defaults.iter().flat_map(|defaults| &defaults.settings) {
            let cost = ENTRY_COST + name.len() + setting.value.len();
            if let Err(error) = self.allowance.spend(cost, section.name.range()) {
                reading.error.get_or_insert(error);
                break;
            }
            inherited.extend((!section.settings.contains_key(name)).then_some(setting));
        }
        inherited
    }

    /// The value as the program gets it; `None`, with the error noted, if Python raises.
    pub fn value(
        &mut self,
        section: &'a Section,
        setting: &'a Setting,
        reading: &mut Reading,
    ) -> Option<Decoded> {
        let filled = self.expand(Request { section, setting }, &setting.value, 1, reading);
        let excused = section.is_default() && self.has_other_sections;
        match filled {
            Ok(value) => return Some(value),
            Err(Failure::Reference(_)) if excused => {}
            Err(Failure::Reference(error) | Failure::Syntax(error)) => {
                reading.error.get_or_insert(error);
            }
        }
        None
    }

    fn expand(
        &mut self,
        request: Request<'a>,
        raw: &Decoded,
        depth: usize,
        reading: &mut Reading,
    ) -> Result<Decoded, Failure> {
        let (mut value, mut done) = (Decoded::default(), 0);
        while let Some(offset) = memchr::memchr(b'%', &raw.bytes()[done..]) {
            let at = done + offset;
            value.copy_from(raw, done..at);
            if raw.bytes().get(at + 1) == Some(&b'%') {
                value.copy_from(raw, at..at + 1);
                done = at + 2;
                continue;
            }
            let name = self.name_in_reference(raw, at).map_err(Failure::Syntax)?;
            done = name.end + 2;
            let range = raw.places(at..done);
            if depth == 1 {
                reading.expansions.push(Expansion { range: range.clone() });
            }
            let target = self.look_up(request, &self.part(raw, name), range.clone())?;
            if depth == DEEPEST_REFERENCE && target.bytes().contains(&b'%') {
                let opening = "Recursion limit exceeded in value substitution: ";
                let message =
                    text![opening, request.describe(), "which cannot be substituted in 10 steps"];
                return Err(Failure::Reference(ParseError::new(message, range)));
            }
            value.put(self.expand(request, target, depth + 1, reading)?.bytes(), range.start);
        }
        value.copy_from(raw, done..raw.len());
        Ok(value)
    }

    fn part(&self, raw: &Decoded, range: Range<usize>) -> Text {
        let mut part = Decoded::default();
        part.copy_from(raw, range);
        part.text(self.source)
    }

    /// Where the name lies in the `%(name)s` that has to start at `at`.
    fn name_in_reference(&self, raw: &Decoded, at: usize) -> Result<Range<usize>, ParseError> {
        let rest = &raw.bytes()[at..];
        let close = memchr::memchr(b')', rest).filter(|&close| close > 2);
        let why = match (rest.get(1), close) {
            (Some(b'('), Some(close)) if rest.get(close + 1) == Some(&b's') => {
                return Ok(at + 2..at + close);
            }
            (Some(b'('), _) => "bad interpolation variable reference ",
            _ => "'%' must be followed by '%' or '(', found: ",
        };
        let message = text![why, python_quoted(self.part(raw, at..raw.len()))];
        Err(ParseError::new(message, raw.places(at..at + 1)))
    }

    fn look_up(
        &mut self,
        request: Request<'a>,
        name: &Text,
        range: Range<usize>,
    ) -> Result<&'a Decoded, Failure> {
        let lowered = name.to_str().to_lowercase();
        let mut scopes = std::iter::once(request.section).chain(self.defaults);
        let Some(target) = scopes.find_map(|scope| scope.settings.get(&lowered)) else {
            let (opening, ending) =
                ("Bad value substitution: ", " which is not a valid option name");
            let message = text![opening, request.describe(), python_quoted(name), ending];
            return Err(Failure::Reference(ParseError::new(message, range)));
        };
        self.allowance.spend(target.value.len(), range).map_err(Failure::Syntax)?;
        Ok(&target.value)
    }
}

enum Failure {
    /// Fails in whichever section the value is read.
    Syntax(ParseError),
    /// Depends on the options of the section.
    Reference(ParseError),
}
