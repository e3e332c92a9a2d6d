//! One version: `v1.2`, `1.29.3-gke.100+build`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::SemverError;

/// Equality and order ignore the build metadata.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
    /// Empty for a release.
    pub prerelease: String,
    pub metadata: String,
}

impl Version {
    /// Accepts a leading `v`, leading zeros, and a missing minor or patch number.
    pub fn parse(text: &str) -> Result<Self, SemverError> {
        let spelling = Spelling::of(text).ok_or(SemverError::Version)?;
        spelling.version(spelling.numbers.len())
    }

    pub(super) fn numbers(&self) -> [u64; 3] {
        [self.major, self.minor, self.patch]
    }

    pub fn with_prerelease(self, prerelease: &str) -> Result<Self, SemverError> {
        if !prerelease.is_empty() && !is_identifiers(prerelease) {
            return Err(SemverError::Prerelease);
        }
        if prerelease.split('.').any(|part| is_digits(part) && part != "0" && part.starts_with('0'))
        {
            return Err(SemverError::LeadingZero);
        }
        Ok(Self { prerelease: prerelease.into(), ..self })
    }

    pub fn with_metadata(self, metadata: &str) -> Result<Self, SemverError> {
        if !metadata.is_empty() && !is_identifiers(metadata) {
            return Err(SemverError::Metadata);
        }
        Ok(Self { metadata: metadata.into(), ..self })
    }
}

/// A version cut into its parts. In a constraint the numbers may be wildcards.
pub(super) struct Spelling<'a> {
    pub numbers: Vec<&'a str>,
    prerelease: &'a str,
    metadata: &'a str,
}

impl<'a> Spelling<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let suffix = |text: &'a str, mark| match text.split_once(mark) {
            Some((front, suffix)) => is_identifiers(suffix).then_some((front, suffix)),
            None => Some((text, "")),
        };
        let (text, metadata) = suffix(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (text, prerelease) = suffix(text, '-')?;
        let numbers: Vec<_> = text.split('.').collect();
        (numbers.len() <= 3).then_some(Self { numbers, prerelease, metadata })
    }

    /// The version made of the first `given` numbers, the others being zero.
    pub fn version(&self, given: usize) -> Result<Version, SemverError> {
        let mut numbers = [0; 3];
        for (number, digits) in numbers.iter_mut().zip(&self.numbers).take(given) {
            if !is_digits(digits) {
                return Err(SemverError::Version);
            }
            *number = digits.parse().map_err(|_| SemverError::TooLarge)?;
        }
        let [major, minor, patch] = numbers;
        Version { major, minor, patch, ..Version::default() }
            .with_prerelease(self.prerelease)?
            .with_metadata(self.metadata)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_identifiers(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    text.split('.').all(|part| !part.is_empty() && part.bytes().all(allowed))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        // `Ok` sorts before `Err`, as numeric identifiers do before the others.
        fn identifiers(version: &Version) -> impl Iterator<Item = Result<u64, &str>> {
            version.prerelease.split('.').map(|part| part.parse().map_err(|_| part))
        }
        let rank = |version: &Self| (version.numbers(), version.prerelease.is_empty());
        rank(self).cmp(&rank(other)).then_with(|| identifiers(self).cmp(identifiers(other)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl FromStr for Version {
    type Err = SemverError;

    fn from_str(text: &str) -> Result<Self, SemverError> {
        Self::parse(text)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)?;
        for (mark, suffix) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !suffix.is_empty() {
                write!(f, "{mark}{suffix}")?;
            }
        }
        Ok(())
    }
}
