//! Constraints: `>=1.19-0`, `^1.2 || 2.x`, `1.2 - 1.4`.

use super::version::Spelling;
use super::{SemverError, Version};

/// Alternatives, each of which is a list of terms that must all hold.
#[derive(Clone, Debug)]
pub struct Constraint(Vec<Vec<Term>>);

impl Constraint {
    pub fn parse(text: &str) -> Result<Self, SemverError> {
        let alternative =
            |text: &str| terms(text).ok_or_else(|| SemverError::Constraint(text.into()));
        text.split("||").map(alternative).collect::<Result<_, _>>().map(Self)
    }

    /// A prerelease satisfies only an alternative that names one, which is why charts write `-0`.
    pub fn allows(&self, version: &Version) -> bool {
        self.0.iter().any(|terms| {
            let takes_prereleases = terms.iter().any(|term| !term.bound.prerelease.is_empty());
            (version.prerelease.is_empty() || takes_prereleases)
                && terms.iter().all(|term| term.allows(version))
        })
    }
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

/// Longer spellings come before their prefixes.
const OPERATORS: [(&str, Operator); 11] = [
    ("!=", Operator::NotEqual),
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("~>", Operator::Tilde),
    ("=", Operator::Equal),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

#[derive(Clone, Debug)]
struct Term {
    operator: Operator,
    bound: Version,
    /// How many numbers come before the first wildcard or the end.
    given: usize,
}

impl Term {
    /// Reads the version at the start of `text`, and returns what follows it too.
    fn read(operator: Operator, text: &str) -> Option<(Self, &str)> {
        let text = text.trim_ascii_start();
        let end = text.find(|c: char| c == ',' || c.is_ascii_whitespace()).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        let spelling = Spelling::of(word)?;
        let is_number = |part: &&str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_digit() || "xX*".contains(c))
        };
        let given = spelling.numbers.iter().take_while(|n| !matches!(**n, "x" | "X" | "*")).count();
        let bound = spelling.version(given).ok()?;
        spelling.numbers.iter().all(is_number).then_some((Self { operator, bound, given }, rest))
    }

    fn allows(&self, version: &Version) -> bool {
        let Self { operator, bound, given } = self;
        let compare_first =
            |count: usize| version.numbers()[..count].cmp(&bound.numbers()[..count]);
        let within = |count: usize| version >= bound && compare_first(count).is_eq();
        match (operator, *given) {
            (Operator::Below, _) => version < bound,
            (Operator::AtLeast, _) => version >= bound,
            (Operator::Above, 1 | 2) => compare_first(*given).is_gt(),
            (Operator::Above, _) => version > bound,
            (Operator::AtMost, 3) => version <= bound,
            (Operator::AtMost, 1) => compare_first(1).is_le(),
            (Operator::AtMost, _) => compare_first(2).is_le(),
            (Operator::NotEqual, 1) => compare_first(1).is_ne(),
            (Operator::NotEqual, 2) => {
                compare_first(2).is_ne() || version.prerelease != bound.prerelease
            }
            (Operator::NotEqual, _) => version != bound,
            (Operator::Equal, 3) => version == bound,
            (Operator::Tilde, 3) => within(if bound.numbers() == [0; 3] { 0 } else { 2 }),
            (Operator::Equal | Operator::Tilde, _) => within(*given),
            (Operator::Caret, _) => {
                let significant = bound.numbers().iter().position(|&number| number > 0);
                within(significant.map_or(if *given == 0 { 3 } else { *given }, |at| at + 1))
            }
        }
    }
}

/// Terms with spaces or a comma between them; `A - B` stands for `>=A, <=B`.
fn terms(text: &str) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    let mut rest = text;
    let mut may_be_range = true;
    loop {
        rest = rest.trim_ascii_start();
        let spelt = OPERATORS.iter().find(|(spelling, _)| rest.starts_with(spelling));
        let (spelling, operator) = spelt.copied().unwrap_or(("", Operator::Equal));
        let (term, after) = Term::read(operator, &rest[spelling.len()..])?;
        rest = after.trim_ascii_start();
        match rest.strip_prefix('-').filter(|upper| upper.starts_with(char::is_whitespace)) {
            Some(upper) if may_be_range && spelt.is_none() => {
                let (upper, after) = Term::read(Operator::AtMost, upper)?;
                terms.extend([Term { operator: Operator::AtLeast, ..term }, upper]);
                rest = after.trim_ascii_start();
            }
            _ => terms.push(term),
        }
        if rest.is_empty() {
            return Some(terms);
        }
        may_be_range = rest.starts_with(',');
        rest = rest.strip_prefix(',').unwrap_or(rest);
    }
}
