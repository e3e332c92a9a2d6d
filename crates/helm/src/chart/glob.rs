//! The two kinds of file name pattern in Helm. In both, `*` and `?` stop at a slash.

use std::str::Chars;

#[derive(Debug)]
enum Piece {
    Literal(char),
    One,
    Class { negated: bool, ranges: Vec<(char, char)> },
    Star { crosses_slashes: bool },
    Either(Vec<Vec<Piece>>),
}

#[derive(Debug)]
pub struct Glob(Vec<Piece>);

const DEEPEST_BRACES: usize = 32;

impl Glob {
    /// As in `.helmignore` and `--show-only`. `None` if it is malformed.
    pub fn simple(pattern: &str) -> Option<Self> {
        Pattern { rest: pattern.chars(), extended: false }.sequence(0).map(Self)
    }

    /// As in `.Files.Glob`: with `**` and `{a,b}`, and `[!a]` for `[^a]`.
    pub fn extended(pattern: &str) -> Option<Self> {
        Pattern { rest: pattern.chars(), extended: true }.sequence(0).map(Self)
    }

    pub fn matches(&self, name: &str) -> bool {
        let fits = |piece: Option<&Piece>, character| match piece {
            Some(Piece::Literal(wanted)) => Some(*wanted) == character,
            _ => true,
        };
        // Most names are ruled out by their first or last character.
        fits(self.0.first(), name.chars().next())
            && fits(self.0.last(), name.chars().next_back())
            && ends(&self.0, name, vec![0]).last() == Some(&name.len())
    }
}

struct Pattern<'a> {
    rest: Chars<'a>,
    extended: bool,
}

impl Pattern<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.rest.as_str().starts_with(wanted) && self.rest.next().is_some()
    }

    fn sequence(&mut self, depth: usize) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        while depth == 0 || !self.rest.as_str().starts_with([',', '}']) {
            let Some(character) = self.rest.next() else { break };
            pieces.push(match character {
                '?' => Piece::One,
                '*' => Piece::Star { crosses_slashes: self.extended && self.eat('*') },
                '[' => self.class()?,
                '{' if self.extended => self.either(depth + 1)?,
                '\\' => Piece::Literal(self.rest.next()?),
                other => Piece::Literal(other),
            });
        }
        Some(pieces)
    }

    fn either(&mut self, depth: usize) -> Option<Piece> {
        if depth > DEEPEST_BRACES {
            return None;
        }
        let mut choices = Vec::new();
        loop {
            choices.push(self.sequence(depth)?);
            if !self.eat(',') {
                self.eat('}');
                return Some(Piece::Either(choices));
            }
        }
    }

    fn class(&mut self) -> Option<Piece> {
        let negated = self.eat(if self.extended { '!' } else { '^' });
        let mut ranges = Vec::new();
        while !self.eat(']') {
            let low = self.member()?;
            ranges.push((low, if self.eat('-') { self.member()? } else { low }));
        }
        (!ranges.is_empty()).then_some(Piece::Class { negated, ranges })
    }

    fn member(&mut self) -> Option<char> {
        self.eat('\\');
        self.rest.next()
    }
}

/// Every offset, in order, at which `pieces` can end when they begin at one of `starts`. Following
/// all at once keeps a pattern of many stars from taking exponential time.
fn ends(pieces: &[Piece], name: &str, mut starts: Vec<usize>) -> Vec<usize> {
    for piece in pieces {
        match piece {
            _ if starts.is_empty() => break,
            Piece::Literal(wanted) => step(&mut starts, name, |found| found == *wanted),
            Piece::One => step(&mut starts, name, |found| found != '/'),
            Piece::Class { negated, ranges } => step(&mut starts, name, |found| {
                ranges.iter().any(|&(low, high)| (low..=high).contains(&found)) != *negated
            }),
            Piece::Star { crosses_slashes } => {
                let mut open = false;
                let reached = |&(at, next): &(usize, char)| {
                    let here = open || starts.binary_search(&at).is_ok();
                    open = here && (*crosses_slashes || next != '/');
                    here
                };
                let places = name.char_indices().chain([(name.len(), '/')]);
                starts = places.filter(reached).map(|(at, _)| at).collect();
            }
            Piece::Either(choices) => {
                starts = choices.iter().flat_map(|it| ends(it, name, starts.clone())).collect();
                starts.sort_unstable();
                starts.dedup();
            }
        }
    }
    starts
}

fn step(starts: &mut Vec<usize>, name: &str, accepts: impl Fn(char) -> bool) {
    starts.retain_mut(|at| {
        let next = name[*at..].chars().next().filter(|&next| accepts(next));
        *at += next.map_or(0, char::len_utf8);
        next.is_some()
    });
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn patterns_match_as_in_helm() {
        // The pattern, a name, and whether it matches as a simple and as an extended pattern.
        for (pattern, name, simple, extended) in [
            ("*.txt", "é.txt", true, true),
            ("*.txt", "a/b.txt", false, false),
            ("**.txt", "a/b.txt", false, true),
            ("a/**/c", "a/b/b/c", false, true),
            ("a?c", "a/c", false, false),
            ("*.{yml,yaml}", "a.yaml", false, true),
            ("[^a-c]", "d", true, false),
            ("[!a-c]", "d", false, true),
            ("\\*", "*", true, true),
        ] {
            assert_eq!(Glob::simple(pattern).unwrap().matches(name), simple, "{pattern}");
            assert_eq!(Glob::extended(pattern).unwrap().matches(name), extended, "{pattern}");
        }
        assert!(Glob::simple("[a").is_none());
        assert!(!Glob::simple(&"*a".repeat(40)).unwrap().matches(&("a".repeat(200) + "b")));
    }
}
