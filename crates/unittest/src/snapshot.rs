//! helm-unittest's `__snapshot__` files: for each test's name, its snapshots by number.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::results::SnapshotCounts;
use crate::suite::Suite;
use helmloupe_formats::yaml;
use helmloupe_helm::chart::LoadError;
use helmloupe_project::Problem;
use helmloupe_text::data::{Entry, Node, Scalar, Style, Type};
use helmloupe_text::{Disk, Files, Span, Text, write_atomically};

pub const FOLDER: &str = "__snapshot__";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapshotMode {
    /// One that is missing is written.
    Add,
    /// One that is missing fails.
    Frozen,
    /// Each is written, and those of tests that are gone are removed.
    Update,
}

pub type OfTest = BTreeMap<i64, String>;

#[derive(Default)]
pub struct SnapshotFile(BTreeMap<String, OfTest>);

pub fn path_of(suite: &Suite) -> PathBuf {
    let name = suite.file.file_name().unwrap_or_default().to_string_lossy();
    let id = suite.snapshot_id.replace(['/', '\\'], "_");
    let name = if id.is_empty() { format!("{name}.snap") } else { format!("{name}_{id}.snap") };
    suite.file.with_file_name(FOLDER).join(name)
}

/// A value as it is stored. Its strings lose the line breaks at their start.
pub fn text_of(node: &Node) -> Text {
    let trimmed = |scalar: &Scalar| {
        let breaks = scalar.text.as_bytes().iter().take_while(|byte| **byte == b'\n').count();
        (breaks > 0)
            .then(|| Scalar { text: scalar.text.slice(breaks..scalar.text.len()), ..*scalar })
    };
    yaml::emit_v3(node.map_scalars(&trimmed).as_ref().unwrap_or(node))
}

impl SnapshotFile {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let file = match Disk.text(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|cause| LoadError::unreadable(Disk.name(path), &cause))?,
        };
        let reading = yaml::read_v3(&Text::of_file(&file));
        if let Some(error) = &reading.error {
            return Err(LoadError::in_yaml(&file, error).into());
        }
        let refusal = |node: &Node| {
            let message =
                "a snapshot file maps each test's name to numbers, and each number to a text";
            Problem::refused(message, Some(Span::new(&file, node.range())))
        };
        let entries = |map: &Node| match map.is_map() || map.is_null() {
            true => Ok(map.entries().to_vec()),
            false => Err(refusal(map)),
        };
        let numbered = |entry: Entry| match (entry.key.kind(), entry.value.as_scalar()) {
            (Some(Type::Int(number)), Some(it)) => Ok((number, it.text.to_str().into_owned())),
            _ => Err(refusal(&entry.key)),
        };
        let of_test = |entry: Entry| {
            let all = entries(&entry.value)?.into_iter().map(numbered).collect::<Result<_, _>>()?;
            Ok((entry.name().to_str().into_owned(), all))
        };
        let tests = reading.root().map(entries).transpose()?.unwrap_or_default();
        tests.into_iter().map(of_test).collect::<Result<_, _>>().map(Self)
    }

    pub fn of_test(&self, name: &str) -> Option<&OfTest> {
        self.0.get(name)
    }

    /// Writes what the tests have taken, if that changes the file. Only an update removes anything.
    /// The snapshots of a test that was skipped or failed stay as they are.
    pub fn save(
        &self,
        path: &Path,
        tests: &[Taken<'_>],
        mode: SnapshotMode,
    ) -> Result<SnapshotCounts, Problem> {
        let mut wanted: BTreeMap<String, OfTest> = BTreeMap::new();
        let mut taken = BTreeMap::new();
        for Taken { test, texts, is_whole } in tests {
            let own = wanted.entry((*test).into()).or_default();
            if !is_whole {
                // An assertion that fails may take no snapshot, which shifts the later numbers.
                own.extend(
                    self.of_test(test).into_iter().flatten().map(|(at, it)| (*at, it.clone())),
                );
                continue;
            }
            for (at, text) in (1..).zip(texts.iter()) {
                if taken.insert((*test, at), text).is_some_and(|other| other != text) {
                    let file = Disk.name(path);
                    let message =
                        format!("two tests are named `{test}` and share {file}; rename one");
                    return Err(Problem::refused(message, None));
                }
                own.insert(at, text.clone());
            }
        }
        let mut counts = SnapshotCounts::default();
        let mut new = if mode == SnapshotMode::Update { BTreeMap::new() } else { self.0.clone() };
        for (test, at, text) in flat(&wanted) {
            let stored = self.of_test(test).and_then(|it| it.get(&at));
            if mode == SnapshotMode::Update || (mode == SnapshotMode::Add && stored.is_none()) {
                counts.written += usize::from(stored != Some(text));
                new.entry(test.clone()).or_default().insert(at, text.clone());
            }
        }
        let is_wanted = |test: &String, at| wanted.get(test).is_some_and(|it| it.contains_key(&at));
        let gone = flat(&self.0).filter(|(test, at, _)| !is_wanted(test, *at)).count();
        *if mode == SnapshotMode::Update { &mut counts.removed } else { &mut counts.obsolete } =
            gone;
        if counts.written + counts.removed > 0 {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let written = folder.and_then(|()| write_atomically(path, spelt(&new).as_bytes()));
            written.map_err(|it| {
                Problem::unusable(format!("cannot write {}: {it}", Disk.name(path)))
            })?;
        }
        Ok(counts)
    }
}

fn flat(tests: &BTreeMap<String, OfTest>) -> impl Iterator<Item = (&String, i64, &String)> {
    tests.iter().flat_map(|(test, all)| all.iter().map(move |(at, text)| (test, *at, text)))
}

fn spelt(tests: &BTreeMap<String, OfTest>) -> Text {
    let string = |text: &str| Node::string(text.into(), Style::DoubleQuoted, 0..0);
    let numbered = |(at, text): (&i64, &String)| {
        let number = Node::scalar(at.to_string().into(), Type::Int(*at), Style::Plain, 0..0);
        Entry::new(number, string(text))
    };
    let of_test = |(name, all): (&String, &OfTest)| {
        Entry::new(string(name), Node::map(all.iter().map(numbered).collect(), 0..0))
    };
    yaml::emit_v3(&Node::map(tests.iter().map(of_test).collect(), 0..0))
}

/// The snapshots of one test, in order.
pub struct Taken<'a> {
    pub test: &'a str,
    pub texts: &'a [String],
    /// Whether it has no others.
    pub is_whole: bool,
}

pub enum Comparison<'a> {
    Same,
    Missing,
    /// From this stored text.
    Differs(&'a str),
}

/// Numbers the snapshots of a test as it runs.
pub struct Taker<'a> {
    stored: Option<&'a OfTest>,
    mode: SnapshotMode,
    texts: RefCell<Vec<String>>,
}

impl<'a> Taker<'a> {
    pub fn new(stored: Option<&'a OfTest>, mode: SnapshotMode) -> Self {
        Self { stored, mode, texts: RefCell::default() }
    }

    pub fn store(&self, text: &Text) {
        self.texts.borrow_mut().push(text.to_str().into());
    }

    pub fn compare(&self, text: &Text) -> Comparison<'a> {
        self.store(text);
        let number = self.texts.borrow().len() as i64;
        match (self.stored.and_then(|all| all.get(&number)), self.mode) {
            (None, SnapshotMode::Frozen) => Comparison::Missing,
            (Some(stored), mode) if mode != SnapshotMode::Update && *text != stored.as_str() => {
                Comparison::Differs(stored)
            }
            _ => Comparison::Same,
        }
    }

    /// How many stored snapshots nothing has been compared with, where that must fail.
    pub fn unmatched(&self) -> usize {
        let stored = self.stored.filter(|_| self.mode == SnapshotMode::Frozen);
        stored.map_or(0, |all| all.range(self.texts.borrow().len() as i64 + 1..).count())
    }

    pub fn finish(self) -> Vec<String> {
        self.texts.into_inner()
    }
}
