//! Go's regular expressions, run by the regex crate.

mod translate;

use std::ops::Range;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use regex::bytes::{Captures, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

pub use self::translate::PatternError;
use helmloupe_text::{Text, TextBuilder};

/// Charts use a handful of patterns, over and over. One that builds them in a loop starts the
/// cache afresh at this size.
const CACHED_PATTERNS: usize = 512;
const LARGEST_PROGRAM: usize = 32 << 20;

static CACHE: LazyLock<RwLock<FxHashMap<Vec<u8>, Arc<Pattern>>>> = LazyLock::new(RwLock::default);

#[derive(Debug)]
pub struct Pattern {
    regex: Regex,
    /// Each named group with its number. Go allows names that the regex crate does not.
    names: Vec<(String, usize)>,
}

/// A Go pattern, respelt only if the regex crate would refuse or misread its syntax.
pub fn portable(source: &str) -> String {
    // With no room for a program, building does no more than parse.
    let parsed = || RegexBuilder::new(source).size_limit(0).build();
    let differs = ["&&", "--", "~~", r"\<", r"\>"].iter().any(|it| source.contains(it))
        || matches!(parsed(), Err(regex::Error::Syntax(_)));
    let translated = differs.then(|| translate::translate(source).ok()).flatten();
    translated.map_or_else(|| source.into(), |translation| translation.pattern)
}

/// Why Go refuses a pattern. This is much quicker than compiling it.
pub fn refusal(source: &str) -> Option<PatternError> {
    translate::translate(source).err().filter(|error| !error.is_unsupported)
}

impl Pattern {
    pub fn compile(source: &[u8]) -> Result<Arc<Self>, PatternError> {
        if let Some(known) = CACHE.read().unwrap_or_else(PoisonError::into_inner).get(source) {
            return Ok(Arc::clone(known));
        }
        let part = || String::from_utf8_lossy(source).into();
        let error =
            |problem, is_unsupported| PatternError { problem, part: part(), is_unsupported };
        let source = str::from_utf8(source).map_err(|_| error("invalid UTF-8", false))?;
        let translate::Translation { pattern, names } = translate::translate(source)?;
        let regex = RegexBuilder::new(&pattern).size_limit(LARGEST_PROGRAM).build();
        let regex = regex.map_err(|cause| match cause {
            regex::Error::CompiledTooBig(_) => error("expression too large", true),
            _ => error("invalid or unsupported syntax", false),
        })?;
        let compiled = Arc::new(Self { regex, names });
        let mut cache = CACHE.write().unwrap_or_else(PoisonError::into_inner);
        if cache.len() >= CACHED_PATTERNS {
            cache.clear();
        }
        cache.insert(source.into(), Arc::clone(&compiled));
        Ok(compiled)
    }

    pub fn is_match(&self, text: &Text) -> bool {
        self.regex.is_match(text.as_bytes())
    }

    pub fn matches<'a>(&'a self, text: &'a Text) -> impl Iterator<Item = Range<usize>> + 'a {
        let found = self.regex.find_iter(text.as_bytes()).map(|found| found.range());
        found.filter(|range| !splits_character(text, range))
    }

    /// The parts between matches; with a limit, the last part holds the rest.
    pub fn split(&self, text: &Text, limit: usize) -> Vec<Text> {
        if text.is_empty() && !self.regex.as_str().is_empty() {
            return vec![Text::EMPTY];
        }
        let mut parts = Vec::new();
        let (mut start, mut last_match) = (0, 0);
        for range in self.matches(text).take(limit) {
            if parts.len() + 1 >= limit {
                break;
            }
            if range.end > 0 {
                parts.push(text.slice(start..range.start));
            }
            (start, last_match) = (range.end, range.start);
        }
        if last_match != text.len() {
            parts.push(text.slice(start..text.len()));
        }
        parts
    }

    /// Replaces every match. With `expand`, `$1` and `${name}` in the replacement stand for groups.
    /// Stops once the result is longer than `longest`.
    pub fn replace(&self, text: &Text, with: &Text, expand: bool, longest: usize) -> Text {
        let pieces = if expand { pieces(with) } else { vec![Piece::Literal(0..with.len())] };
        let mut result = TextBuilder::new();
        let mut done = 0;
        for groups in self.regex.captures_iter(text.as_bytes()) {
            let whole = groups.get_match().range();
            if splits_character(text, &whole) {
                continue;
            }
            result.push_slice(text, done..whole.start);
            done = whole.end;
            for piece in &pieces {
                match piece {
                    Piece::Group(name) => result.push_slice(text, self.group(&groups, name)),
                    Piece::Literal(range) => {
                        push_replacement(&mut result, with, range, text, &whole)
                    }
                }
                if result.len() > longest {
                    return result.finish();
                }
            }
        }
        result.push_slice(text, done..text.len());
        result.finish()
    }

    fn group(&self, groups: &Captures<'_>, name: &str) -> Range<usize> {
        let number = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
        let found = match number {
            Some(number) => groups.get(number),
            None => {
                self.names.iter().filter(|(n, _)| n == name).find_map(|(_, at)| groups.get(*at))
            }
        };
        found.map(|group| group.range()).unwrap_or_default()
    }
}

/// What replaces part of a value becomes part of that value, unless it is a value itself.
fn push_replacement(
    result: &mut TextBuilder,
    with: &Text,
    range: &Range<usize>,
    text: &Text,
    replaced: &Range<usize>,
) {
    let is_value = |text: &Text, range: &Range<usize>| {
        text.runs_in(range.clone()).iter().any(|run| run.origin.carries_value())
    };
    let first = replaced.start..replaced.end.min(replaced.start + 1);
    if is_value(text, &first) && !is_value(with, range) {
        result.push_for(&with.as_bytes()[range.clone()], text, replaced.start);
    } else {
        result.push_slice(with, range.clone());
    }
}

/// The regex crate finds empty matches between the bytes of one character; Go does not.
fn splits_character(text: &Text, range: &Range<usize>) -> bool {
    range.is_empty() && text.as_bytes().get(range.start).is_some_and(|byte| byte & 0xC0 == 0x80)
}

enum Piece<'a> {
    Literal(Range<usize>),
    Group(&'a str),
}

/// A name runs as far as it can, so `$1x` is the group `1x`. A `$` without a name is literal.
fn pieces(replacement: &Text) -> Vec<Piece<'_>> {
    let Some(text) = replacement.as_str() else {
        return vec![Piece::Literal(0..replacement.len())];
    };
    let mut pieces = Vec::new();
    let mut at = 0;
    while let Some(dollar) = text[at..].find('$').map(|found| at + found) {
        let rest = &text[dollar + 1..];
        let braces = usize::from(rest.starts_with('{'));
        let mut words = rest[braces..].split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        if name.is_empty() || (braces == 1 && !rest[1 + name.len()..].starts_with('}')) {
            pieces.push(Piece::Literal(at..dollar + 1));
            at = dollar + 1 + usize::from(rest.starts_with('$'));
        } else {
            pieces.extend([Piece::Literal(at..dollar), Piece::Group(name)]);
            at = dollar + 1 + name.len() + 2 * braces;
        }
    }
    pieces.push(Piece::Literal(at..text.len()));
    pieces
}
