//! Lists, pipelines and simple commands.

use super::{Outcome, Parser};
use helmloupe_formats::statements::is_name_byte;
use helmloupe_formats::stretch::Stretch;

/// Reserved words that end a list.
const CLOSERS: [&[u8]; 8] = [b"then", b"elif", b"else", b"fi", b"do", b"done", b"esac", b"}"];

/// Commands whose arguments may assign arrays.
const DECLARERS: [&[u8]; 8] =
    [b"declare", b"local", b"export", b"readonly", b"typeset", b"alias", b"eval", b"let"];

/// The name in `NAME=`, `NAME+=` or `NAME[index]=` is followed by what this returns.
fn assigned_value(word: Stretch) -> Option<Stretch> {
    word.first().filter(|&first| is_name_byte(first) && !first.is_ascii_digit())?;
    let mut after = word.skip_while(is_name_byte);
    if after.starts_with("[") {
        after = after.split_once("]")?.1;
    }
    after.strip_prefix("=").or_else(|| after.strip_prefix("+="))
}

impl<'a> Parser<'a> {
    pub(super) fn script(&mut self) -> Outcome {
        self.list()?;
        if self.rest.is_empty() { Ok(()) } else { Err(self.unexpected(self.rest)) }
    }

    /// Reads commands up to something that cannot start one. Returns whether there was any.
    pub(super) fn list(&mut self) -> Outcome<bool> {
        let mut any = false;
        loop {
            self.skip_lines()?;
            let closed = matches!(self.operator(), Some(")" | ";;" | ";&" | ";;&"));
            if closed || self.rest.is_empty() || CLOSERS.contains(&self.keyword().bytes()) {
                return Ok(any);
            }
            self.chain()?;
            any = true;
            if !self.eat_operator(&[";", "&"]) && self.operator() != Some("\n") {
                return Ok(any);
            }
        }
    }

    /// Commands joined by `&&`, `||` and `|`.
    fn chain(&mut self) -> Outcome {
        let (mut joint, mut piped) = (self.rest.take(0), false);
        loop {
            let mut prefixed = false;
            while (!piped && self.eat_keyword("!")) || self.eat_time() {
                prefixed = true;
            }
            if prefixed && (matches!(self.operator(), Some(";" | "\n")) || self.rest.is_empty()) {
                return Ok(());
            }
            self.command(joint)?;
            self.skip_blanks();
            let from = self.rest;
            piped = self.eat_operator(&["|", "|&"]);
            if !piped && !self.eat_operator(&["&&", "||"]) {
                return Ok(());
            }
            joint = from.before(self.rest);
            self.skip_lines()?;
        }
    }

    /// `time` and `coproc` matter to the grammar only before a compound command.
    fn eat_time(&mut self) -> bool {
        let keyword = self.keyword();
        if !matches!(keyword.bytes(), b"time" | b"coproc") {
            return false;
        }
        let after = self.rest.after(keyword).skip_while(|byte| byte == b' ');
        let after = after.strip_prefix("-p ").unwrap_or(after);
        let openings = ["(", "{ ", "{\n", "if ", "for ", "while ", "until ", "case ", "[[ "];
        let compound = openings.iter().any(|opening| after.starts_with(opening));
        if compound {
            self.rest = after;
        }
        compound
    }

    pub(super) fn command(&mut self, after: Stretch) -> Outcome {
        let keyword = self.keyword().bytes();
        if CLOSERS.contains(&keyword) || matches!(keyword, b"!" | b"in" | b"]]") {
            return Err(self.unexpected(after));
        }
        if self.nested(Self::compound)? {
            let statement = self.begin();
            while self.redirection(statement)? {}
            return Ok(());
        }
        let statement = self.begin();
        self.simple_command(statement)?;
        match self.statements[statement].as_slice() {
            [] => Err(self.unexpected(after)),
            [name] => {
                let name = Stretch::new(self.rest.source, name.range());
                if self.operator() == Some("(") { self.function_body(name) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn simple_command(&mut self, statement: usize) -> Outcome {
        let mut name: Option<Stretch> = None;
        loop {
            if self.redirection(statement)? {
                continue;
            }
            if !self.at_word() {
                return Ok(());
            }
            let spelling = self.add_word(statement)?;
            let may_assign = name.is_none_or(|name| DECLARERS.contains(&name.bytes()));
            match assigned_value(spelling) {
                Some(value) if may_assign && value.is_empty() && self.rest.starts_with("(") => {
                    self.array(statement)?;
                }
                Some(_) => {}
                None => name = name.or(Some(spelling)),
            }
        }
    }

    /// The items become words of the command, after the `NAME=`.
    fn array(&mut self, statement: usize) -> Outcome {
        let opening = self.rest.take(1);
        self.advance(1);
        loop {
            self.skip_lines()?;
            if self.eat_operator(&[")"]) {
                return Ok(());
            }
            self.required_word(statement, opening)?;
        }
    }

    /// What follows the `2` of `2>`, if such a number comes next.
    fn after_descriptor(&self) -> Option<Stretch<'a>> {
        let after = self.rest.skip_while(|byte| byte.is_ascii_digit());
        let redirects = matches!(after.first(), Some(b'<' | b'>')) && after.get(1) != Some(b'(');
        (redirects && after.start > self.rest.start).then_some(after)
    }

    /// Returns whether there was one.
    fn redirection(&mut self, statement: usize) -> Outcome<bool> {
        self.skip_blanks();
        self.rest = self.after_descriptor().unwrap_or(self.rest);
        let Some(operator) = self.operator().filter(|operator| operator.contains(['<', '>']))
        else {
            return Ok(false);
        };
        let spelling = self.rest.take(operator.len());
        self.advance(operator.len());
        let target = self.required_word(statement, spelling)?;
        if matches!(operator, "<<" | "<<-") {
            self.expect_here_document(statement, target, operator == "<<-");
        }
        Ok(true)
    }

    pub(super) fn required_word(
        &mut self,
        statement: usize,
        after: Stretch,
    ) -> Outcome<Stretch<'a>> {
        let duplicates = after.bytes().ends_with(b"&");
        if !self.at_word() || (!duplicates && self.after_descriptor().is_some()) {
            return Err(self.unexpected(after));
        }
        self.add_word(statement)
    }
}
