//! Compound commands and function definitions.

use super::word::Mode;
use super::{Outcome, Parser};
use helmloupe_formats::stretch::Stretch;

impl Parser<'_> {
    /// Reads the compound command that comes next, if one does.
    pub(super) fn compound(&mut self) -> Outcome<bool> {
        if self.operator() == Some("(") {
            return self.parenthesised().map(|()| true);
        }
        let keyword = self.keyword();
        let parse: fn(&mut Self, Stretch) -> Outcome = match keyword.bytes() {
            b"{" => |parser, opening| parser.body_until("}", opening),
            b"if" => Self::conditional,
            b"while" | b"until" => Self::conditional_loop,
            b"for" | b"select" => Self::for_loop,
            b"case" => Self::case,
            b"[[" => Self::test,
            b"function" => Self::function,
            _ => return Ok(false),
        };
        self.advance(keyword.len());
        parse(self, keyword).map(|()| true)
    }

    fn expect_keyword(&mut self, keyword: &str, opening: Stretch) -> Outcome {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.unexpected(opening)) }
    }

    fn expect_closing_parenthesis(&mut self, opening: Stretch) -> Outcome {
        if self.eat_operator(&[")"]) { Ok(()) } else { Err(self.unexpected(opening)) }
    }

    /// A body may not be empty, which is what a template leaves when it prints nothing.
    fn body(&mut self, opening: Stretch) -> Outcome {
        if self.list()? { Ok(()) } else { Err(self.unexpected(opening)) }
    }

    fn body_until(&mut self, closing: &str, opening: Stretch) -> Outcome {
        self.body(opening)?;
        self.expect_keyword(closing, opening)
    }

    /// Starts a statement with the reserved word that was just passed.
    fn begin_with(&mut self, keyword: Stretch) -> usize {
        let statement = self.begin();
        self.statements[statement].push(keyword.node());
        statement
    }

    fn parenthesised(&mut self) -> Outcome {
        let from = self.rest;
        if self.arithmetic()? {
            self.begin_with(from.before(self.rest));
            return Ok(());
        }
        self.advance(1);
        self.body(from.take(1))?;
        self.expect_closing_parenthesis(from.take(1))
    }

    fn conditional(&mut self, opening: Stretch) -> Outcome {
        loop {
            self.body_until("then", opening)?;
            self.body(opening)?;
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            self.body(opening)?;
        }
        self.expect_keyword("fi", opening)
    }

    fn conditional_loop(&mut self, opening: Stretch) -> Outcome {
        self.body_until("do", opening)?;
        self.body_until("done", opening)
    }

    fn for_loop(&mut self, opening: Stretch) -> Outcome {
        let statement = self.begin_with(opening);
        self.skip_blanks();
        let from = self.rest;
        if self.arithmetic()? {
            self.statements[statement].push(from.before(self.rest).node());
        } else {
            self.required_word(statement, opening)?;
            self.skip_lines()?;
            if self.keyword().bytes() == b"in" {
                while self.at_word() {
                    self.add_word(statement)?;
                }
            }
        }
        self.eat_operator(&[";"]);
        self.skip_lines()?;
        if self.eat_keyword("{") {
            return self.body_until("}", opening);
        }
        self.expect_keyword("do", opening)?;
        self.body_until("done", opening)
    }

    fn case(&mut self, opening: Stretch) -> Outcome {
        let statement = self.begin_with(opening);
        self.required_word(statement, opening)?;
        self.skip_lines()?;
        self.expect_keyword("in", opening)?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(());
            }
            let patterns = self.begin();
            self.eat_operator(&["("]);
            self.required_word(patterns, opening)?;
            while self.eat_operator(&["|"]) {
                self.required_word(patterns, opening)?;
            }
            self.expect_closing_parenthesis(opening)?;
            self.list()?;
            if !self.eat_operator(&[";;", ";&", ";;&"]) {
                return self.expect_keyword("esac", opening);
            }
        }
    }

    /// `[[ … ]]`, whose words are split but whose expression is not judged.
    fn test(&mut self, opening: Stretch) -> Outcome {
        let statement = self.begin_with(opening);
        let mut mode = Mode::Pattern;
        loop {
            self.skip_lines()?;
            if self.keyword().bytes() == b"]]" {
                return self.add_word(statement).map(drop);
            }
            let opens_regex = mode == Mode::Regex && matches!(self.rest.first(), Some(b'(' | b'|'));
            if !opens_regex && self.eat_operator(&["(", ")", "&&", "||", "<", ">"]) {
                continue;
            }
            if !opens_regex && !self.at_word() {
                return Err(self.unexpected(opening));
            }
            let word = self.word(mode)?;
            mode = if word.text() == "=~" { Mode::Regex } else { Mode::Pattern };
            self.statements[statement].push(word);
        }
    }

    fn function(&mut self, opening: Stretch) -> Outcome {
        let statement = self.begin_with(opening);
        let name = self.required_word(statement, opening)?;
        self.function_body(name)
    }

    /// What follows a function's name. dash takes any command for a body.
    pub(super) fn function_body(&mut self, name: Stretch) -> Outcome {
        if self.eat_operator(&["("]) {
            self.expect_closing_parenthesis(name)?;
        }
        self.skip_lines()?;
        self.nested(|parser| parser.command(name))
    }
}
