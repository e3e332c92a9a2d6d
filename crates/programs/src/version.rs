//! Versions of a program, as far as its settings depend on them.

use std::fmt;

/// From one minor version to another. `7.2` is one of them, and `7` all that begin so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Versions {
    first: (u32, u32),
    last: (u32, u32),
}

impl Versions {
    pub(crate) const ALL: Self = Self { first: (0, 0), last: (u32::MAX, u32::MAX) };

    /// From an image's tag: `v2.53.1`, `7-alpine`, `3.5.7-debian-12-r0`. A commit or a date is none.
    pub fn of_tag(tag: &str) -> Option<Self> {
        let tag = tag.strip_prefix("distroless-").unwrap_or(tag);
        let mut numbers = tag.strip_prefix('v').unwrap_or(tag).split(['-', '_']).next()?.split('.');
        let major = numbers.next().filter(|it| it.len() < 3)?.parse().ok()?;
        Some(match numbers.next() {
            Some(minor) => {
                let both = (major, minor.parse().ok()?);
                Self { first: both, last: both }
            }
            None => Self { first: (major, 0), last: (major, u32::MAX) },
        })
    }

    pub(crate) fn since(self, first: Self) -> Self {
        Self { first: first.first, ..self }
    }

    pub(crate) fn until(self, last: Self) -> Self {
        Self { last: last.last, ..self }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        !self.is_before(other) && !other.is_before(self)
    }

    pub(crate) fn is_before(self, other: Self) -> bool {
        self.last < other.first
    }

    /// Whether the newest of `other` is among these, as far as a tag such as `7` can say.
    pub(crate) fn covers(self, other: Self) -> bool {
        self.overlaps(other) && other.last <= self.last
    }

    pub(crate) fn start(self) -> Self {
        Self { last: self.first, ..self }
    }

    pub(crate) fn end(self) -> Self {
        let minor = if self.last.1 == u32::MAX { 0 } else { self.last.1 };
        Self { first: (self.last.0, minor), ..self }
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, self.last) {
            ((major, minor), last) if last == self.first => write!(f, "{major}.{minor}"),
            ((major, 0), last) if last == (major, u32::MAX) => write!(f, "{major}"),
            _ => write!(f, "{} to {}", self.start(), self.end()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_gives_its_major_and_minor_version() {
        let shown = |tag| Versions::of_tag(tag).map(|it| it.to_string());
        for (tag, version) in [("v2.53.1", "2.53"), ("7-alpine", "7"), ("1.29.1-debian-12", "1.29")]
        {
            assert_eq!(shown(tag).as_deref(), Some(version));
        }
        for tag in ["", "latest", "main-1a2b3c", "20240101", "1a2b3c4", "2024.1"] {
            assert_eq!(shown(tag), None, "{tag}");
        }
    }
}
