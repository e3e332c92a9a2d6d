//! The table of known programs, kept as data in `programs.tsv`.

use super::mounts::Use;
use super::{Basis, Consumer};
use helmloupe_kube::Container;

const TABLE: &str = include_str!("programs.tsv");

/// What the table says of one entry.
pub enum Verdict {
    ReadBy(Consumer),
    /// A known format that no dialect reads, which must not be guessed at.
    Unreadable,
}

impl Verdict {
    pub fn into_consumer(self) -> Option<Consumer> {
        match self {
            Self::ReadBy(consumer) => Some(consumer),
            Self::Unreadable => None,
        }
    }
}

struct Row {
    program: &'static str,
    dialects: &'static str,
    /// Split beforehand, since every key of every ConfigMap is tried against them.
    files: Vec<&'static str>,
    images: &'static str,
    flags: &'static str,
    holds: &'static str,
}

fn rows() -> &'static [Row] {
    static ROWS: std::sync::OnceLock<Vec<Row>> = std::sync::OnceLock::new();
    ROWS.get_or_init(|| {
        let lines = TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let row = |line: &'static str| {
            let mut cells = line.split('\t');
            let mut cell = || cells.next().unwrap_or("-");
            Row {
                program: cell(),
                dialects: cell(),
                files: cell().split(' ').collect(),
                images: cell(),
                flags: cell(),
                holds: cell(),
            }
        };
        lines.map(row).collect()
    })
}

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let differ = |own: Option<&u8>, other| own != Some(&b'*') && own != other;
    let (own, other) = (pattern.as_bytes(), name.as_bytes());
    if differ(own.first(), other.first()) || differ(own.last(), other.last()) {
        return false;
    }
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let Some(mut rest) = name.strip_prefix(head) else { return false };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    for part in middle.split('*') {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

fn any_fits(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| fits(pattern, name))
}

impl Row {
    fn matches(&self, key: &str, text: &str, uses: &[Use<'_>]) -> bool {
        let by_key = self.files.iter().any(|pattern| fits(pattern, key));
        let by_use = |used: &Use<'_>| {
            (by_key || self.names_file(used))
                && (self.images == "-" || self.names_image(used.container))
                && (self.flags == "-"
                    || used.named_by().iter().any(|flag| any_fits(self.flags, flag)))
        };
        let is_placed =
            (by_key && self.images == "-" && self.flags == "-") || uses.iter().any(by_use);
        is_placed && (self.holds == "-" || self.is_held_by(&text.to_lowercase()))
    }

    fn names_file(&self, used: &Use<'_>) -> bool {
        let Some(name) = used.file_name() else { return false };
        let part = |pattern: &str| if pattern.contains('/') { &used.name } else { name };
        self.files.iter().any(|pattern| fits(pattern, part(pattern)))
    }

    fn names_image(&self, container: Container<'_>) -> bool {
        let start = container.repository().rfind('/').map_or(0, |slash| slash + 1);
        let whole = |pattern: &str| {
            if pattern.contains(':') { container.image() } else { container.repository() }
        };
        self.images.split(' ').any(|pattern| fits(pattern, &whole(pattern)[start..]))
    }

    fn is_held_by(&self, text: &str) -> bool {
        self.holds.split(' ').any(|part| text.contains(part))
    }

    fn verdict(&self) -> Verdict {
        let resembling = self.dialects.strip_prefix('~');
        let basis = if resembling.is_some() { Basis::Content } else { Basis::Table };
        let mut dialects =
            resembling.unwrap_or(self.dialects).split(' ').map(helmloupe_dialects::named);
        match dialects.next().flatten() {
            Some(dialect) => Verdict::ReadBy(Consumer {
                program: Some(self.program),
                falls_back_to: dialects.next().flatten(),
                ..Consumer::new(dialect, basis)
            }),
            None => Verdict::Unreadable,
        }
    }
}

/// The first row that matches an entry's key, or the way that it is mounted.
pub fn look_up(key: &str, text: &str, uses: &[Use<'_>]) -> Option<Verdict> {
    rows().iter().find(|row| row.matches(key, text, uses)).map(Row::verdict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole_and_names_real_dialects() {
        for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let cells: Vec<_> = line.split('\t').collect();
            assert_eq!(cells.len(), 7, "{line}");
            assert_eq!(cells[5], cells[5].to_lowercase(), "{line}");
            assert!(cells[1] == "none" || cells[6] != "-", "a dialect needs a source: {line}");
        }
        for name in rows().iter().flat_map(|row| row.dialects.trim_start_matches('~').split(' ')) {
            assert!(name == "none" || helmloupe_dialects::named(name).is_some(), "{name}");
        }
    }

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            fits("*-site.xml", "hive-site.xml") && fits("a*b*c", "abc") && fits("*redis*", "redis")
        );
        assert!(!fits("a*a", "a") && !fits("my.cnf", "my.cnf.bak") && !fits("a*b*c", "acb"));
    }
}
