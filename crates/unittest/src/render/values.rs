//! A test's `values` and `set`, as layers of the user's values.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::suite::Setup;
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Fence, LoadError, UserValues};
use helmloupe_project::Problem;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node, Scalar, Style, Type, locate};
use helmloupe_text::{Disk, Files, Text};

/// As in Helm's `--set`.
const LARGEST_INDEX: usize = 65_536;

/// Each file is read once for all the tests of a chart.
pub struct ValuesFiles {
    /// What a suite may name.
    fences: Vec<Fence>,
    read: Mutex<FxHashMap<PathBuf, Result<Node, Problem>>>,
}

impl ValuesFiles {
    pub fn new(fences: Vec<Fence>) -> Self {
        Self { fences, read: Mutex::default() }
    }

    /// Refuses a file that a suite leads to, if it is outside every fence.
    pub fn admit(&self, path: &Path) -> Result<(), Problem> {
        let refusals: Option<Vec<_>> =
            self.fences.iter().map(|it| it.admit(&Disk, path).err()).collect();
        refusals.and_then(|all| all.into_iter().next()).map_or(Ok(()), |it| Err(it.into()))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    /// They are read with go-yaml v3 and not by Helm, so `yes` is a string.
    pub fn get(&self, path: &Path) -> Result<Node, Problem> {
        let read = || {
            let file = Disk.text(path).map_err(|it| LoadError::unreadable(Disk.name(path), &it))?;
            let text = Text::of_file(&file);
            let reading = yaml::read_v3(&text);
            match (&reading.error, reading.root()) {
                (Some(error), _) => Err(LoadError::in_yaml(&file, error).into()),
                (_, root) => Ok(root.map_or(Node::null(0..0), |root| locate(root, &text))),
            }
        };
        let mut known = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.into()).or_insert_with(read).clone()
    }

    /// `route` is the chart whose values the suite sets.
    pub fn of_test(&self, setup: &Setup, route: &str) -> Result<UserValues, Problem> {
        let mut values = UserValues::default();
        let mut push = |tree: Node| match tree.is_map() {
            true => values.push_inline(&scoped(through_json(&tree), route)),
            false => values.push_inline(&tree),
        };
        for (path, named_at) in &setup.values {
            let admitted = named_at.as_ref().map_or(Ok(()), |_| self.admit(path));
            let tree = admitted.and_then(|()| self.get(path));
            push(tree.map_err(|problem| problem.or_at(named_at.clone()))?)?;
        }
        for entry in &setup.set {
            let refusal = |cause| {
                Problem::refused(format!("`set` cannot take this path: {cause}"), entry.key.place())
            };
            push(assigned(entry).map_err(refusal)?)?;
        }
        Ok(values)
    }
}

/// On their way to Helm, dates become strings in one spelling.
fn through_json(tree: &Node) -> Node {
    let dated = |scalar: &Scalar| {
        let text = yaml::time_in_v3(scalar)?.into();
        Some(Scalar { text, kind: Type::String, style: Style::DoubleQuoted })
    };
    tree.map_scalars(&dated).unwrap_or_else(|| tree.clone())
}

/// A subchart's values as its top chart takes them. `global` is repeated at every level.
fn scoped(values: Node, route: &str) -> Node {
    let subcharts: Vec<_> = route.split('/').step_by(2).skip(1).collect();
    subcharts.into_iter().rev().fold(values, |inner, name| {
        let global = inner.entry("global").cloned();
        let own = Entry::new(Node::string(name.into(), Style::Plain, 0..0), inner);
        Node::map(global.into_iter().chain([own]).collect(), 0..0)
    })
}

enum Part {
    Key(Text),
    Index(usize),
}

/// The tree that holds only this entry of `set`. A list in it replaces the whole of the chart's.
fn assigned(entry: &Entry) -> Result<Node, &'static str> {
    let wrap = |inner, part| match part {
        Part::Key(key) => {
            Node::map(vec![Entry::new(Node::string(key, Style::Plain, 0..0), inner)], 0..0)
        }
        Part::Index(at) => Node::list([vec![Node::null(0..0); at], vec![inner]].concat(), 0..0),
    };
    Ok(parts(entry.name())?.into_iter().rev().fold(entry.value.clone(), wrap))
}

/// `a.b[0].c`, or `a.[key.with.dots]`.
fn parts(path: &Text) -> Result<Vec<Part>, &'static str> {
    let bytes = path.as_bytes();
    if bytes.iter().any(|byte| b",{}=".contains(byte)) {
        return Err("it has one of `,{}=`; set the map around that key instead");
    }
    let next = |from: usize, ends: &[u8]| {
        bytes[from..].iter().position(|it| ends.contains(it)).map_or(bytes.len(), |at| from + at)
    };
    let closing =
        |from| Some(next(from, b"]")).filter(|at| *at < bytes.len()).ok_or("`]` is missing");
    let (mut parts, mut at, mut items) = (Vec::new(), 0, 0_usize);
    while parts.len() < DEEPEST_NESTING / 2 {
        let key = match bytes.get(at) {
            None => return Err("a key is missing at its end"),
            Some(b'[') => at + 1..closing(at)?,
            Some(_) => at..next(at, b".[]"),
        };
        at = key.end + usize::from(key.start > at);
        parts.push(Part::Key(path.slice(key)));
        while bytes.get(at) == Some(&b'[') && parts.len() < DEEPEST_NESTING / 2 {
            let end = closing(at)?;
            let index: Result<usize, _> = path.slice(at + 1..end).to_str().parse();
            let index = index
                .map_err(|_| "an index must be a number; write a key with dots as `a.[b.c]`")?;
            items = items.saturating_add(index);
            (items <= LARGEST_INDEX).then_some(()).ok_or("an index is above 65536")?;
            parts.push(Part::Index(index));
            at = end + 1;
        }
        match bytes.get(at) {
            None => return Ok(parts),
            Some(b'.') => at += 1,
            Some(_) => return Err("`.` or `[` must follow a key or an index"),
        }
    }
    Err("it nests too deeply")
}
