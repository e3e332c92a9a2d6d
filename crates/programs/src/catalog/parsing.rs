//! What a program adds to its dialect's parser, and under which conditions.

use rustc_hash::FxHashSet;

use crate::{Mount, Versions};
use helmloupe_dialects::{Expander, Scope};
use helmloupe_formats::{Dialect, ParseError};
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

#[derive(Debug)]
pub enum Habit {
    RefusesDuplicates,
    /// Maps of the same name are merged, but no value may be given twice.
    RefusesDuplicatePaths,
    Expands(&'static Expander),
    /// A scalar goes into a string as it is spelt, though it looks like a number or a bool.
    KeepsSpelling,
}

/// One line of a program's file.
#[derive(Debug)]
pub struct Parsing {
    pub habit: Habit,
    pub scope: Scope,
    versions: Versions,
    /// Flags or variables, each with what is asked of it.
    switches: Vec<(&'static str, Switch)>,
}

#[derive(Clone, Copy, Debug)]
enum Switch {
    On,
    NotOn,
    NotOff,
    /// Its value is this file's path.
    NamesFile,
}

impl Parsing {
    pub fn of_line(key: &str, rest: &'static str) -> Option<Self> {
        let mut words = rest.split(' ');
        let habit = match (key, words.next()?) {
            ("duplicates", "refused") => Habit::RefusesDuplicates,
            ("duplicates", "refused-by-path") => Habit::RefusesDuplicatePaths,
            ("spelling", "kept") => Habit::KeepsSpelling,
            ("expands", name) => Habit::Expands(helmloupe_dialects::expander_named(name)?),
            _ => return None,
        };
        let (mut scope, mut versions, mut switches) = (Scope::default(), Versions::ALL, Vec::new());
        for condition in words {
            match condition.split_once('=')? {
                ("in", paths) => scope.within = paths.split(',').collect(),
                ("except", paths) => scope.except = paths.split(',').collect(),
                ("since", version) => versions = versions.since(Versions::of_tag(version)?),
                ("until", version) => versions = versions.until(Versions::of_tag(version)?),
                ("with", name) => switches.push((name, Switch::On)),
                ("unless", name) => switches.push((name, Switch::NotOn)),
                ("unless-off", name) => switches.push((name, Switch::NotOff)),
                ("named-by", name) => switches.push((name, Switch::NamesFile)),
                _ => return None,
            }
        }
        Some(Self { habit, scope, versions, switches })
    }

    /// A version that is not known counts as the newest.
    pub fn holds_in(&self, version: Option<Versions>) -> bool {
        self.versions.covers(version.unwrap_or(Versions::ALL))
    }

    /// Whether any of the containers that get the file has it switched on.
    pub fn is_on_in(&self, mounts: &[&dyn Mount]) -> bool {
        let holds = |mount: Option<&dyn Mount>| {
            self.switches.iter().all(|&(name, switch)| match switch {
                Switch::On => mount.and_then(|it| state(it, name)) == Some(true),
                Switch::NotOn => mount.and_then(|it| state(it, name)) != Some(true),
                Switch::NotOff => mount.and_then(|it| state(it, name)) != Some(false),
                Switch::NamesFile => mount.is_some_and(|it| {
                    it.named_by().iter().any(|flag| flag.trim_start_matches('-') == name)
                }),
            })
        };
        if mounts.is_empty() { holds(None) } else { mounts.iter().any(|it| holds(Some(*it))) }
    }
}

/// Of a flag, a feature in a flag's list, or a variable.
fn state(mount: &dyn Mount, name: &str) -> Option<bool> {
    let of_word = |word: &str| match word.trim_start_matches('-').split_once('=') {
        Some((flag, value)) if flag == name => Some(is_true(value)),
        _ => word.trim_start_matches('-').split(['=', ',']).any(|it| it == name).then_some(true),
    };
    let mut words = mount.command_line().into_iter().flat_map(str::split_whitespace).rev();
    words.find_map(of_word).or_else(|| mount.variable(name).map(is_true))
}

fn is_true(value: &str) -> bool {
    ["true", "t", "1"].iter().any(|it| value.eq_ignore_ascii_case(it))
}

impl Habit {
    /// Why it makes the program refuse what the parser accepts.
    pub fn refusal(&self, dialect: &Dialect, root: &Node) -> Option<ParseError> {
        let repeated = match self {
            Self::RefusesDuplicates => first_duplicate(dialect, root),
            Self::RefusesDuplicatePaths => first_duplicate_path(root, &[], &mut Paths::default()),
            Self::Expands(_) | Self::KeepsSpelling => None,
        }?;
        let message = text!["key \"", repeated.name(), "\" already set"];
        Some(ParseError::new(message, repeated.key.range()))
    }
}

/// Where keys may repeat, only blocks do so on purpose.
fn first_duplicate<'a>(dialect: &Dialect, root: &'a Node) -> Option<&'a Entry> {
    let mut first = None;
    let counts = |it: &&Entry| !(it.merged || dialect.keys_repeat && it.value.is_map());
    root.walk(&mut |_, node: &Node| {
        if first.is_none() && node.repeats_a_key() {
            let mut seen = FxHashSet::default();
            first =
                node.entries().iter().filter(counts).find(|it| !seen.insert(it.name().as_bytes()));
        }
    });
    first
}

type Paths = FxHashSet<Vec<u8>>;

/// Paths are joined by dots, so `net.port` is also `port` under `net`.
fn first_duplicate_path<'a>(node: &'a Node, above: &[u8], seen: &mut Paths) -> Option<&'a Entry> {
    node.entries().iter().find_map(|entry| {
        let path = [above, b".", entry.name().as_bytes()].concat();
        match entry.value.is_map() {
            true => first_duplicate_path(&entry.value, &path, seen),
            false => (!entry.value.is_null() && !seen.insert(path)).then_some(entry),
        }
    })
}
