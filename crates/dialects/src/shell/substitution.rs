//! Parameters, commands and arithmetic that are substituted into a word. They keep their spelling.

use super::{Outcome, Parser, unmatched};
use helmloupe_formats::Expansion;
use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::statements::is_name_byte;
use helmloupe_formats::stretch::Stretch;

impl Parser<'_> {
    /// Reads what starts at a `$`, a backtick, `<(` or `>(`. A `$` that starts nothing is itself.
    pub(super) fn substitution(&mut self, word: &mut Decoded, quoted: bool) -> Outcome {
        let from = self.rest;
        self.advance(1);
        match from.bytes() {
            [b'`', ..] => self.backticks(from)?,
            [_, b'(', ..] => self.nested(|parser| parser.command_substitution(from))?,
            [_, b'{', ..] => self.nested(|parser| parser.braces(from, quoted))?,
            [_, b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!', ..] => {
                self.advance(1)
            }
            _ => self.rest = self.rest.skip_while(is_name_byte),
        }
        let spelling = from.before(self.rest);
        if spelling.len() > 1 {
            self.reading.expansions.push(Expansion { range: spelling.range() });
        }
        word.copy(spelling);
        Ok(())
    }

    /// bash parses the inside only when it runs it, after removing a level of backslashes. That is
    /// not done here, so a fault inside is not reported.
    fn backticks(&mut self, opening: Stretch) -> Outcome {
        let mut length = 0;
        loop {
            match self.rest.get(length).ok_or_else(|| unmatched(opening, '`'))? {
                b'`' => break,
                b'\\' => length += 2,
                _ => length += 1,
            }
        }
        self.within(self.rest.take(length), |parser| parser.nested(Self::script).ok());
        self.advance(length + 1);
        Ok(())
    }

    fn command_substitution(&mut self, opening: Stretch) -> Outcome {
        if self.arithmetic()? {
            return Ok(());
        }
        self.advance(1);
        let outer = std::mem::take(&mut self.pending);
        let was_inside = std::mem::replace(&mut self.in_substitution, true);
        let outcome = self.list();
        self.in_substitution = was_inside;
        let inner = std::mem::replace(&mut self.pending, outer);
        self.pending.extend(inner);
        outcome?;
        if self.eat_operator(&[")"]) {
            return Ok(());
        }
        Err(if self.rest.is_empty() { unmatched(opening, ')') } else { self.unexpected(opening) })
    }

    /// Reads `((…))` if that comes next. `((a) | b)` is two subshells instead.
    pub(super) fn arithmetic(&mut self) -> Outcome<bool> {
        let Some(inside) = self.rest.strip_prefix("((") else { return Ok(false) };
        let expression = balanced(inside).ok_or_else(|| unmatched(self.rest, ')'))?;
        let Some(after) = inside.after(expression).strip_prefix("))") else { return Ok(false) };
        // Only the expansions are wanted: bash does not judge the expression before it runs.
        self.within(expression, |parser| {
            parser.expanding_text(&mut Decoded::default(), b'\0', b"$`\\").ok()
        });
        self.rest = after;
        Ok(true)
    }

    /// `${…}`, in which quotes nest.
    fn braces(&mut self, opening: Stretch, quoted: bool) -> Outcome {
        let mut inside = Decoded::default();
        loop {
            match self.rest.first().ok_or_else(|| unmatched(opening, '}'))? {
                b'}' => break,
                b'\\' => self.advance(2),
                b'\'' if quoted && !self.apostrophe_is_paired() => self.advance(1),
                _ if self.quoted_part(&mut inside)?.is_some() => {}
                b'$' | b'`' => self.substitution(&mut inside, quoted)?,
                _ => self.advance(1),
            }
        }
        self.advance(1);
        Ok(())
    }

    /// In `"${a:-it's}"` dash takes the apostrophe for itself, while bash looks for another.
    fn apostrophe_is_paired(&self) -> bool {
        let after = self.rest.skip(1);
        let closed = after.after(after.until(b"'\n")).strip_prefix("'");
        closed.is_some_and(|rest| rest.after(rest.take(256).until(b"}\n")).starts_with("}"))
    }
}

/// Up to the first `)` that closes nothing and is not quoted.
fn balanced(from: Stretch) -> Option<Stretch> {
    let (mut at, mut depth, mut quote) = (0, 0_usize, None);
    loop {
        match (quote, from.get(at)?) {
            (None | Some(b'"' | b'`'), b'\\') => at += 1,
            (Some(open), byte) if open == byte => quote = None,
            (None, byte @ (b'\'' | b'"' | b'`')) => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') if depth == 0 => return Some(from.take(at)),
            (None, b')') => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
