//! A text, and the secrets found in it so far.

use std::ops::Range;

use memchr::memmem;

use crate::secrets::forms::{is_reference, quoted_length};
use crate::secrets::names::Name;

pub struct Found<'a> {
    pub bytes: &'a [u8],
    pub ranges: Vec<Range<usize>>,
}

impl<'a> Found<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, ranges: Vec::new() }
    }

    pub fn hide(&mut self, range: Range<usize>) {
        self.ranges.extend((!range.is_empty()).then_some(range));
    }

    /// Searches a part as if it were all there is.
    pub fn within(&mut self, part: Range<usize>, search: impl FnOnce(&mut Found<'_>)) {
        let mut inner = Found::new(&self.bytes[part.clone()]);
        search(&mut inner);
        self.ranges
            .extend(inner.ranges.iter().map(|it| part.start + it.start..part.start + it.end));
    }

    /// Hides what `name` makes secret of a value as it is spelt, with its quotes and its comment.
    pub fn value(&mut self, name: Name, range: Range<usize>) {
        if name.tells_nothing() || range.is_empty() {
            return;
        }
        let spelt = &self.bytes[range.clone()];
        if is_reference(spelt) {
            return self.beside_reference(name, range);
        }
        let (bare, rest) = match quoted_length(spelt) {
            Some(length) => (1..length - 1, &spelt[length..]),
            None => {
                let end = memmem::find(spelt, b" #").unwrap_or(spelt.len());
                (0..spelt[..end].trim_ascii_end().len(), &[][..])
            }
        };
        // In `""a""` the first two quotes are not the value.
        let is_whole = matches!(rest.trim_ascii(), [] | [b',' | b';'] | [b'#', ..]);
        let bare = if is_whole { bare } else { 0..spelt.len() };
        match name.secret_in(&spelt[bare.clone()]) {
            // What looks like a comment may be the rest of a password.
            Some(part) if part.start == 0 && (name.is_sure() || bare.start == 0) => {
                self.hide(range)
            }
            Some(part) if part.start == 0 => self.hide(range.start..range.start + bare.end + 1),
            Some(part) => {
                let start = range.start + bare.start;
                self.hide(start + part.start..start + part.end);
            }
            None => {}
        }
    }

    /// The literal in `abc{{ .x }}`, `{{ .x | default "abc" }}` and `${X:-abc}`.
    fn beside_reference(&mut self, name: Name, range: Range<usize>) {
        const SHORTEST: usize = 6;
        let spelt = &self.bytes[range.clone()];
        let after = |mark: &[u8]| Some(memmem::find(spelt, mark)? + mark.len());
        let lead = memmem::find(spelt, b"{{").map(|end| 0..end).filter(|lead| {
            let lead = &spelt[lead.clone()];
            name.is_sure()
                && lead.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() >= SHORTEST
                && !lead.iter().any(|byte| b"$ ".contains(byte))
        });
        let default = after(b"default \"").or_else(|| after(b"{{ \""));
        let default = default.and_then(|at| Some(at..at + quoted_length(&spelt[at - 1..])? - 2));
        let fallback =
            after(b":-").and_then(|at| Some(at..at + memchr::memchr(b'}', &spelt[at..])?));
        for part in [lead, default, fallback].into_iter().flatten() {
            let text = &spelt[part.clone()];
            if !text.starts_with(b"$") && name.secret_in(text).is_some() {
                self.hide(range.start + part.start..range.start + part.end);
            }
        }
    }

    /// Where the bytes from `start` on stop being such as `goes_on` accepts.
    pub fn end_of(&self, start: usize, goes_on: impl Fn(u8) -> bool) -> usize {
        start + self.bytes[start..].iter().take_while(|byte| goes_on(**byte)).count()
    }

    /// As [`end_of`](Self::end_of), but backwards, and no further than a name or a login is long.
    pub fn start_of(&self, end: usize, goes_on: impl Fn(u8) -> bool) -> usize {
        const LONGEST: usize = 256;
        end - self.bytes[..end].iter().rev().take(LONGEST).take_while(|it| goes_on(**it)).count()
    }

    /// Each line that is not blank, without the white space around it, and its indentation.
    pub fn lines(&self) -> impl Iterator<Item = (Range<usize>, usize)> + use<'a> {
        let (bytes, mut next) = (self.bytes, 0);
        let lines = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]).map(move |end| {
            let line = &bytes[next..end];
            let indent = line.len() - line.trim_ascii_start().len();
            let start = next + indent;
            next = end + 1;
            (start..start + line.trim_ascii().len(), indent)
        });
        lines.filter(|(line, _)| !line.is_empty())
    }
}

/// Whether a byte can be part of a key.
pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn unquoted(text: &[u8]) -> &[u8] {
    quoted_length(text).map_or(text, |length| &text[1..length - 1])
}
