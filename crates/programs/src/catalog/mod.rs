//! The known programs, and which of them reads a config.

mod head;
mod matching;
mod options;
mod parsing;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock, OnceLock};

pub use matching::{Entry, Match, Mount};
pub use options::{Names, Scalars, Style};
pub use parsing::{Habit, Parsing};

use crate::table::Table;
use crate::taught::Described;
use crate::{Recognized, Versions};
use helmloupe_formats::Dialect;
use helmloupe_text::data::Node;

include!(concat!(env!("OUT_DIR"), "/data.rs"));

/// What the configs of one data file share.
#[derive(Debug, Default)]
pub struct Program {
    /// The images whose tags are its versions.
    pub images: Vec<&'static str>,
    /// The versions that the table was made from.
    pub covered: Option<Versions>,
    settings: &'static str,
    table: OnceLock<Table>,
}

impl Program {
    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::of(self.settings))
    }
}

#[derive(Debug)]
pub enum Settings {
    /// `root` is the type of the whole config.
    Table {
        program: Arc<Program>,
        root: &'static str,
    },
    Schema(Box<Described>),
}

/// How a program reads one kind of config.
#[derive(Debug, Default)]
pub struct Reader {
    /// As `--consumer` spells it: `prometheus-rules`.
    pub name: Cow<'static, str>,
    /// As findings name it.
    pub program: Cow<'static, str>,
    /// `None` for a format that no dialect reads, which must not be guessed at.
    pub dialect: Option<&'static Dialect>,
    /// What the program tries when `dialect` refuses the file.
    pub falls_back_to: Option<&'static Dialect>,
    /// Whether `dialect` only resembles the program's own parser.
    pub is_approximate: bool,
    /// Those whose tags are the program's versions.
    pub(crate) images: Vec<&'static str>,
    pub(crate) parsing: Vec<Parsing>,
    pub(crate) style: Style,
    pub(crate) settings: Option<Settings>,
}

/// A field of a custom resource that holds a config, or names the Secret that does.
struct Field {
    group: &'static str,
    kind: &'static str,
    path: &'static str,
    is_selector: bool,
}

#[derive(Default)]
struct Catalog {
    readers: Vec<Arc<Reader>>,
    /// In the order in which they are tried, each with its place in `readers`.
    matches: Vec<(Match, usize)>,
    fields: Vec<(Field, usize)>,
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for (file, head, settings) in FILES {
        let read = head::read(&HEADS[head.clone()], settings, &mut catalog);
        read.unwrap_or_else(|error| panic!("a test reads {file}, which has {error}"));
    }
    catalog.matches.sort_by_key(|(it, _)| it.rank);
    catalog
});

pub fn readers() -> &'static [Arc<Reader>] {
    &CATALOG.readers
}

/// The reader that a user names.
pub fn named(name: &str) -> Option<Recognized> {
    let reader = readers().iter().find(|it| it.name == name && it.dialect.is_some())?;
    Some(Recognized::surely(reader))
}

/// The reader of an entry of a ConfigMap or Secret, by its key or the way that it is mounted.
pub fn recognize(entry: &Entry<'_>) -> Option<Recognized> {
    let (_, reader) = CATALOG.matches.iter().find(|(it, _)| it.accepts(entry))?;
    Some(Recognized::possibly(&CATALOG.readers[*reader]).mounted(entry.mounts))
}

/// A config that an operator takes from a custom resource.
pub struct Carried<'a> {
    /// The config's text or its settings; or, for a selector, a map with a `name` and a `key`.
    pub node: &'a Node,
    pub is_selector: bool,
    pub by: Recognized,
}

pub fn carried<'a>(api_version: &str, kind: &str, resource: &'a Node) -> Vec<Carried<'a>> {
    let group = api_version.split('/').next().unwrap_or_default();
    let fields = CATALOG.fields.iter().filter(|(it, _)| it.kind == kind && it.group == group);
    let carried = |(field, reader): &(Field, usize)| {
        let node = field.path.split('.').try_fold(resource, |node, key| node.get(key))?;
        let by = Recognized::surely(&CATALOG.readers[*reader]);
        Some(Carried { node, is_selector: field.is_selector, by })
    };
    fields.filter_map(carried).collect()
}
