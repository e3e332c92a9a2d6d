//! Choosing one of several versions.

use helmloupe_template::semver::{Constraint, Version};

use crate::error::{Error, ErrorKind};

/// Whether it names one version, with all three numbers. Such a name is taken never to move.
pub fn is_pinned(text: &str) -> bool {
    let numbers = text.split(['-', '+']).next().unwrap_or_default();
    numbers.split('.').count() == 3 && Version::parse(text).is_ok()
}

/// Whether it is a version by the letter of SemVer: no `v`, three numbers, no leading zero.
pub fn is_strict(text: &str) -> bool {
    Version::parse(text).is_ok_and(|version| version.to_string() == text)
}

pub fn is_version(text: &str) -> bool {
    Version::parse(text).is_ok()
}

pub fn is_range(text: &str) -> bool {
    text.is_empty() || Constraint::parse(text).is_ok()
}

pub fn check_range(text: &str) -> Result<(), Error> {
    let message = || format!("{text:?} is neither a version nor a range of versions");
    is_range(text).then_some(()).ok_or_else(|| Error::new(ErrorKind::Invalid, message()))
}

/// Helm's rule: the one spelled exactly so, or else the highest that the range allows. No range
/// at all allows every release.
pub fn choose<T>(
    wanted: &str,
    offered: impl IntoIterator<Item = T>,
    version_of: impl Fn(&T) -> &str,
) -> Option<T> {
    let range = Constraint::parse(if wanted.is_empty() { "*" } else { wanted }).ok();
    let mut best: Option<(Version, T)> = None;
    for item in offered {
        if !wanted.is_empty() && version_of(&item) == wanted {
            return Some(item);
        }
        let Ok(version) = Version::parse(version_of(&item)) else { continue };
        if range.as_ref().is_some_and(|range| range.allows(&version))
            && best.as_ref().is_none_or(|(highest, _)| version > *highest)
        {
            best = Some((version, item));
        }
    }
    best.map(|(_, item)| item)
}

/// As [`choose`], among the few that happen to be on this machine. One build of a version is no
/// substitute for another there, since the repository may well have the one that was asked for.
pub fn choose_at_hand<T>(
    wanted: &str,
    offered: impl IntoIterator<Item = T>,
    version_of: impl Fn(&T) -> &str,
) -> Option<T> {
    let build = |text: &str| Some(Version::parse(text).ok()?.metadata).filter(|it| !it.is_empty());
    let wanted_build = build(wanted);
    let is_that_build =
        |item: &T| wanted_build.is_none() || build(version_of(item)) == wanted_build;
    choose(wanted, offered.into_iter().filter(is_that_build), &version_of)
}

/// `NAME VERSION`, for a message.
pub fn described(what: impl std::fmt::Display, version: &str) -> String {
    format!("{what} {version}").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFERED: [&str; 7] =
        ["1.2.3+a", "1.2.3", "v1.10.0", "1.2.4", "2.0.0-rc.1", "latest", "0.9.0+b"];

    #[test]
    fn the_exact_spelling_wins_and_then_the_highest() {
        for (wanted, chosen) in [
            ("", Some("v1.10.0")),
            ("1.2.3", Some("1.2.3")),
            ("1.10.0", Some("v1.10.0")),
            ("1.2", Some("1.2.4")),
            ("0.9.0+c", Some("0.9.0+b")),
            (">0.0.0-0", Some("2.0.0-rc.1")),
            ("latest", Some("latest")),
            ("^2", None),
        ] {
            assert_eq!(choose(wanted, OFFERED, |it| it), chosen, "{wanted}");
        }
    }

    #[test]
    fn another_build_at_hand_is_not_taken() {
        assert_eq!(choose_at_hand("0.9.0+c", OFFERED, |it| it), None);
        assert_eq!(choose_at_hand("v0.9.0+b", OFFERED, |it| it), Some("0.9.0+b"));
        assert_eq!(choose_at_hand("0.9.0", OFFERED, |it| it), Some("0.9.0+b"));
    }

    #[test]
    fn only_three_numbers_pin() {
        assert!(["1.2.3", "v1.2.3", "1.2.3-rc.1+b"].into_iter().all(is_pinned));
        assert!(!["", "1.2", "1.2.x", "1-2.3.4", "^1.2.3", "main"].into_iter().any(is_pinned));
    }
}
