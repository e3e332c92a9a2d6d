//! Parses the structure of a source: text, actions, blocks and definitions.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::scanner::{Scanner, Symbol, Token, refuse};
use super::{
    Block, Body, Command, Extent, Keyword, Operand, Parsed, Statement, SyntaxError, Tree, literal,
};
use crate::template::limits::DEEPEST_SYNTAX;
use crate::text::Text;

pub fn parse(source: &[u8]) -> Parsed<Tree> {
    let mut parser = Parser {
        scanner: Scanner::new(source),
        peeked: None,
        scope: Scope::new(),
        defines: IndexMap::default(),
        depth: 0,
        needs_helm_4: None,
        unfinished: Unfinished::default(),
    };
    let main = parser.body(None)?;
    Ok(Tree {
        main,
        defines: parser.defines.into_iter().collect(),
        needs_helm_4: parser.needs_helm_4,
    })
}

pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub peeked: Option<Token>,
    pub scope: Scope<'a>,
    defines: IndexMap<Text, Body, FxBuildHasher>,
    depth: usize,
    pub needs_helm_4: Option<Extent>,
    pub unfinished: Unfinished,
}

/// The parts of the lists that are being read, innermost last. Each list is then allocated once, at
/// its exact size.
#[derive(Default)]
pub(super) struct Unfinished {
    statements: Vec<Statement>,
    pub commands: Vec<Command>,
    pub operands: Vec<Operand>,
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
    pub fn peek(&mut self) -> Parsed<Token> {
        let token = self.next()?;
        self.peeked = Some(token);
        Ok(token)
    }

    pub fn next(&mut self) -> Parsed<Token> {
        self.peeked.take().map_or_else(|| self.scanner.token(), Ok)
    }

    pub fn unexpected<T>(&self, token: Token, place: &str) -> Parsed<T> {
        let spelling = String::from_utf8_lossy(self.scanner.spelling(token.extent));
        refuse(format!("unexpected {spelling:?} in {place}"), token.extent)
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

    fn close(&mut self, place: &str) -> Parsed<()> {
        let token = self.next()?;
        if token.symbol == Symbol::Close { Ok(()) } else { self.unexpected(token, place) }
    }

    /// The word that comes next, or nothing if something else does.
    fn peek_word(&mut self) -> Parsed<&'a [u8]> {
        let token = self.peek()?;
        Ok(if token.symbol == Symbol::Word { self.scanner.spelling(token.extent) } else { b"" })
    }

    /// A whole template: the main one, or the one that the action `opening` begins.
    fn body(&mut self, opening: Option<Extent>) -> Parsed<Body> {
        let outer = std::mem::replace(&mut self.scope, Scope::new());
        let (statements, ending) = self.statements()?;
        self.expect_end(&ending, opening)?;
        let is_blank = statements.iter().all(|statement| match statement {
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

    fn statements(&mut self) -> Parsed<(Box<[Statement]>, Ending)> {
        let first = self.unfinished.statements.len();
        let ending = loop {
            let (text, has_action) = self.scanner.text();
            if text.start < text.end {
                self.unfinished.statements.push(Statement::Text(text));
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
        Ok((self.unfinished.statements.drain(first..).collect(), ending))
    }

    /// Parses the action that has just been opened, and the block that it may begin.
    fn statement(&mut self) -> Parsed<Option<Ending>> {
        let word = self.peek_word()?;
        let first = self.peeked.take();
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
                self.peeked = first;
                let pipeline = self.pipeline("command", Symbol::Close)?;
                Statement::Action(self.action(), pipeline)
            }
        };
        self.unfinished.statements.push(statement);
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
        let token = self.next()?;
        let spelling = self.scanner.spelling(token.extent);
        let name = (token.symbol == Symbol::String).then(|| literal::string(spelling)).flatten();
        name.map_or_else(|| self.unexpected(token, place), Ok)
    }

    /// `template`, or `block`, which also defines the template that it calls.
    fn template(&mut self, defines_it: bool) -> Parsed<Statement> {
        let place = if defines_it { "block clause" } else { "template clause" };
        let name = self.template_name(place)?;
        let argument = if !defines_it && self.peek()?.symbol == Symbol::Close {
            self.close(place).map(|()| None)?
        } else {
            Some(self.pipeline(place, Symbol::Close)?)
        };
        let extent = self.action();
        if defines_it {
            self.define(name.clone())?;
        }
        Ok(Statement::Template { extent, name, argument })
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
        Ok(Statement::Block(Box::new(block)))
    }

    fn arms(&mut self, keyword: Keyword) -> Parsed<Block> {
        let condition = self.pipeline(keyword.name(), Symbol::Close)?;
        let (extent, declared) = (self.action(), self.scope.variables.len());
        let is_loop = keyword == Keyword::Range;
        self.scope.loops += usize::from(is_loop);
        let (body, mut ending) = self.statements()?;
        self.scope.loops -= usize::from(is_loop);
        let (mut otherwise, has_else) = (Box::default(), ending == Ending::Else);
        if has_else {
            self.scope.tolerated.extend(self.scope.variables.drain(declared..));
            (otherwise, ending) = if !is_loop && self.peek_word()? == keyword.name().as_bytes() {
                self.next()?;
                ([self.block(keyword)?].into(), Ending::End)
            } else {
                self.close("else")?;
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
