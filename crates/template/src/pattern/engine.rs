//! Running a translated pattern on the engine that suits how much it is used.
//!
//! Most patterns see a few short names, and the regex crate takes longer to compile one than a
//! chart takes to render. regex-lite compiles at once and searches slowly, and on ASCII the two
//! agree.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::Either;
use regex::bytes::{Regex, RegexBuilder};

const LARGEST_PROGRAM: usize = 32 << 20;
/// A larger one may be too large for the regex crate, which has to be known at once.
const LARGEST_LIGHT_PROGRAM: usize = 32 << 10;
/// Searching this many bytes slowly costs about as much as compiling.
const LIGHT_USE: usize = 4096;

#[derive(Debug)]
pub struct Engine {
    source: String,
    light: Option<regex_lite::Regex>,
    full: OnceLock<Option<Regex>>,
    searched: AtomicUsize,
}

pub struct Groups<'a>(Either<regex_lite::Captures<'a>, regex::bytes::Captures<'a>>);

impl Groups<'_> {
    pub fn get(&self, number: usize) -> Option<Range<usize>> {
        match &self.0 {
            Either::Left(groups) => groups.get(number).map(|group| group.range()),
            Either::Right(groups) => groups.get(number).map(|group| group.range()),
        }
    }
}

fn full(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).size_limit(LARGEST_PROGRAM).build()
}

fn light(source: &str) -> Option<regex_lite::Regex> {
    // regex-lite folds only ASCII's case, but the Kelvin sign matches `k` too.
    let mut flags = source.split("(?").skip(1).filter_map(|rest| rest.split([':', ')']).next());
    let may_fold = flags.any(|flags| flags.contains('i'));
    let mut builder = regex_lite::RegexBuilder::new(source);
    (!may_fold).then(|| builder.size_limit(LARGEST_LIGHT_PROGRAM).build().ok())?
}

impl Engine {
    pub fn new(source: String) -> Result<Self, regex::Error> {
        let light = light(&source);
        let full = if light.is_some() { OnceLock::new() } else { Some(full(&source)?).into() };
        Ok(Self { source, light, full, searched: AtomicUsize::new(0) })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    fn for_text<'a>(
        &self,
        text: &'a [u8],
    ) -> Option<Either<(&regex_lite::Regex, &'a str), &Regex>> {
        let light = || Some(Either::Left((self.light.as_ref()?, str::from_utf8(text).ok()?)));
        let is_light = self.full.get().is_none()
            && self.searched.fetch_add(text.len() + 8, Ordering::Relaxed) + text.len() < LIGHT_USE
            && text.is_ascii();
        if is_light {
            return light();
        }
        self.full.get_or_init(|| full(&self.source).ok()).as_ref().map(Either::Right).or_else(light)
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.for_text(text).is_some_and(|regex| {
            regex.either(|(light, text)| light.is_match(text), |full| full.is_match(text))
        })
    }

    pub fn matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        self.for_text(text).into_iter().flat_map(move |regex| {
            regex.map_either(
                |(light, text)| light.find_iter(text).map(|found| found.range()),
                |full| full.find_iter(text).map(|found| found.range()),
            )
        })
    }

    pub fn groups<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Groups<'a>> + 'a {
        self.for_text(text).into_iter().flat_map(move |regex| {
            regex.map_either(
                |(light, text)| light.captures_iter(text).map(|it| Groups(Either::Left(it))),
                |full| full.captures_iter(text).map(|it| Groups(Either::Right(it))),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::{full, light};
    use crate::pattern::translate::translate;

    #[test]
    fn both_engines_accept_and_find_the_same() {
        let tokens: Vec<_> = r"a b K - . ^ $ * + ? *? +? ?? {2} {1,2} {0,} | ( ) (a|ab) (a*) (?:b|) \
            (?i) (?m) (?s) (?U) \b \B \A \z \d \W \s \n [a-c] [^a] [[:upper:]_] [^\d-] \x{212a} é \pL"
            .split_whitespace()
            .collect();
        let (mut random, mut compared) = (StdRng::seed_from_u64(1), 0);
        for _ in 0..3000 {
            let length = random.random_range(0..7);
            let source: String =
                (0..length).map(|_| *tokens.choose(&mut random).unwrap()).collect();
            let Ok(translation) = translate(&source) else { continue };
            let Some(light) = light(&translation.pattern) else { continue };
            let full = full(&translation.pattern).unwrap();
            for text in ["", "ab", "aab-ba\nKk 12_a\n", "b\r\naaa.B\x0b"] {
                let ours: Vec<Vec<_>> = (light.captures_iter(text))
                    .map(|groups| groups.iter().map(|it| it.map(|it| it.range())).collect())
                    .collect();
                let theirs: Vec<Vec<_>> = (full.captures_iter(text.as_bytes()))
                    .map(|groups| groups.iter().map(|it| it.map(|it| it.range())).collect())
                    .collect();
                assert_eq!(ours, theirs, "{source} on {text:?}");
            }
            compared += 1;
        }
        assert!(compared > 1000, "{compared}");
    }
}
