//! The grammars of `--set` and its kin.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::as_json::as_json;
use super::assignment::{Assignment, Step};
use super::{LoadError, LoadErrorKind};
use helmloupe_formats::json;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Segment, SourceFile, Text, TextBuilder};

/// In the order in which Helm applies them, whatever their order on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetFlag {
    Json,
    Typed,
    String,
    File,
    Literal,
}

impl SetFlag {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "--set-json",
            Self::Typed => "--set",
            Self::String => "--set-string",
            Self::File => "--set-file",
            Self::Literal => "--set-literal",
        }
    }
}

// Both are Helm's limits.
const LARGEST_INDEX: usize = 65_536;
const MOST_DOTS: usize = 30;
/// The nulls that all the indexes of one argument or one file may put before their items.
const MOST_PADDING: usize = 4 * LARGEST_INDEX;

/// Reads a file that `--set-file` names.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Result<Arc<SourceFile>, LoadError>;

/// The assignments in the argument of a flag.
pub(super) fn parse(
    flag: SetFlag,
    argument: &Text,
    read: ReadFile<'_>,
) -> Result<Vec<Assignment>, LoadError> {
    Argument { flag, text: argument.clone(), at: 0, padding: 0, read }.all()
}

pub(super) fn from_disk(path: &Path) -> Result<Arc<SourceFile>, LoadError> {
    SourceFile::read_exactly(path).map_err(|cause| LoadError::unreadable(path.display(), &cause))
}

struct Argument<'a> {
    flag: SetFlag,
    text: Text,
    at: usize,
    padding: usize,
    read: ReadFile<'a>,
}

impl Argument<'_> {
    fn all(mut self) -> Result<Vec<Assignment>, LoadError> {
        let mut assignments = Vec::new();
        while self.peek().is_some() {
            let steps = self.path()?;
            let value = self.value()?;
            if !steps.iter().any(|(segment, _)| *segment == Segment::Key("".into())) {
                assignments.push(Assignment::new(steps, value, &self.text));
            }
        }
        Ok(assignments)
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn fault(&self, cause: impl Into<Text>, range: Range<usize>) -> LoadError {
        let message =
            helmloupe_text::text!["failed parsing ", self.flag.name(), " data: ", cause.into()];
        LoadError { kind: LoadErrorKind::Unusable, message, span: self.text.spelt_at(range) }
    }

    /// The text up to one of `stops`, with escapes undone.
    fn word(&mut self, stops: &[u8]) -> (Text, Range<usize>) {
        let (start, mut word) = (self.at, TextBuilder::new());
        let literal = self.flag == SetFlag::Literal;
        while self.peek().is_some_and(|byte| !stops.contains(&byte) || (literal && byte == b',')) {
            if !literal {
                self.eat(b'\\');
            }
            word.push_slice(&self.text, self.at..self.at + 1);
            self.at = self.text.len().min(self.at + 1);
        }
        (word.finish(), start..self.at)
    }

    /// Everything up to and including the `=`.
    fn path(&mut self) -> Result<Vec<Step>, LoadError> {
        let (start, mut steps) = (self.at, Vec::new());
        for _ in 0..=MOST_DOTS {
            let (key, range) = self.word(b"=[,.");
            steps.push((Segment::Key(key.to_str().into()), range.clone()));
            while steps.len() < helmloupe_text::data::DEEPEST_NESTING && self.eat(b'[') {
                steps.push(self.index()?);
            }
            if self.eat(b'=') {
                return Ok(steps);
            } else if !self.eat(b'.') {
                // What looks like a key may be the tail of a password, so it is not quoted.
                let hint = if start > 0 { "; write `\\,` for a comma in a value" } else { "" };
                return Err(self.fault(format!("this key has no value{hint}"), range));
            }
        }
        let cause = format!("the name is nested more than {MOST_DOTS} levels deep");
        Err(self.fault(cause, start..self.at))
    }

    fn index(&mut self) -> Result<Step, LoadError> {
        let (digits, range) = self.word(b"]");
        match digits.to_str().parse() {
            Ok(index @ ..=LARGEST_INDEX) if self.padding + index > MOST_PADDING => {
                Err(self.fault(format!("the indexes add up to more than {MOST_PADDING}"), range))
            }
            Ok(index @ ..=LARGEST_INDEX) if self.eat(b']') => {
                self.padding += index;
                Ok((Segment::Index(index), range))
            }
            _ => Err(self.fault(format!("expected an index from 0 to {LARGEST_INDEX}"), range)),
        }
    }

    /// A value, and the comma after it.
    fn value(&mut self) -> Result<Node, LoadError> {
        let value = match self.flag {
            SetFlag::Json => self.json()?,
            SetFlag::Literal => self.scalar(b"")?,
            _ => match self.peek() {
                None => Node::string(Text::EMPTY, Style::Plain, self.at..self.at),
                Some(b'{') => self.list()?,
                Some(_) => self.scalar(b",")?,
            },
        };
        self.eat(b',');
        Ok(value)
    }

    fn list(&mut self) -> Result<Node, LoadError> {
        let (start, mut items) = (self.at, Vec::new());
        self.eat(b'{');
        loop {
            items.push(self.scalar(b",}")?);
            if self.eat(b'}') {
                return Ok(Node::list(items, start..self.at));
            } else if !self.eat(b',') {
                return Err(self.fault("list must terminate with '}'", start..self.at));
            }
        }
    }

    fn scalar(&mut self, stops: &[u8]) -> Result<Node, LoadError> {
        let (word, range) = self.word(stops);
        let (text, kind) = match self.flag {
            SetFlag::Typed => (word.clone(), infer_type(&word.to_str())),
            SetFlag::File => {
                (Text::of_file(&(self.read)(Path::new(&*word.to_str()))?), Type::String)
            }
            _ => (word, Type::String),
        };
        Ok(Node::scalar(text, kind, Style::Plain, range))
    }

    fn json(&mut self) -> Result<Node, LoadError> {
        self.skip_spaces();
        let start = self.at;
        if matches!(self.peek(), None | Some(b',')) {
            return Ok(Node::null(start..start));
        }
        let rest = serde_json::Deserializer::from_slice(&self.text.as_bytes()[start..]);
        let mut values = rest.into_iter::<serde::de::IgnoredAny>();
        let complete = matches!(values.next(), Some(Ok(_)));
        self.at = if complete { start + values.byte_offset() } else { self.text.len() };
        // Spaces stand in for what came before, so that ranges count from the argument's start.
        let padded = helmloupe_text::text![" ".repeat(start), self.text.slice(start..self.at)];
        self.skip_spaces();
        read_json(&padded).map_err(|error| self.fault(error.message, error.range))
    }

    fn skip_spaces(&mut self) {
        while self.peek().is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }
}

fn read_json(text: &Text) -> Result<Node, helmloupe_formats::ParseError> {
    let reading = json::read(text);
    match reading.error {
        Some(error) => Err(error),
        None => Ok(reading.root().map_or_else(|| Node::null(0..0), as_json)),
    }
}

/// The argument of `--set-json` if it is one whole object, which Helm 4 merges like a file.
pub(super) fn whole_object(text: &Text) -> Option<Node> {
    read_json(text).ok().filter(Node::is_map)
}

/// Unlike YAML, `--set` knows no floats, and a leading zero keeps digits a string.
fn infer_type(word: &str) -> Type {
    match word.to_ascii_lowercase().as_str() {
        "true" => Type::Bool(true),
        "false" => Type::Bool(false),
        "null" => Type::Null,
        digits if digits.len() > 1 && digits.starts_with('0') => Type::String,
        other => other.parse().map_or(Type::String, Type::Int),
    }
}
