//! Parses the structure of a source: text, actions, blocks and definitions.

use std::cell::Cell;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::scanner::{Scanner, Symbol, refuse};
use super::{
    Block, Body, Extent, Invocation, Keyword, Parsed, Parts, Statement, Store, SyntaxError, Tree,
    literal,
};
use crate::Helm;
use crate::HostFunctions;
use crate::limits::DEEPEST_SYNTAX;
use helmloupe_text::Text;

/// The room that a longer source needed is given back.
const LONGEST_ORDINARY_SOURCE: usize = 256 << 10;

thread_local! {
    /// Empty, with the room that earlier trees needed.
    static SPARE: Cell<(Store, Store)> = Cell::default();
}

pub fn parse(source: &[u8], host: Option<HostFunctions>) -> Parsed<Tree> {
    let (store, unfinished) = SPARE.take();
    let mut parser = Parser { store, unfinished, ..Parser::new(source, host) };
    let main = parser.body(None)?;
    let (defines, store) = (parser.defines.into_iter().collect(), parser.store.take());
    if source.len() <= LONGEST_ORDINARY_SOURCE {
        SPARE.set((parser.store, parser.unfinished));
    }
    Ok(Tree { main, defines, needs: parser.needs, store })
}

/// Parses a template of another Go program, and returns where it names functions.
pub fn functions_named(source: &[u8]) -> Parsed<Vec<Extent>> {
    let mut parser = Parser { foreign: Some(Vec::new()), ..Parser::new(source, None) };
    parser.body(None)?;
    Ok(parser.foreign.unwrap_or_default())
}

/// Each method starts at the first token of its part, which the scanner holds.
pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub scope: Scope<'a>,
    defines: IndexMap<Text, Body, FxBuildHasher>,
    depth: usize,
    pub host: Option<HostFunctions>,
    pub needs: Vec<(Helm, Extent)>,
    pub store: Store,
    /// The parts of the lists that are being read, innermost last.
    pub unfinished: Store,
    /// The names of functions, in a template that will not run here and so may name any.
    pub foreign: Option<Vec<Extent>>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a [u8], host: Option<HostFunctions>) -> Self {
        let (defines, depth, needs, store, unfinished, foreign) = Default::default();
        let (scanner, scope) = (Scanner::new(source), Scope::new());
        Self { scanner, scope, defines, depth, host, needs, store, unfinished, foreign }
    }
}

/// What is known inside one template.
pub(super) struct Scope<'a> {
    /// A variable's position is its slot.
    pub variables: Vec<&'a [u8]>,
    /// Names that Go's parser accepts although they were never declared on this path: targets of
    /// `=`, and in an `else` the variables of the arm before it.
    pub tolerated: Vec<&'a [u8]>,
    pub slots: usize,
    loops: usize,
}

impl Scope<'_> {
    fn new() -> Self {
        Self { variables: vec![b"$"], tolerated: Vec::new(), slots: 1, loops: 0 }
    }
}

/// What ended a list of statements.
#[derive(PartialEq, Eq)]
enum Ending {
    Source,
    End,
    /// The rest of the action is still unread.
    Else,
}

impl<'a> Parser<'a> {
    #[cold]
    pub fn unexpected<T>(&self, place: &str) -> Parsed<T> {
        let spelling = String::from_utf8_lossy(self.scanner.word());
        refuse(format!("unexpected {spelling:?} in {place}"), self.scanner.token())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= DEEPEST_SYNTAX {
            let message = format!("blocks and parentheses nest more than {DEEPEST_SYNTAX} deep");
            return Err(Box::new(SyntaxError { message, extent: self.action(), is_limit: true }));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// The current action, as far as it has been read.
    fn action(&self) -> Extent {
        self.scanner.since(self.scanner.opened_at)
    }

    fn expect_close(&self, place: &str) -> Parsed<()> {
        if self.scanner.symbol == Symbol::Close { Ok(()) } else { self.unexpected(place) }
    }

    /// Reads the next token, which must end the action.
    fn close(&mut self, place: &str) -> Parsed<()> {
        self.scanner.advance()?;
        self.expect_close(place)
    }

    /// A whole template: the main one, or the one that the action `opening` begins.
    fn body(&mut self, opening: Option<Extent>) -> Parsed<Body> {
        let outer = std::mem::replace(&mut self.scope, Scope::new());
        let (statements, ending) = self.statements()?;
        self.expect_end(&ending, opening)?;
        let is_blank = self.store[statements].iter().all(|statement| match statement {
            Statement::Text(extent) => self.scanner.spelling(*extent).trim_ascii().is_empty(),
            _ => false,
        });
        Ok(Body { statements, slots: std::mem::replace(&mut self.scope, outer).slots, is_blank })
    }

    fn expect_end(&self, ending: &Ending, opening: Option<Extent>) -> Parsed<()> {
        match (ending, opening) {
            (Ending::Source, None) | (Ending::End, Some(_)) => Ok(()),
            (Ending::Source, Some(opening)) => {
                refuse("unexpected EOF: this has no {{end}}", opening)
            }
            (Ending::End, None) => refuse("unexpected {{end}}", self.action()),
            (Ending::Else, _) => refuse("unexpected {{else}}", self.action()),
        }
    }

    fn statements(&mut self) -> Parsed<(Parts<Statement>, Ending)> {
        let first = self.unfinished.count::<Statement>();
        let ending = loop {
            let (text, has_action) = self.scanner.text();
            if text.start < text.end {
                self.unfinished.add(Statement::Text(text));
            }
            if !has_action {
                break Ending::Source;
            }
            if !self.scanner.comment()?
                && let Some(ending) = self.statement()?
            {
                break ending;
            }
        };
        Ok((self.store.adopt(&mut self.unfinished, first), ending))
    }

    /// Parses the action that has just been opened, and the block that it may begin.
    fn statement(&mut self) -> Parsed<Option<Ending>> {
        self.scanner.advance()?;
        let word = self.scanner.word();
        let statement = match word {
            b"end" => return self.close("end").map(|()| Some(Ending::End)),
            b"else" => return Ok(Some(Ending::Else)),
            b"define" if self.depth == 0 => {
                let name = self.template_name("define clause")?;
                self.close("define clause")?;
                return self.define(name).map(|()| None);
            }
            b"if" => self.block(Keyword::If)?,
            b"with" => self.block(Keyword::With)?,
            b"range" => self.block(Keyword::Range)?,
            b"break" => self.jump("{{break}}", Statement::Break)?,
            b"continue" => self.jump("{{continue}}", Statement::Continue)?,
            b"template" | b"block" => self.template(word == b"block")?,
            _ => {
                let pipeline = self.pipeline("command", Symbol::Close)?;
                Statement::Action(self.action(), pipeline)
            }
        };
        self.unfinished.add(statement);
        Ok(None)
    }

    fn jump(&mut self, spelling: &str, statement: Statement) -> Parsed<Statement> {
        self.close(spelling)?;
        if self.scope.loops == 0 {
            return refuse(format!("{spelling} outside {{{{range}}}}"), self.action());
        }
        Ok(statement)
    }

    fn template_name(&mut self, place: &str) -> Parsed<Text> {
        self.scanner.advance()?;
        let is_string = self.scanner.symbol == Symbol::String;
        let name = is_string.then(|| literal::string(self.scanner.word())).flatten();
        name.map_or_else(|| self.unexpected(place), Ok)
    }

    /// `template`, or `block`, which also defines the template that it calls.
    fn template(&mut self, defines_it: bool) -> Parsed<Statement> {
        let place = if defines_it { "block clause" } else { "template clause" };
        let name = self.template_name(place)?;
        self.scanner.advance()?;
        let has_argument = defines_it || self.scanner.symbol != Symbol::Close;
        let argument = has_argument.then(|| self.pipeline(place, Symbol::Close)).transpose()?;
        let extent = self.action();
        if defines_it {
            self.define(name.clone())?;
        }
        Ok(Statement::Template(self.store.add(Invocation { extent, name, argument })))
    }

    fn define(&mut self, name: Text) -> Parsed<()> {
        let opening = self.action();
        let body = self.nested(|parser| parser.body(Some(opening)))?;
        if self.defines.get(&name).is_none_or(|earlier| earlier.is_blank) {
            self.defines.insert(name, body);
        } else if !body.is_blank {
            return refuse(format!("multiple definition of template {name:?}"), opening);
        }
        Ok(())
    }

    fn block(&mut self, keyword: Keyword) -> Parsed<Statement> {
        let (variables, tolerated) = (self.scope.variables.len(), self.scope.tolerated.len());
        let block = self.nested(|parser| parser.arms(keyword))?;
        self.scope.variables.truncate(variables);
        self.scope.tolerated.truncate(tolerated);
        Ok(Statement::Block(self.store.add(block)))
    }

    fn arms(&mut self, keyword: Keyword) -> Parsed<Block> {
        self.scanner.advance()?;
        let condition = self.pipeline(keyword.name(), Symbol::Close)?;
        let (extent, declared) = (self.action(), self.scope.variables.len());
        let is_loop = keyword == Keyword::Range;
        self.scope.loops += usize::from(is_loop);
        let (body, mut ending) = self.statements()?;
        self.scope.loops -= usize::from(is_loop);
        let (mut otherwise, has_else) = (Parts::NONE, ending == Ending::Else);
        if has_else {
            self.scope.tolerated.extend(self.scope.variables.drain(declared..));
            self.scanner.advance()?;
            (otherwise, ending) = if !is_loop && self.scanner.word() == keyword.name().as_bytes() {
                let chained = self.block(keyword)?;
                (self.store.add_all([chained].into_iter()), Ending::End)
            } else {
                self.expect_close("else")?;
                self.statements()?
            };
        }
        self.expect_end(&ending, Some(extent))?;
        Ok(Block {
            keyword,
            extent,
            condition,
            body,
            otherwise,
            has_else,
            end: self.action().start,
        })
    }
}
