//! The parts of one line of YAML, told by eye: it works in the middle of an edit, when no parser would.

use std::ops::Range;

use helmloupe_text::{Segment, SourceFile, ValuePath};

/// Ranges are offsets into the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YamlLine {
    pub range: Range<usize>,
    /// After the indentation.
    pub text_start: usize,
    /// After the dashes of list items, too.
    pub content_start: usize,
    pub key: Option<Range<usize>>,
    /// Empty, at the place where it would be, if there is none.
    pub value: Range<usize>,
    pub comment: Option<Range<usize>>,
}

impl YamlLine {
    /// `line` counts from 1.
    pub fn of(file: &SourceFile, line: usize) -> Self {
        Self::within(file.bytes(), file.line_range(line))
    }

    /// Takes a part of a line for a whole one.
    pub(crate) fn within(bytes: &[u8], range: Range<usize>) -> Self {
        let bytes = &bytes[..range.end];
        let skip_spaces = |at: usize| bytes.len() - bytes[at..].trim_ascii_start().len();
        let stands_alone = |at: usize| bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        let text_start = skip_spaces(range.start);
        let mut content_start = text_start;
        while bytes.get(content_start) == Some(&b'-') && stands_alone(content_start) {
            content_start = skip_spaces(content_start + 1);
        }
        let comment_from = |from: usize| {
            let starts = |at: &usize| bytes[*at] == b'#' && (*at == from || bytes[at - 1] == b' ');
            (after_quotes(bytes, from)..bytes.len()).find(starts)
        };
        let key_limit = comment_from(content_start).unwrap_or(bytes.len());
        let colon = (after_quotes(bytes, content_start)..key_limit)
            .find(|at| bytes[*at] == b':' && stands_alone(*at))
            .filter(|_| !b"{[".contains(&bytes[content_start]));
        let value_start = colon.map_or(content_start, |colon| skip_spaces(colon + 1));
        let comment = comment_from(value_start).map(|start| start..bytes.len());
        let value = &bytes[value_start..comment.as_ref().map_or(bytes.len(), |it| it.start)];
        let value = value_start..value_start + value.trim_ascii_end().len();
        let key = colon.map(|colon| content_start..colon);
        Self { range, text_start, content_start, key, value, comment }
    }

    /// Whether it holds at most a comment.
    pub fn is_blank(&self) -> bool {
        self.key.is_none() && self.value.is_empty() && !self.is_item()
    }

    pub fn is_item(&self) -> bool {
        self.content_start > self.text_start
    }

    pub fn indent(&self) -> usize {
        self.text_start - self.range.start
    }

    pub fn content_column(&self) -> usize {
        self.content_start - self.range.start
    }

    /// The value without its quotes.
    pub fn inside_quotes(&self, file: &SourceFile) -> Range<usize> {
        match &file.bytes()[self.value.clone()] {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => self.value.start + 1..self.value.end - 1,
            _ => self.value.clone(),
        }
    }

    pub fn name(&self, file: &SourceFile) -> Option<String> {
        let key = String::from_utf8_lossy(&file.bytes()[self.key.clone()?]);
        Some(key.trim().trim_matches(['"', '\'']).to_owned())
    }
}

/// Where the quoted text that starts at `from` ends, or `from` if none does.
fn after_quotes(bytes: &[u8], from: usize) -> usize {
    let Some(quote @ (b'"' | b'\'')) = bytes.get(from) else { return from };
    let mut at = from + 1;
    while at < bytes.len() && bytes[at] != *quote {
        at += if *quote == b'"' && bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

/// The map that a key on this line belongs to, with every list item taken for the first. `None`
/// inside a block of text.
pub fn enclosing_path(file: &SourceFile, line: usize) -> Option<ValuePath> {
    enclosing_path_through_text(file, line, &[])
}

/// The same, where the text under one of `holders` is YAML too.
pub(crate) fn enclosing_path_through_text(
    file: &SourceFile,
    line: usize,
    holders: &[&str],
) -> Option<ValuePath> {
    let own = YamlLine::of(file, line);
    let mut segments = Vec::from_iter(own.is_item().then_some(Segment::Index(0)));
    // A list may stand at the indentation of its key.
    let mut depth = own.indent() + usize::from(own.is_item());
    for above in (1..line).rev().map(|line| YamlLine::of(file, line)) {
        if depth == 0 {
            break;
        } else if above.is_blank() || above.indent() + usize::from(above.is_item()) >= depth {
            continue;
        }
        if above.content_column() < depth {
            let has_value = file.bytes()[above.value.clone()].first().is_some_and(|it| *it != b'&');
            segments.push(Segment::Key(
                above.name(file).filter(|name| !has_value || holders.contains(&&**name))?.into(),
            ));
        }
        segments.extend(above.is_item().then_some(Segment::Index(0)));
        depth = above.indent() + usize::from(above.is_item());
    }
    Some(segments.into_iter().rev().collect())
}

#[cfg(test)]
mod tests {
    use super::{YamlLine, enclosing_path};
    use helmloupe_text::SourceFile;

    #[test]
    fn a_line_is_taken_apart_despite_what_is_inside_quotes() {
        for (text, expected) in [
            ("  - \"a: b\": 'x # y' # why", ["\"a: b\"", "'x # y'", "# why"]),
            ("url: http://a#b", ["url", "http://a#b", ""]),
            ("  # note: no key", ["", "", "# note: no key"]),
            ("- {a: 1}", ["", "{a: 1}", ""]),
            ("open: \"a\\", ["open", "\"a\\", ""]),
        ] {
            let line = YamlLine::of(&SourceFile::new("f", text), 1);
            let parts = [line.key, Some(line.value), line.comment];
            assert_eq!(parts.map(|part| &text[part.unwrap_or_default()]), expected);
        }
    }

    #[test]
    fn the_enclosing_map_is_found_by_indentation() {
        let text = "a:\n  # c\n  list:\n  - x: 1\n    y:\n      k\n  - k\n  text: |\n    k\n  k\nk";
        let file = SourceFile::new("f", text);
        let paths =
            [6, 7, 9, 10, 11].map(|line| enclosing_path(&file, line).map(|it| it.to_string()));
        let expected = [Some("a.list[0].y"), Some("a.list[0]"), None, Some("a"), Some("")];
        assert_eq!(paths.each_ref().map(Option::as_deref), expected);
    }
}
