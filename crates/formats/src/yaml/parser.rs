//! The grammar: from tokens to trees.

use std::ops::Range;

use super::Flavor;
use super::anchors::Anchors;
use super::fault::Fault;
use super::lexer::Lexer;
use super::meaning::{Key, Meaning};
use super::property::{Handle, Tag, is_known_version};
use super::resolve::resolve;
use super::token::Kind;
use super::words::Words;
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Node, Style, Type};

/// How many levels of a tree an outline keeps.
const OUTLINE_DEPTH: usize = 3;

pub struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub meaning: Meaning<'a>,
    source: &'a Text,
    words: Words<'a>,
    flavor: Flavor,
    anchors: Anchors<'a>,
    handles: Vec<Handle<'a>>,
    depth: usize,
    /// Whether the node that was read last is the `<<` that merges.
    after_merge_key: bool,
    /// In an outline, what stands for every deep string.
    pub blank: Option<Node>,
}

/// The anchor and the tag before a node.
#[derive(Default)]
struct Properties<'a> {
    anchor: Option<&'a [u8]>,
    tag: Option<Tag>,
    range: Option<Range<usize>>,
}

impl<'a> Parser<'a> {
    pub fn new(lexer: Lexer<'a>, flavor: Flavor) -> Self {
        let source = lexer.cursor.text;
        Self {
            lexer,
            meaning: Meaning::new(source, flavor),
            source,
            words: Words::of(source),
            flavor,
            anchors: Anchors::default(),
            handles: Vec::new(),
            depth: 0,
            after_merge_key: false,
            blank: None,
        }
    }

    /// The next document, if there is one. Only the first can do without `---`.
    pub fn document(&mut self, is_first: bool) -> Option<Node> {
        while !is_first && self.lexer.eat(Kind::DocumentEnd) {}
        self.anchors.start_document(self.flavor);
        self.handles.clear();
        let root = match self.lexer.peek() {
            Kind::End => return None,
            Kind::VersionDirective | Kind::TagDirective | Kind::DocumentStart => self.marked()?,
            _ if is_first => self.node(false),
            _ => self.marked()?,
        };
        self.lexer.eat(Kind::DocumentEnd);
        Some(root)
    }

    /// Whether what an outline leaves out may matter: an alias or a merge can lift a deep node to
    /// the top, an infinity is looked for at the end, and an error may quote a value.
    pub fn needs_whole_tree(&self) -> bool {
        !self.anchors.is_empty() || self.meaning.is_unusual()
    }

    fn marked(&mut self) -> Option<Node> {
        self.directives();
        if !self.lexer.eat(Kind::DocumentStart) {
            self.fail("did not find expected <document start>", 0);
            return None;
        }
        let ends =
            [Kind::VersionDirective, Kind::TagDirective, Kind::DocumentStart, Kind::DocumentEnd];
        Some(if self.lexer.peek() == Kind::End { self.nothing() } else { self.node_unless(&ends) })
    }

    fn directives(&mut self) {
        let mut has_version = false;
        loop {
            let spelling = self.spelling();
            match self.lexer.peek() {
                Kind::VersionDirective if has_version => {
                    self.fail("found duplicate %YAML directive", 0);
                }
                Kind::VersionDirective if is_known_version(spelling) => has_version = true,
                Kind::VersionDirective if self.flavor == Flavor::Serde => has_version = true,
                Kind::VersionDirective => self.fail("found incompatible YAML document", 0),
                Kind::TagDirective => {
                    let handle = Handle::defined_by(spelling);
                    if self.handles.iter().any(|known| known.name == handle.name) {
                        self.fail("found duplicate %TAG directive", 0);
                    }
                    self.handles.push(handle);
                }
                _ => return,
            }
            self.lexer.advance();
        }
    }

    fn spelling(&mut self) -> &'a [u8] {
        &self.source.as_bytes()[self.lexer.token().range.clone()]
    }

    /// Refuses the next token. `began` is the line on which the construct around it started.
    fn fail(&mut self, problem: &str, began: usize) {
        let token = self.lexer.token();
        let fault = Fault::in_grammar(problem, token.range.clone(), token.line, began);
        self.lexer.fail(fault);
    }

    fn nothing(&mut self) -> Node {
        self.after_merge_key = false;
        self.anchors.count_node(self.depth);
        Node::null(self.lexer.last_end..self.lexer.last_end)
    }

    fn node_unless(&mut self, ends: &[Kind]) -> Node {
        if ends.contains(&self.lexer.peek()) { self.nothing() } else { self.node(false) }
    }

    /// In a block map, a list may have its dashes in the column of the keys.
    fn node(&mut self, in_block_map: bool) -> Node {
        if self.lexer.peek() == Kind::Alias {
            return self.alias();
        }
        let line = self.lexer.token().line;
        let properties = self.properties(line);
        let opened = properties.anchor.map(|name| self.anchors.open(name, self.depth));
        self.anchors.count_node(self.depth);
        let node = match self.lexer.peek() {
            Kind::Scalar(style) => self.scalar(style, properties.tag),
            Kind::Dash if in_block_map => self.nested(Self::aligned_list),
            Kind::IndentList => self.nested(Self::block_list),
            Kind::IndentMap => self.nested(Self::block_map),
            Kind::OpenBracket => self.nested(Self::flow_list),
            Kind::OpenBrace => self.nested(Self::flow_map),
            _ => self.without_content(&properties, line),
        };
        match opened {
            Some(opened) => self.anchors.close(opened, node),
            None => node,
        }
    }

    fn properties(&mut self, line: usize) -> Properties<'a> {
        let mut properties = Properties::default();
        loop {
            match self.lexer.peek() {
                Kind::Anchor if properties.anchor.is_none() => {
                    properties.anchor = Some(&self.spelling()[1..]);
                }
                Kind::Tag if properties.tag.is_none() => {
                    properties.tag = Tag::spelt(self.spelling(), &self.handles);
                    if properties.tag.is_none() {
                        self.fail("found undefined tag handle", line);
                    }
                }
                _ => return properties,
            }
            let range = self.lexer.token().range.clone();
            properties.range = Some(properties.range.map_or(range.start, |r| r.start)..range.end);
            self.lexer.advance();
        }
    }

    fn without_content(&mut self, properties: &Properties, line: usize) -> Node {
        let Some(range) = properties.range.clone() else {
            self.fail("did not find expected node content", line);
            return self.nothing();
        };
        self.after_merge_key = false;
        self.meaning.scalar(Text::EMPTY, Style::Plain, properties.tag, range)
    }

    fn scalar(&mut self, style: Style, tag: Option<Tag>) -> Node {
        let token = self.lexer.token();
        let (mut text, range) = (std::mem::take(&mut token.text), token.range.clone());
        self.lexer.advance();
        let is_verbatim = style == Style::Plain && text.is_empty();
        if let Some(blank) = self.blank.as_ref().filter(|_| self.depth > OUTLINE_DEPTH) {
            let spelling = &self.source.as_bytes()[range.clone()];
            let is_string = || spelling != b"<<" && resolve(spelling, self.flavor) == Type::String;
            if tag.is_none() && (!is_verbatim || is_string()) {
                self.after_merge_key = false;
                return blank.clone();
            }
        }
        if is_verbatim {
            text = self.words.slice(range.clone());
        }
        self.after_merge_key = text == "<<"
            && tag.map_or(style == Style::Plain, |tag| matches!(tag, Tag::Bare | Tag::Merge));
        self.meaning.scalar(text, style, tag, range)
    }

    fn alias(&mut self) -> Node {
        let range = self.lexer.token().range.clone();
        self.lexer.advance();
        self.after_merge_key = false;
        self.anchors.expand(self.source, range.clone(), self.depth).unwrap_or_else(|fault| {
            self.lexer.fail(fault);
            Node::null(range)
        })
    }

    fn nested(&mut self, read: fn(&mut Self, usize, usize) -> Node) -> Node {
        let token = self.lexer.token();
        let (range, line) = (token.range.clone(), token.line);
        if self.depth >= DEEPEST_NESTING {
            self.lexer.fail(Fault::too_deep(range.clone()));
            return Node::null(range);
        }
        self.depth += 1;
        let node = read(self, range.start, line);
        self.depth -= 1;
        self.after_merge_key = false;
        node
    }

    fn since(&self, start: usize) -> Range<usize> {
        start..self.lexer.last_end.max(start)
    }

    fn expect(&mut self, kind: Kind, problem: &str, began: usize) {
        if !self.lexer.eat(kind) {
            self.fail(problem, began);
        }
    }

    fn block_list(&mut self, start: usize, line: usize) -> Node {
        self.lexer.advance();
        let mut items = Vec::new();
        while self.lexer.eat(Kind::Dash) {
            items.push(self.node_unless(&[Kind::Dash, Kind::Dedent]));
        }
        self.expect(Kind::Dedent, "did not find expected '-' indicator", line);
        Node::list(items, self.since(start))
    }

    fn aligned_list(&mut self, start: usize, _line: usize) -> Node {
        let mut items = Vec::new();
        while self.lexer.eat(Kind::Dash) {
            items.push(self.node_unless(&[Kind::Dash, Kind::Key, Kind::Colon, Kind::Dedent]));
        }
        Node::list(items, self.since(start))
    }

    fn block_map(&mut self, start: usize, line: usize) -> Node {
        self.lexer.advance();
        let mut pairs = self.meaning.pairs();
        while self.lexer.eat(Kind::Key) {
            let key = Key { node: self.block_part(), merges: self.after_merge_key };
            let value =
                if self.lexer.eat(Kind::Colon) { self.block_part() } else { self.nothing() };
            if self.blank.as_ref().is_none_or(|blank| !blank.is(&key.node)) {
                self.meaning.add(&mut pairs, key, value);
            }
        }
        self.expect(Kind::Dedent, "did not find expected key", line);
        self.meaning.map(pairs, self.since(start))
    }

    fn block_part(&mut self) -> Node {
        match self.lexer.peek() {
            Kind::Key | Kind::Colon | Kind::Dedent => self.nothing(),
            _ => self.node(true),
        }
    }

    /// Moves to the next item between brackets or braces, or past their end.
    fn next_in_flow(&mut self, is_first: bool, close: Kind, line: usize) -> bool {
        if is_first {
            self.lexer.advance();
        } else if !self.lexer.eat(Kind::Comma) {
            let problem = match close {
                Kind::CloseBracket => "did not find expected ',' or ']'",
                _ => "did not find expected ',' or '}'",
            };
            self.expect(close, problem, line);
            return false;
        }
        !self.lexer.eat(close)
    }

    fn flow_list(&mut self, start: usize, line: usize) -> Node {
        let mut items = Vec::new();
        while self.next_in_flow(items.is_empty(), Kind::CloseBracket, line) {
            let is_pair = self.lexer.peek() == Kind::Key;
            items.push(if is_pair { self.nested(Self::lone_pair) } else { self.node(false) });
        }
        Node::list(items, self.since(start))
    }

    /// The map in `[a: b]`.
    fn lone_pair(&mut self, start: usize, _line: usize) -> Node {
        self.lexer.advance();
        let node = if matches!(self.lexer.peek(), Kind::Colon | Kind::Comma | Kind::CloseBracket) {
            // go-yaml loses the token after a `?` that has no key.
            self.lexer.advance();
            self.nothing()
        } else {
            self.node(false)
        };
        let key = Key { node, merges: self.after_merge_key };
        let value = self.flow_value(Kind::CloseBracket);
        let mut pairs = self.meaning.pairs();
        self.meaning.add(&mut pairs, key, value);
        self.meaning.map(pairs, self.since(start))
    }

    fn flow_map(&mut self, start: usize, line: usize) -> Node {
        let mut pairs = self.meaning.pairs();
        let mut is_first = true;
        while self.next_in_flow(std::mem::take(&mut is_first), Kind::CloseBrace, line) {
            let has_value = self.lexer.eat(Kind::Key);
            let ends: &[_] =
                if has_value { &[Kind::Colon, Kind::Comma, Kind::CloseBrace] } else { &[] };
            let key = Key { node: self.node_unless(ends), merges: self.after_merge_key };
            let value = if has_value { self.flow_value(Kind::CloseBrace) } else { self.nothing() };
            self.meaning.add(&mut pairs, key, value);
        }
        self.meaning.map(pairs, self.since(start))
    }

    fn flow_value(&mut self, close: Kind) -> Node {
        if self.lexer.eat(Kind::Colon) {
            self.node_unless(&[Kind::Comma, close])
        } else {
            self.nothing()
        }
    }
}
