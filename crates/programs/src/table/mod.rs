//! A program's settings: named types, each a set of fields. A type is parsed when it is first needed.

mod kind;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use kind::{Kind, range};

use crate::{Outcome, Versions};

#[derive(Debug, thiserror::Error)]
#[error("a line that cannot be read: {0}")]
pub struct BadLine(pub &'static str);

/// Without comments, blank lines and indentation.
pub fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().map(str::trim_ascii).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn outcome(word: &str) -> Option<Outcome> {
    Some(match word {
        "refused" => Outcome::Refused,
        "dropped" => Outcome::Dropped,
        "fails" => Outcome::Fails,
        "ignored" => Outcome::Ignored,
        "misread" => Outcome::Misread,
        _ => return None,
    })
}

#[derive(Clone, Debug)]
pub struct Field {
    /// May have a `*` for any text.
    pub name: &'static str,
    pub is_pattern: bool,
    pub kind: Kind,
    pub is_required: bool,
    /// Whether it may appear only once, in a format in which names repeat.
    pub is_single: bool,
    /// Whether the program keeps its value out of its own logs and pages.
    pub is_secret: bool,
    /// Where it differs from its type's.
    pub invalid: Option<Outcome>,
    pub versions: Versions,
}

#[derive(Debug, Default)]
pub struct Type {
    /// A name appears again where its kind changed between versions.
    pub fields: Vec<Field>,
    /// Other types whose fields it has too, and checks of the whole.
    pub parts: Vec<Field>,
    /// Where it differs from the config's.
    pub unknown: Option<Outcome>,
    pub invalid: Option<Outcome>,
    /// Whether no plugin can add to it.
    pub is_closed: bool,
}

#[derive(Debug, Default)]
struct Source {
    bodies: Vec<&'static str>,
    refinements: Vec<&'static str>,
    parsed: OnceLock<Type>,
}

#[derive(Debug)]
pub struct Table {
    types: FxHashMap<&'static str, Source>,
    tells_secrets: bool,
}

impl Table {
    pub fn of(text: &'static str) -> Self {
        let mut types: FxHashMap<_, Source> = FxHashMap::default();
        let starts = ["\ntype ", "\nrefine "].into_iter().flat_map(|it| text.match_indices(it));
        let mut starts: Vec<_> = starts.chain([(text.len(), "")]).collect();
        starts.sort_unstable();
        for [(start, keyword), (end, _)] in starts.array_windows() {
            let block = &text[start + keyword.len()..*end];
            let (names, body) = block.split_once('\n').unwrap_or((block, ""));
            for name in names.split_ascii_whitespace() {
                let source = types.entry(name).or_default();
                let is_new = *keyword == "\ntype ";
                if is_new { &mut source.bodies } else { &mut source.refinements }.push(body);
            }
        }
        let is_marked = |line: &str| line.split(' ').skip(2).any(|word| word == "secret");
        Self { types, tells_secrets: text.contains(" secret") && lines(text).any(is_marked) }
    }

    /// Whether the program marks its secret settings, so that the others are known to be plain.
    pub fn tells_secrets(&self) -> bool {
        self.tells_secrets
    }

    pub fn get(&self, name: &str) -> Option<&Type> {
        let source = self.types.get(name)?;
        let parse =
            || source.parse().unwrap_or_else(|error| panic!("a test reads {name}: {error}"));
        Some(source.parsed.get_or_init(parse))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.types.keys().copied()
    }
}

impl Source {
    fn parse(&self) -> Result<Type, BadLine> {
        let mut parsed = Type::default();
        for line in self.bodies.iter().copied().flat_map(lines) {
            parsed.add(line).ok_or(BadLine(line))?;
        }
        for line in self.refinements.iter().copied().flat_map(lines) {
            let is_done = !self.bodies.is_empty() && parsed.refine(line).is_some();
            is_done.then_some(()).ok_or(BadLine(line))?;
        }
        Ok(parsed)
    }
}

impl Type {
    fn add(&mut self, line: &'static str) -> Option<()> {
        match line.split_once(' ')? {
            ("@unknown", word) => self.unknown = Some(outcome(word)?),
            ("@invalid", word) => self.invalid = Some(outcome(word)?),
            ("@plugins", "no") => self.is_closed = true,
            ("@include" | "@check", _) => self.parts.push(field(line)?),
            (names, _) if names.contains(',') => {
                let all = field(line)?;
                let one = |name: &'static str| Field {
                    name,
                    is_pattern: name.contains('*'),
                    ..all.clone()
                };
                self.fields.extend(names.split(',').map(one));
            }
            _ => self.fields.push(field(line)?),
        }
        Some(())
    }

    /// Gives the fields of a name another kind, or only `required`, and keeps their versions.
    fn refine(&mut self, line: &'static str) -> Option<()> {
        if line.starts_with('@') {
            return self.add(line);
        }
        let (name, rest) = line.split_once(' ')?;
        let new = if rest == "required" { None } else { Some(field(line)?) };
        let names = || name.split(',');
        names().all(|name| self.fields.iter().any(|it| it.name == name)).then_some(())?;
        for old in self.fields.iter_mut().filter(|it| names().any(|name| name == it.name)) {
            old.is_required = new.as_ref().is_none_or(|new| new.is_required);
            if let Some(new) = &new {
                (old.kind, old.is_single) = (new.kind.clone(), old.is_single || new.is_single);
                (old.invalid, old.is_secret) = (new.invalid, old.is_secret || new.is_secret);
            }
        }
        Some(())
    }
}

fn field(line: &'static str) -> Option<Field> {
    let mut words = line.split(' ').peekable();
    let name = words.next()?;
    let kind = Kind::read(&mut words)?;
    let (is_pattern, versions) = (name.contains('*'), Versions::ALL);
    let (is_required, is_single, is_secret, invalid) = Default::default();
    let mut field =
        Field { name, is_pattern, kind, is_required, is_single, is_secret, invalid, versions };
    for word in words {
        match word.split_once('=').unwrap_or((word, "")) {
            ("required", "") => field.is_required = true,
            ("once", "") => field.is_single = true,
            ("secret", "") => field.is_secret = true,
            ("invalid", word) => field.invalid = Some(outcome(word)?),
            ("since", first) => field.versions = field.versions.since(Versions::of_tag(first)?),
            ("until", last) => field.versions = field.versions.until(Versions::of_tag(last)?),
            _ => return None,
        }
    }
    Some(field)
}
