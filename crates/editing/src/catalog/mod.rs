//! The values that a chart takes: those in its defaults, in their comments, in its schemas and in its
//! templates.

mod destination;
mod notes;
mod schema;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

pub use notes::Note;

use crate::settings::program_setting;
use crate::template::named_values;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::Naming;
use helmloupe_helm::chart::{Chart, Helm};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Segment, SourceFile, Span, ValuePath};
use notes::Notes;
use schema::Schemas;

/// A schema that refers to itself names paths without end.
const MOST_PATHS: usize = 50_000;

/// It reads the chart on first use.
#[derive(Default)]
pub struct Catalog {
    chart: Option<Arc<Chart>>,
    known: OnceLock<Known>,
}

/// Every list item counts as the first.
#[derive(Default)]
struct Known {
    notes: Notes,
    schemas: Schemas,
    keys: FxHashMap<ValuePath, BTreeSet<String>>,
    /// The strings that templates compare a value with.
    compared: FxHashMap<ValuePath, BTreeSet<String>>,
}

/// A key that may be set in some map.
#[derive(Clone, Default)]
pub struct Candidate {
    pub name: String,
    pub default: Option<Node>,
    pub note: Note,
    /// Whether it takes keys of its own.
    pub is_map: bool,
}

impl Known {
    fn of(top: &Chart) -> Self {
        let charts = top.all();
        let mut known = Self { schemas: Schemas::of(&charts), ..Self::default() };
        let mut paths = Vec::new();
        for chart in charts.iter().filter(|chart| !chart.metadata().is_library()) {
            paths.push(chart.prefix().clone());
            if let Some(values) = chart.values_file() {
                notes::read(&values.file, chart.prefix(), &mut known.notes);
            }
        }
        for (path, naming) in named_values(&Naming::all_in(top)) {
            let compared = naming.mention.compared_with.iter().map(|it| it.to_string());
            known.compared.entry(path.clone()).or_default().extend(compared);
            paths.push(path);
        }
        for step in paths.iter().chain(known.notes.keys()).flat_map(ValuePath::ancestors) {
            if let (Some(map), Some(Segment::Key(key))) = (step.parent(), step.last()) {
                known.keys.entry(map.clone()).or_default().insert(key.to_string());
            }
        }
        known
    }
}

impl Catalog {
    pub fn of(chart: Option<&Arc<Chart>>) -> Self {
        Self { chart: chart.cloned(), known: OnceLock::new() }
    }

    pub fn is_of(&self, chart: Option<&Arc<Chart>>) -> bool {
        self.chart.as_ref().map(Arc::as_ptr) == chart.map(Arc::as_ptr)
    }

    fn known(&self) -> &Known {
        self.known.get_or_init(|| self.chart.as_deref().map(Known::of).unwrap_or_default())
    }

    /// The keys of the map at a path, by name. It takes a render to find those that Kubernetes or
    /// a program knows there.
    pub fn keys(&self, map: &ValuePath, analysis: &Analysis) -> Vec<Candidate> {
        let candidate = |name: String| {
            let path = map.key(&name);
            let default = self.default_of(&path).cloned();
            let is_map = match &default {
                Some(default) if !default.is_null() => default.is_map(),
                _ => !self.names(&path).is_empty(),
            };
            (name.clone(), Candidate { name, default, note: self.note(&path), is_map })
        };
        let mut all = BTreeMap::from_iter(self.names(map).into_iter().map(candidate));
        let foreign = if map.is_root() { Vec::new() } else { destination::keys(analysis, map) };
        for (name, text) in foreign {
            let note = Note { text, ..Note::default() };
            all.entry(name.clone()).or_insert(Candidate { name, note, ..Candidate::default() });
        }
        all.into_values().collect()
    }

    /// The keys that the chart itself names in a map.
    pub fn names(&self, map: &ValuePath) -> BTreeSet<String> {
        let (known, map) = (self.known(), in_first_items(map));
        let defaults = self.defaults(&map).into_iter().flat_map(|node| node.entries());
        let named = known.keys.get(&map).into_iter().flatten().chain(known.schemas.keys(&map));
        named.cloned().chain(defaults.map(|it| it.name().to_str().into_owned())).collect()
    }

    /// Every path outside lists that the chart names, the shortest first.
    pub fn paths(&self) -> Vec<ValuePath> {
        let (mut all, mut done) = (vec![ValuePath::default()], 0);
        while let Some(map) = all.get(done).filter(|_| all.len() < MOST_PATHS).cloned() {
            all.extend(self.names(&map).iter().map(|name| map.key(name)));
            done += 1;
        }
        all.split_off(1)
    }

    /// The values that the chart knows for a path, or else the program that gets it, as YAML
    /// spells them.
    pub fn choices(&self, path: &ValuePath, analysis: &Analysis) -> Vec<String> {
        let own = self.own_choices(path);
        let setting = own.is_empty().then(|| program_setting(analysis, path)).flatten();
        let spelt = |word: String| match is_bare_word(&word) || ["true", "false"].contains(&&*word)
        {
            true => word,
            false => Value::from(word).to_string(),
        };
        setting.map_or(own, |setting| setting.choices.into_iter().map(spelt).collect())
    }

    fn own_choices(&self, path: &ValuePath) -> Vec<String> {
        let (known, path) = (self.known(), in_first_items(path));
        let mut all = known.schemas.choices(&path);
        let compared = known.compared.get(&path).filter(|_| all.is_empty());
        let compared = Vec::from_iter(compared.into_iter().flatten().map(String::as_str));
        match self.default_of(&path).and_then(|it| Some((it.kind()?, it.as_str()))) {
            Some((Type::Bool(_), _)) => all.extend([true, false].map(Value::from)),
            Some((Type::String, Some(default))) if !compared.is_empty() => all.push(default.into()),
            _ => {}
        }
        // What an `else` handles is compared with nothing, but the comment quotes it.
        let note = if compared.is_empty() { String::new() } else { self.note(&path).text };
        let is_other_value = |word: &str| {
            let sibling = path.parent().and_then(|map| self.default_of(&map.key(word)));
            sibling.is_some_and(|it| !it.is_map())
        };
        let quoted = note.split('"').skip(1).step_by(2);
        all.extend(
            quoted
                .filter(|it| is_bare_word(it) && !it.contains('.') && !is_other_value(it))
                .map(Value::from),
        );
        all.extend(compared.into_iter().map(Value::from));
        let spelt = |value: Value| match value.as_str() {
            Some(word) if is_bare_word(word) => word.to_owned(),
            _ => value.to_string(),
        };
        let all = all.into_iter().filter(|it| !it.is_null() && *it != "").map(spelt);
        BTreeSet::from_iter(all).into_iter().collect()
    }

    /// What the chart says about a value.
    pub fn note(&self, path: &ValuePath) -> Note {
        let (known, path) = (self.known(), in_first_items(path));
        let mut note = known.notes.get(&path).cloned().unwrap_or_default();
        if note.text.is_empty() {
            note.text = known.schemas.description(&path).unwrap_or_default().into();
        }
        note
    }

    /// The value whose key is on a line of a chart's `values.yaml`, if only in a comment.
    pub fn value_on(&self, file: &SourceFile, line: usize) -> Option<&ValuePath> {
        let is_here = |key: &Span| key.file.name() == file.name() && key.start().line == line;
        let mut notes = self.known().notes.iter();
        notes.find(|(_, note)| note.key.as_ref().is_some_and(is_here)).map(|(path, _)| path)
    }

    pub fn default_of(&self, path: &ValuePath) -> Option<&Node> {
        self.defaults(path).into_iter().next()
    }

    /// The outermost chart's first.
    fn defaults(&self, path: &ValuePath) -> Vec<&Node> {
        let charts = self.chart.iter().flat_map(|chart| chart.all());
        let default = |chart| {
            let below = path.segments().split_off(Chart::prefix(chart).ancestors().count());
            Chart::defaults(chart, Helm::default()).at_path(&below.into_iter().cloned().collect())
        };
        charts.filter(|chart| path.starts_with(chart.prefix())).filter_map(default).collect()
    }
}

fn in_first_items(path: &ValuePath) -> ValuePath {
    let first = |segment: &Segment| match segment {
        Segment::Index(_) => Segment::Index(0),
        key => key.clone(),
    };
    path.segments().into_iter().map(first).collect()
}

fn is_bare_word(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && word.chars().all(|it| it.is_alphanumeric() || "_-./".contains(it))
        && helmloupe_formats::yaml::plain_type(word.as_bytes()) == Type::String
}
