//! Nodes, and ways to look inside them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::KeyIndex;
use super::keys::{FEW_SKETCHES, Verdicts, sketch};
use crate::{Origin, Text, narrow, with_changes};

/// What a scalar means to the parser that read it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Null,
    Bool(bool),
    Int(i64),
    /// Only for integers above `i64::MAX`.
    Uint(u64),
    Float(f64),
    String,
}

impl Type {
    /// Any number, as JSON would hand it on.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(number as f64),
            Self::Uint(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }
}

/// How a scalar was spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// Lines kept as they are: YAML's `|`, a here-document, CDATA, triple quotes.
    Literal,
    /// YAML's `>`.
    Folded,
}

#[derive(Clone, Debug)]
pub struct Scalar {
    /// With quotes and escapes decoded, each byte having the origin of the bytes that spelt it.
    /// A number, bool or null keeps its spelling: `1.10`, `yes`, `~`.
    pub text: Text,
    pub kind: Type,
    pub style: Style,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
    /// Brought in by YAML's `<<`, so that overriding it is no duplicate.
    pub merged: bool,
    /// Tells most other keys from this one without following a pointer.
    pub(super) sketch: u32,
}

impl Entry {
    #[inline]
    pub fn new(key: Node, value: Node) -> Self {
        Self { sketch: sketch(key.text().as_bytes()), key, value, merged: false }
    }

    pub fn merged_if(self, merged: bool) -> Self {
        Self { merged, ..self }
    }

    pub fn with_value(&self, value: Node) -> Self {
        Self { key: self.key.clone(), value, ..*self }
    }

    /// The key's text; empty if the key is not a scalar.
    pub fn name(&self) -> &Text {
        self.key.text()
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Scalar),
    List(Vec<Node>),
    /// In source order, duplicates included. Of equal keys, the last one counts.
    Map(Vec<Entry>),
}

struct Inner {
    content: Content,
    range: Range<u32>,
    origin: Option<Origin>,
    anchored: bool,
    is_struct: bool,
    /// Made when a map of many keys is first asked for one.
    index: OnceBox<KeyIndex>,
    verdicts: Verdicts,
}

impl Inner {
    #[inline]
    fn new(content: Content, range: Range<u32>) -> Self {
        let (origin, anchored, is_struct, index, verdicts) = Default::default();
        Self { content, range, origin, anchored, is_struct, index, verdicts }
    }

    fn with_content(&self, content: Content) -> Self {
        let Self { anchored, is_struct, .. } = *self;
        let origin = self.origin.clone();
        Self { origin, anchored, is_struct, ..Self::new(content, self.range.clone()) }
    }
}

impl Clone for Inner {
    fn clone(&self) -> Self {
        self.with_content(self.content.clone())
    }
}

impl fmt::Debug for Inner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&self.content, &self.range, &self.origin, self.anchored, self.is_struct).fmt(f)
    }
}

#[derive(Clone, Debug)]
pub struct Node(Arc<Inner>);

impl Node {
    /// `range` is the bytes of the parsed text that spelt it, quotes and brackets included.
    #[inline]
    pub fn new(content: Content, range: Range<usize>) -> Self {
        Self(Arc::new(Inner::new(content, narrow(range.start)..narrow(range.end))))
    }

    pub fn scalar(text: Text, kind: Type, style: Style, range: Range<usize>) -> Self {
        Self::new(Content::Scalar(Scalar { text, kind, style }), range)
    }

    pub fn string(text: Text, style: Style, range: Range<usize>) -> Self {
        Self::scalar(text, Type::String, style, range)
    }

    pub fn null(range: Range<usize>) -> Self {
        Self::scalar(Text::default(), Type::Null, Style::Plain, range)
    }

    pub fn list(items: Vec<Self>, range: Range<usize>) -> Self {
        Self::new(Content::List(items), range)
    }

    pub fn map(entries: Vec<Entry>, range: Range<usize>) -> Self {
        Self::new(Content::Map(entries), range)
    }

    /// This node, with its place and origin, holding something else.
    pub fn with_content(&self, content: Content) -> Self {
        Self(Arc::new(self.0.with_content(content)))
    }

    /// This node, with its place, as a value that holds `content`.
    pub(super) fn with_content_from(&self, content: Content, origin: Origin) -> Self {
        Self(Arc::new(Inner { origin: Some(origin), ..self.0.with_content(content) }))
    }

    /// This node, holding `content`, as the bytes at `range` of the file that `origin` is.
    pub(super) fn with_content_at(
        &self,
        content: Content,
        range: Range<usize>,
        origin: Origin,
    ) -> Self {
        let range = narrow(range.start)..narrow(range.end);
        Self(Arc::new(Inner { origin: Some(origin), range, ..self.0.with_content(content) }))
    }

    pub fn with_origin(mut self, origin: Option<Origin>) -> Self {
        Arc::make_mut(&mut self.0).origin = origin;
        self
    }

    /// Marks it as the holder of a YAML anchor.
    pub fn anchored(mut self) -> Self {
        Arc::make_mut(&mut self.0).anchored = true;
        self
    }

    /// Marks a map as the fields of a Go struct, which JSON leaves in their order.
    pub fn into_struct(mut self) -> Self {
        Arc::make_mut(&mut self.0).is_struct = true;
        self
    }

    pub fn is_struct(&self) -> bool {
        self.0.is_struct
    }

    pub fn content(&self) -> &Content {
        &self.0.content
    }

    pub fn range(&self) -> Range<usize> {
        self.0.range.start as usize..self.0.range.end as usize
    }

    /// Which value this is. Only trees that went through [`stamp`](super::stamp) have one.
    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    pub fn is_anchored(&self) -> bool {
        self.0.anchored
    }

    pub(super) fn index(&self) -> Option<&KeyIndex> {
        let all = self.entries();
        let make = || Box::new(KeyIndex::of(all.len(), |at| all[at].name()));
        (all.len() > FEW_SKETCHES).then(|| self.0.index.get_or_init(make))
    }

    pub(super) fn verdicts(&self) -> &Verdicts {
        &self.0.verdicts
    }

    /// Whether both are one shared node, and so certainly equal.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Tells it from every other node that is alive.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Its id, if more than one place holds it.
    pub fn shared_id(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then_some(self.id())
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        match self.content() {
            Content::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn kind(&self) -> Option<Type> {
        self.as_scalar().map(|scalar| scalar.kind)
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Some(Type::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content(), Content::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content(), Content::List(_))
    }

    /// A scalar's text, whatever its type; empty for a list or a map.
    pub fn text(&self) -> &Text {
        static EMPTY: Text = Text::EMPTY;
        self.as_scalar().map_or(&EMPTY, |scalar| &scalar.text)
    }

    /// The text of a scalar that is not null.
    pub fn as_str(&self) -> Option<&str> {
        self.as_scalar().filter(|scalar| scalar.kind != Type::Null)?.text.as_str()
    }

    /// A list's items; none for anything else.
    pub fn items(&self) -> &[Self] {
        match self.content() {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// A map's entries, duplicates included; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        match self.content() {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Visits this node and all below it, parents first, with each one's key if it has one.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Option<&'a Self>, &'a Self)) {
        self.walk_under(None, visit);
    }

    fn walk_under<'a>(
        &'a self,
        key: Option<&'a Self>,
        visit: &mut impl FnMut(Option<&'a Self>, &'a Self),
    ) {
        visit(key, self);
        self.items().iter().for_each(|item| item.walk_under(None, visit));
        for entry in self.entries() {
            entry.value.walk_under(Some(&entry.key), visit);
        }
    }

    /// This tree with each scalar and key for which `change` has a replacement replaced, or `None`
    /// if there was none.
    pub fn map_scalars(&self, change: &dyn Fn(&Scalar) -> Option<Scalar>) -> Option<Self> {
        Some(self.with_content(match self.content() {
            Content::Scalar(scalar) => Content::Scalar(change(scalar)?),
            _ => self.changed_parts(&mut |part| part.map_scalars(change))?,
        }))
    }

    /// Gives its keys and scalars other origins, in place where nothing else holds them. `change`
    /// must keep the bytes.
    pub fn change_origins(&mut self, change: &dyn Fn(Text) -> Text) {
        match &mut Arc::make_mut(&mut self.0).content {
            Content::Scalar(scalar) => scalar.text = change(std::mem::take(&mut scalar.text)),
            Content::List(items) => items.iter_mut().for_each(|item| item.change_origins(change)),
            Content::Map(entries) => {
                for Entry { key, value, .. } in entries {
                    key.change_origins(change);
                    value.change_origins(change);
                }
            }
        }
    }

    /// A list or map with the items, keys and values that `change` replaces; `None` if it left all.
    pub(super) fn changed_parts(
        &self,
        change: &mut dyn FnMut(&Self) -> Option<Self>,
    ) -> Option<Content> {
        if self.is_list() {
            return with_changes(self.items(), change).map(Content::List);
        }
        let entry = |entry: &Entry| match (change(&entry.key), change(&entry.value)) {
            (None, None) => None,
            (key, value) => {
                let key = key.unwrap_or_else(|| entry.key.clone());
                let value = value.unwrap_or_else(|| entry.value.clone());
                Some(Entry::new(key, value).merged_if(entry.merged))
            }
        };
        with_changes(self.entries(), entry).map(Content::Map)
    }

    /// This tree, with nothing that keeps its sources alive.
    pub fn without_origins(&self) -> Self {
        let plain = |it: &Scalar| {
            (!it.text.runs().is_empty())
                .then(|| Scalar { text: Text::plain(it.text.as_bytes()), ..*it })
        };
        self.map_scalars(&plain).unwrap_or_else(|| self.clone())
    }
}
