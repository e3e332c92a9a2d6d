//! How users name rules: one by its name, a family, or all.

use std::fmt;
use std::str::FromStr;

use super::spelling::did_you_mean;
use crate::finding::Page;
use crate::rules;

/// From the widest to the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RulePattern {
    All,
    Family(&'static str),
    Rule(&'static str),
}

#[derive(Debug, thiserror::Error)]
#[error("there is no rule `{name}`{hint}")]
pub struct UnknownRule {
    name: String,
    hint: String,
}

impl RulePattern {
    pub fn matches(self, page: &Page) -> bool {
        match self {
            Self::All => true,
            Self::Family(family) => page.family() == family,
            Self::Rule(name) => page.name == name,
        }
    }

    pub fn pages(self) -> impl Iterator<Item = &'static Page> {
        rules::pages().into_iter().filter(move |page| self.matches(page))
    }
}

impl FromStr for RulePattern {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        if name == "*" {
            return Ok(Self::All);
        }
        let pages = rules::pages();
        let family = name.strip_suffix("/*").unwrap_or(name);
        let named = |page: &&Page| match page.name == name {
            true => Some(Self::Rule(page.name)),
            false => (page.family() == family).then(|| Self::Family(page.family())),
        };
        pages.iter().find_map(named).ok_or_else(|| {
            let last = |name: &'_ str| name.rsplit('/').next().map(str::to_owned);
            let in_other_family = pages.iter().find(|page| last(page.name) == last(name));
            let wanted = in_other_family.map_or(family, |page| page.name);
            let known = pages.iter().flat_map(|page| [page.name, page.family()]);
            let hint = did_you_mean(wanted, known);
            let hint = hint.unwrap_or_else(|| "; `helmloupe explain` lists them".into());
            UnknownRule { name: name.into(), hint }
        })
    }
}

impl fmt::Display for RulePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("*"),
            Self::Family(family) => write!(f, "{family}/*"),
            Self::Rule(name) => f.write_str(name),
        }
    }
}
