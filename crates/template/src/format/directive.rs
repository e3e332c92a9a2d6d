//! Reads a `printf` format and pairs its verbs with arguments.

use super::printer::Printer;
use super::spec::Spec;
use crate::{Context, Fault, Value};
use helmloupe_text::{Artifact, Text, first_character};

/// Go takes a larger width or precision for a mistake.
const LARGEST_WIDTH: usize = 1_000_000;

pub fn printf(context: &Context, format: &Text, arguments: &[Value]) -> Result<Text, Fault> {
    let mut reader = Reader {
        format: format.as_bytes(),
        at: 0,
        arguments,
        next: 0,
        reordered: false,
        bad_index: false,
        printer: Printer::default(),
    };
    while let Some(length) = memchr::memchr(b'%', reader.rest()) {
        reader.printer.out.push_slice(format, reader.at..reader.at + length);
        reader.at += length + 1;
        reader.directive(format)?;
    }
    reader.printer.out.push_slice(format, reader.at..format.len());
    if !reader.reordered && reader.next < arguments.len() {
        reader.printer.extra(&arguments[reader.next..])?;
    }
    if reader.printer.lacks_internals {
        context.note_difference(
            "for this verb Helm prints an address or Go's own fields of the value, which \
             helmloupe does not know; use `%v` or `%s`",
        );
    }
    Ok(reader.printer.out.finish())
}

struct Reader<'a> {
    format: &'a [u8],
    at: usize,
    arguments: &'a [Value],
    next: usize,
    /// A directive had an index such as `[2]`, so arguments may be left over.
    reordered: bool,
    bad_index: bool,
    printer: Printer,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.format[self.at..]
    }

    fn accept(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        found
    }

    fn directive(&mut self, format: &Text) -> Result<(), Fault> {
        let percent = self.at - 1;
        let mut spec = self.flags();
        self.sizes(&mut spec, format);
        if self.rest().is_empty() {
            self.complain("%!(NOVERB)", format);
            return Ok(());
        }
        let verb = first_character(self.rest());
        self.at += verb.map_or(1, char::len_utf8);
        spec.verb = verb.unwrap_or(char::REPLACEMENT_CHARACTER);
        match self.arguments.get(self.next) {
            _ if spec.verb == '%' => self.printer.out.push_for("%", format, percent),
            _ if self.bad_index => self.complain(&format!("%!{}(BADINDEX)", spec.verb), format),
            None => self.complain(&format!("%!{}(MISSING)", spec.verb), format),
            Some(argument) => {
                self.next += 1;
                self.printer.argument(argument, spec)?;
            }
        }
        Ok(())
    }

    /// Prints one of Go's complaints about the format. A value used as the format is to blame.
    fn complain(&mut self, complaint: &str, format: &Text) {
        let blamed = format.origin_at(self.at - 1).filter(|origin| origin.file().is_none());
        self.printer.artifact(Artifact::BadVerb, blamed, &complaint.into());
    }

    fn flags(&mut self) -> Spec {
        let mut spec = Spec::default();
        loop {
            *match self.rest().first() {
                Some(b'+') => &mut spec.plus,
                Some(b'-') => &mut spec.minus,
                Some(b'#') => &mut spec.sharp,
                Some(b' ') => &mut spec.space,
                Some(b'0') => &mut spec.zero,
                _ => return spec,
            } = true;
            self.at += 1;
        }
    }

    /// Reads the width, the precision, and the indexes that may come before each and the verb.
    fn sizes(&mut self, spec: &mut Spec, format: &Text) {
        self.bad_index = false;
        let mut indexed = self.index();
        if self.accept(b'*') {
            match self.size_argument() {
                Some((negative, width)) => {
                    (spec.minus, spec.width) = (spec.minus || negative, width)
                }
                None => self.complain("%!(BADWIDTH)", format),
            }
            indexed = false;
        } else if let Some(width) = self.digits() {
            spec.width = width;
            self.bad_index |= indexed;
        }
        if self.rest().len() > 1 && self.accept(b'.') {
            self.bad_index |= indexed;
            indexed = self.index();
            if self.accept(b'*') {
                match self.size_argument() {
                    Some((false, precision)) => spec.precision = Some(precision),
                    _ => self.complain("%!(BADPREC)", format),
                }
                indexed = false;
            } else {
                spec.precision = Some(self.digits().unwrap_or(0));
            }
        }
        if !indexed {
            self.index();
        }
    }

    fn digits(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.rest().first().filter(|byte| byte.is_ascii_digit()) {
            if number > Some(LARGEST_WIDTH) {
                self.at = self.format.len();
                return None;
            }
            number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            self.at += 1;
        }
        number
    }

    /// The argument for a `*`: whether it is negative, and its size.
    fn size_argument(&mut self) -> Option<(bool, usize)> {
        let argument = self.arguments.get(self.next)?;
        self.next += 1;
        let number = argument.as_integer()?;
        let size = usize::try_from(number.abs()).ok().filter(|size| *size <= LARGEST_WIDTH)?;
        Some((number < 0, size))
    }

    /// Reads `[n]`, and says whether there was a well-formed one.
    fn index(&mut self) -> bool {
        if !self.accept(b'[') {
            return false;
        }
        self.reordered = true;
        let rest = self.rest();
        let inside = memchr::memchr(b']', rest).filter(|_| rest.len() > 1).map(|end| &rest[..end]);
        self.at += inside.map_or(0, |inside| inside.len() + 1);
        let digits = inside.filter(|inside| inside.iter().all(u8::is_ascii_digit));
        let position = digits.and_then(|digits| std::str::from_utf8(digits).ok()?.parse().ok());
        match position {
            Some(position) if (1..=self.arguments.len()).contains(&position) => {
                self.next = position - 1
            }
            _ => self.bad_index = true,
        }
        position.is_some()
    }
}
