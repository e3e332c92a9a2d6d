//! Building the tree of a format that has settings in sections.

use std::ops::Range;

use rustc_hash::FxHashMap;

use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style, Type};

/// Identifies a section. The default is the top of the file, outside any section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SectionId(usize);

enum Member {
    Setting(Entry),
    Section(Node, SectionId),
}

#[derive(Default)]
struct Section {
    members: Vec<Member>,
    range: Range<usize>,
}

/// Sections and settings in source order. A section that is opened again stays one map.
pub struct Sections {
    all: Vec<Section>,
    by_name: FxHashMap<(SectionId, Vec<u8>), SectionId>,
}

impl Sections {
    pub const TOP: SectionId = SectionId(0);

    pub fn new(text: &Text) -> Self {
        let top = Section { members: Vec::new(), range: 0..text.len() };
        Self { all: vec![top], by_name: FxHashMap::default() }
    }

    pub fn open(&mut self, parent: SectionId, name: Node) -> SectionId {
        self.open_as(parent, name.text().as_bytes().to_vec(), name)
    }

    /// Opens the section that the consumer knows as `identity`, however `name` spells it.
    pub fn open_as(&mut self, parent: SectionId, identity: Vec<u8>, name: Node) -> SectionId {
        let fresh = SectionId(self.all.len());
        let id = *self.by_name.entry((parent, identity)).or_insert(fresh);
        if id == fresh {
            self.all.push(Section { members: Vec::new(), range: name.range() });
            self.all[parent.0].members.push(Member::Section(name, id));
        }
        id
    }

    pub fn find(&self, parent: SectionId, identity: &[u8]) -> Option<SectionId> {
        self.by_name.get(&(parent, identity.to_vec())).copied()
    }

    pub fn set(&mut self, section: SectionId, key: Node, value: Node) {
        self.add(section, Entry::new(key, value));
    }

    /// Adds a key that stands alone, which switches something on.
    pub fn flag(&mut self, section: SectionId, key: Node) {
        let end = key.range().end;
        self.set(section, key, Node::scalar(Text::EMPTY, Type::Bool(true), Style::Plain, end..end));
    }

    pub fn add(&mut self, section: SectionId, entry: Entry) {
        self.all[section.0].members.push(Member::Setting(entry));
    }

    pub fn finish(mut self) -> Node {
        self.map(Self::TOP)
    }

    fn map(&mut self, id: SectionId) -> Node {
        let Section { members, range } = std::mem::take(&mut self.all[id.0]);
        let entry = |member| match member {
            Member::Setting(entry) => entry,
            Member::Section(name, inner) => Entry::new(name, self.map(inner)),
        };
        let mut entries: Vec<_> = members.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key.range().start);
        let own_ends = entries.iter().filter(|e| !e.merged).map(|e| e.value.range().end);
        let end = own_ends.fold(range.end, usize::max);
        Node::map(entries, range.start..end)
    }
}
