//! Tokens, each marked with what its indentation means and whether it begins a key.
//!
//! Whether a token begins a key is known only when the `:` comes, so tokens wait in a queue until
//! then. After an error the lexer yields [`Kind::End`] for ever, which lets the parser finish the
//! tree that it has so far.

use std::collections::VecDeque;
use std::ops::Range;

use super::cursor::Cursor;
use super::fault::{Fault, Lexed};
use super::token::{Kind, Token};
use super::{Flavor, block_scalar, flow_scalar, property};
use crate::reading::{Cause, TAB_ADVICE};
use helmloupe_text::data::Style;
use helmloupe_text::{Text, TextBuilder};

/// A key without `?` lies on one line and within this many characters of its `:`.
const LONGEST_KEY: usize = 1024;

/// A token that is a key if a `:` follows in time.
#[derive(Clone, Copy)]
struct Candidate {
    number: usize,
    at: usize,
    line: usize,
    column: usize,
    /// It lines up with the keys or dashes before it, so it can be nothing but a key.
    aligned: bool,
    /// Some candidate has been seen between the brackets that it opens.
    encloses_another: bool,
    /// go-yaml stops waiting for the `:` after brackets with no candidate inside, so that the file
    /// `{}: a` is an empty map to it.
    is_awaited: bool,
}

pub struct Lexer<'a> {
    pub cursor: Cursor<'a>,
    flavor: Flavor,
    queue: VecDeque<Token>,
    taken: usize,
    settled: bool,
    /// The columns of the open block collections.
    columns: Vec<usize>,
    candidate: Option<Candidate>,
    /// For each open bracket or brace, the candidate outside it.
    outer_candidates: Vec<Option<Candidate>>,
    /// How many of the outer candidates are known to be gone.
    outer_gone: usize,
    key_may_start: bool,
    /// Room in which scalars are decoded, so that each is then given no more than it needs.
    decoded: TextBuilder,
    pub comments: Vec<Range<usize>>,
    pub fault: Option<Box<Fault>>,
    /// Where the last token that was taken ends.
    pub last_end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(cursor: Cursor<'a>, flavor: Flavor) -> Self {
        Self {
            cursor,
            flavor,
            queue: VecDeque::with_capacity(8),
            taken: 0,
            settled: false,
            columns: Vec::with_capacity(16),
            candidate: None,
            outer_candidates: Vec::new(),
            outer_gone: 0,
            key_may_start: true,
            decoded: TextBuilder::new(),
            comments: Vec::new(),
            fault: None,
            last_end: cursor.at,
        }
    }

    /// The next token, whose marks [`Self::peek`] reports one by one before its own kind.
    pub fn token(&mut self) -> &mut Token {
        if !self.settled {
            self.settle();
        }
        &mut self.queue[0]
    }

    pub fn peek(&mut self) -> Kind {
        match self.token() {
            Token { dedents: 1.., .. } => Kind::Dedent,
            Token { indents: true, kind: Kind::Dash, .. } => Kind::IndentList,
            Token { indents: true, .. } => Kind::IndentMap,
            Token { begins_key: true, .. } => Kind::Key,
            token => token.kind,
        }
    }

    /// Moves past what [`Self::peek`] reports.
    pub fn advance(&mut self) {
        let token = self.token();
        if token.dedents > 0 {
            token.dedents -= 1;
        } else if token.indents {
            token.indents = false;
        } else if token.begins_key {
            token.begins_key = false;
        } else if token.kind != Kind::End {
            self.last_end = token.range.end;
            self.queue.pop_front();
            self.taken += 1;
            self.settled = false;
        }
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        if found {
            self.advance();
        }
        found
    }

    /// Stops reading. The first fault is the one that counts.
    pub fn fail(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault);
        self.queue.clear();
        self.settled = false;
    }

    fn settle(&mut self) {
        if self.fault.is_none() {
            self.fault = self.fill().err();
        }
        if self.queue.is_empty() {
            let end = self.start_token(0);
            self.queue.push_back(end);
        }
        self.settled = true;
    }

    fn fill(&mut self) -> Lexed<()> {
        let wanted = if self.flavor == Flavor::V3 { 3 } else { 1 };
        while self.queue.len() < wanted || self.front_may_be_key()? {
            self.lex()?;
        }
        Ok(())
    }

    fn front_may_be_key(&mut self) -> Lexed<bool> {
        let outer = &mut self.outer_candidates;
        self.outer_gone = self.outer_gone.min(outer.len());
        self.outer_gone += outer[self.outer_gone..].iter().take_while(|c| c.is_none()).count();
        let oldest = outer.get_mut(self.outer_gone).unwrap_or(&mut self.candidate);
        match *oldest {
            Some(key) if key.number != self.taken || !key.is_awaited => Ok(false),
            Some(key) if key.is_near(&self.cursor) => Ok(true),
            _ => Candidate::give_up(oldest.take(), &self.cursor).map(|()| false),
        }
    }

    fn in_flow(&self) -> bool {
        !self.outer_candidates.is_empty()
    }

    fn start_token(&self, dedents: usize) -> Token {
        let Cursor { at, line, .. } = self.cursor;
        let (kind, text) = (Kind::End, Text::EMPTY);
        Token { kind, range: at..at, line, text, dedents, indents: false, begins_key: false }
    }

    fn lex(&mut self) -> Lexed<()> {
        self.skip_gap();
        let column = self.cursor.column();
        let byte = self.cursor.byte();
        let leaves_document =
            byte == 0 || (column == 0 && (byte == b'%' || self.cursor.at_document_marker()));
        if byte == 0 {
            self.cursor.close_last_line();
        }
        let dedents = self.dedent((!leaves_document).then_some(column));
        let mut token = self.start_token(dedents);
        if leaves_document {
            self.boundary(&mut token)?;
        } else {
            self.content(&mut token)?;
        }
        if !matches!(token.kind, Kind::Scalar(_) | Kind::VersionDirective | Kind::TagDirective) {
            token.range.end = self.cursor.at;
        }
        if self.flavor == Flavor::V3 && !leaves_document && token.kind != Kind::Dash {
            self.skip_side_comment(token.range.end);
        }
        self.queue.push_back(token);
        Ok(())
    }

    /// v3 collects comments by looking ahead, and allows tabs on its way to one.
    fn skip_side_comment(&mut self, token_end: usize) {
        let mut ahead = self.cursor;
        ahead.eat_blanks();
        if ahead.byte() == b'#' && ahead.column() >= ahead.at - token_end {
            self.comments.push(ahead.eat_line());
            self.cursor = ahead;
        }
    }

    /// The same, from one comment to the next.
    fn skip_to_further_comment(&mut self) {
        let mut ahead = self.cursor;
        while ahead.eat_break().is_some() {
            ahead.eat_blanks();
        }
        if ahead.byte() == b'#' {
            self.key_may_start |= !self.in_flow();
            self.cursor = ahead;
        }
    }

    fn skip_gap(&mut self) {
        loop {
            // Where a block could open, a tab would be indentation.
            self.cursor.eat_spaces();
            if self.cursor.byte() == b'\t' && (self.in_flow() || !self.key_may_start) {
                self.cursor.eat_blanks();
            }
            while self.cursor.byte() == b'#' {
                self.comments.push(self.cursor.eat_line());
                if self.flavor == Flavor::V3 {
                    self.skip_to_further_comment();
                }
            }
            if self.cursor.eat_break().is_none() {
                return;
            }
            self.key_may_start |= !self.in_flow();
        }
    }

    /// Closes the block collections to the right of `column`, or all, and counts them.
    fn dedent(&mut self, column: Option<usize>) -> usize {
        if self.in_flow() {
            return 0;
        }
        let closed = self.columns.iter().rev().take_while(|&&open| Some(open) > column).count();
        self.columns.truncate(self.columns.len() - closed);
        closed
    }

    /// Opens a block collection at `column`, unless one is open there.
    fn indent(&mut self, column: usize) -> bool {
        let opens = !self.in_flow() && self.columns.last() < Some(&column);
        if opens {
            self.columns.push(column);
        }
        opens
    }

    fn boundary(&mut self, token: &mut Token) -> Lexed<()> {
        self.rule_out_key(false)?;
        match self.cursor.byte() {
            0 => {}
            b'%' => {
                (token.kind, token.range) =
                    property::directive(&mut self.cursor, &mut self.comments)?
            }
            marker => {
                self.cursor.at += 3;
                token.kind = if marker == b'-' { Kind::DocumentStart } else { Kind::DocumentEnd };
            }
        }
        Ok(())
    }

    fn content(&mut self, token: &mut Token) -> Lexed<()> {
        let byte = self.cursor.byte();
        token.kind = match byte {
            b'[' | b'{' | b']' | b'}' | b',' => self.flow_punctuation(byte)?,
            b'-' if self.cursor.gap_ahead(1) => self.indicator(Kind::Dash, token)?,
            b'?' if self.in_flow() || self.cursor.gap_ahead(1) => {
                self.indicator(Kind::Key, token)?
            }
            b':' if self.in_flow() || self.cursor.gap_ahead(1) => self.colon(token)?,
            b'*' | b'&' | b'!' => {
                self.note_candidate()?;
                property::node_property(&mut self.cursor)?
            }
            b'|' | b'>' if !self.in_flow() => {
                self.rule_out_key(true)?;
                let parent = self.columns.last().copied();
                block_scalar::read(
                    &mut self.cursor,
                    parent,
                    &mut self.comments,
                    token,
                    &mut self.decoded,
                )?;
                Kind::Scalar(if byte == b'|' { Style::Literal } else { Style::Folded })
            }
            b'\'' | b'"' => {
                self.note_candidate()?;
                flow_scalar::quoted(&mut self.cursor, self.flavor, token, &mut self.decoded)?;
                Kind::Scalar(if byte == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted })
            }
            b'\t' | b'|' | b'>' | b'%' | b'@' | b'`' => {
                let (hint, cause) =
                    if byte == b'\t' { (TAB_ADVICE, Cause::Tab) } else { ("", Cause::Syntax) };
                let problem = format!("found character that cannot start any token{hint}");
                return Err(self.cursor.fault(&problem).because(cause));
            }
            _ => {
                self.note_candidate()?;
                let margin = self.columns.last().map_or(0, |column| column + 1);
                let plain = flow_scalar::Plain { margin, in_flow: self.in_flow() };
                self.key_may_start =
                    plain.read(&mut self.cursor, self.flavor, token, &mut self.decoded)?;
                Kind::Scalar(Style::Plain)
            }
        };
        Ok(())
    }

    fn flow_punctuation(&mut self, byte: u8) -> Lexed<Kind> {
        if matches!(byte, b'[' | b'{') {
            self.note_candidate()?;
            self.outer_gone = self.outer_gone.min(self.outer_candidates.len());
            self.outer_candidates.push(self.candidate.take());
            self.key_may_start = true;
        } else {
            self.rule_out_key(byte == b',')?;
            if byte != b',' {
                self.candidate = self.outer_candidates.pop().flatten();
                if let Some(key) = self.candidate.as_mut().filter(|_| self.flavor != Flavor::Serde)
                {
                    key.is_awaited &= key.encloses_another
                        || !b"[{".contains(&self.cursor.text.as_bytes()[key.at]);
                }
            }
        }
        self.cursor.at += 1;
        Ok(match byte {
            b'[' => Kind::OpenBracket,
            b']' => Kind::CloseBracket,
            b'{' => Kind::OpenBrace,
            b'}' => Kind::CloseBrace,
            _ => Kind::Comma,
        })
    }

    /// A `-`, a `?`, or a `:` with no key before it on its line.
    fn indicator(&mut self, kind: Kind, token: &mut Token) -> Lexed<Kind> {
        if !self.in_flow() && !self.key_may_start {
            let what = match kind {
                Kind::Dash => "block sequence entries",
                Kind::Key => "mapping keys",
                _ => "mapping values",
            };
            return Err(self.cursor.fault(&format!("{what} are not allowed in this context")));
        }
        token.indents = self.indent(self.cursor.column());
        self.rule_out_key(kind == Kind::Dash || !self.in_flow())?;
        self.cursor.at += 1;
        Ok(kind)
    }

    fn colon(&mut self, token: &mut Token) -> Lexed<Kind> {
        let Some(key) = self.candidate.take_if(|key| key.is_near(&self.cursor)) else {
            Candidate::give_up(self.candidate.take(), &self.cursor)?;
            return self.indicator(Kind::Colon, token);
        };
        let indents = self.indent(key.column);
        if let Some(first) = self.queue.get_mut(key.number.wrapping_sub(self.taken)) {
            (first.begins_key, first.indents) = (true, indents);
        }
        self.key_may_start = false;
        self.cursor.at += 1;
        Ok(Kind::Colon)
    }

    fn note_candidate(&mut self) -> Lexed<()> {
        if !self.key_may_start {
            return Ok(());
        }
        self.rule_out_key(false)?;
        let (Cursor { at, line, .. }, column) = (self.cursor, self.cursor.column());
        let aligned = !self.in_flow() && self.columns.last() == Some(&column);
        let number = self.taken + self.queue.len();
        if let Some(Some(outer)) = self.outer_candidates.last_mut() {
            outer.encloses_another = true;
        }
        self.candidate = Some(Candidate {
            number,
            at,
            line,
            column,
            aligned,
            encloses_another: false,
            is_awaited: true,
        });
        Ok(())
    }

    fn rule_out_key(&mut self, key_may_follow: bool) -> Lexed<()> {
        self.key_may_start = key_may_follow;
        Candidate::give_up(self.candidate.take(), &self.cursor)
    }
}

impl Candidate {
    fn is_near(&self, cursor: &Cursor) -> bool {
        let characters = || cursor.since(self.at).iter().filter(|b| b.leading_ones() != 1).count();
        self.line == cursor.line
            && (cursor.at - self.at <= LONGEST_KEY || characters() <= LONGEST_KEY)
    }

    fn give_up(candidate: Option<Self>, cursor: &Cursor) -> Lexed<()> {
        match candidate {
            Some(Self { aligned: true, at, line, .. }) => {
                let range = at..cursor.text.line_around(at).end;
                Err(Fault::in_token("could not find expected ':'", range, cursor.line, line))
            }
            _ => Ok(()),
        }
    }
}
