//! Here-documents, whose bodies come after the line that announces them.

use super::{Outcome, Parser, Pending};
use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::data::Style;

impl Pending {
    fn unindented<'a>(&self, line: Stretch<'a>) -> Stretch<'a> {
        line.skip_while(|byte| self.strips_tabs && byte == b'\t')
    }
}

impl<'a> Parser<'a> {
    /// Notes that the last word of `statement`, which was spelt as `spelling`, is a delimiter.
    pub(super) fn expect_here_document(
        &mut self,
        statement: usize,
        spelling: Stretch,
        strips_tabs: bool,
    ) {
        let words = &mut self.statements[statement];
        let delimiter = words.last().map(|word| word.text().clone()).unwrap_or_default();
        let expands = !spelling.bytes().iter().any(|byte| b"'\"\\".contains(byte));
        self.pending.push(Pending {
            statement,
            slot: words.len(),
            delimiter,
            expands,
            strips_tabs,
        });
        words.push(Decoded::default().node(Style::Literal, spelling.after(spelling)));
    }

    pub(super) fn here_document_bodies(&mut self) -> Outcome {
        for document in std::mem::take(&mut self.pending) {
            let spelling = self.take_body(&document);
            let mut body = Decoded::default();
            let outcome = self.within(spelling, |parser| parser.decode_body(&document, &mut body));
            self.statements[document.statement][document.slot] =
                body.node(Style::Literal, spelling);
            outcome?;
        }
        Ok(())
    }

    /// Without its delimiter a body runs to the end of the script, which shells allow.
    fn take_body(&mut self, document: &Pending) -> Stretch<'a> {
        let from = self.rest;
        let mut continued = false;
        for line in from.lines() {
            let content = document.unindented(line);
            let after = content.bytes().strip_prefix(document.delimiter.as_bytes());
            match after.filter(|_| !continued) {
                Some([]) => self.rest = from.after(line).skip(1),
                Some([b')', ..]) if self.in_substitution => {
                    self.rest = from.after(content.take(document.delimiter.len()));
                }
                _ => {
                    let backslashes = line.bytes().iter().rev().take_while(|&&byte| byte == b'\\');
                    continued = document.expands && backslashes.count() % 2 == 1;
                    continue;
                }
            }
            return from.before(line);
        }
        self.rest = from.after(from);
        from
    }

    fn decode_body(&mut self, document: &Pending, body: &mut Decoded) -> Outcome {
        while !self.rest.is_empty() {
            self.rest = document.unindented(self.rest);
            if document.expands {
                self.expanding_text(body, b'\n', b"$`\\")?;
            }
            self.copy(body, self.rest.until(b"\n").len() + 1);
        }
        Ok(())
    }
}
