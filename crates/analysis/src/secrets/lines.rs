//! Secrets told by the look of their lines. This catches what has no origin of its own: a password
//! inside a fragment, or in a file that does not parse.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use memchr::memmem;
use rustc_hash::FxHashMap;

use helmloupe_text::data::is_password_like;
use helmloupe_text::{SourceFile, joined, leading_spaces};

/// A line without the white space around it.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    start: usize,
    indent: usize,
}

impl Line<'_> {
    fn all(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> {
        let mut next = 0;
        let lines = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]).map(move |end| {
            let line = &bytes[next..end];
            let indent = line.len() - line[leading_spaces(line)..].trim_ascii_start().len();
            let start = next + indent;
            next += line.len() + 1;
            Line { text: line[indent..].trim_ascii_end(), start, indent }
        });
        lines.filter(|line| !line.text.is_empty())
    }

    /// The key before a `:` or `=`, and where the value after it starts.
    fn setting(&self, sign: usize) -> Option<(&str, usize)> {
        let key = self.text[..sign].trim_ascii_end();
        let key = key.rsplit(|byte| matches!(byte, b' ' | b'\t' | b'{' | b',')).next()?;
        let value = self.text.len() - self.text[sign + 1..].trim_ascii_start().len();
        Some((std::str::from_utf8(key).ok()?, value))
    }

    fn first_sign(&self) -> Option<usize> {
        memchr::memchr2(b':', b'=', self.text)
    }

    fn from(&self, at: usize) -> Range<usize> {
        self.start + at..self.start + self.text.len()
    }
}

/// What follows `password:` or `password =`, with the lines that continue it, and the `value` after
/// `name: PASSWORD`.
pub fn password_settings(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut hidden = Vec::new();
    // The column of the key whose value may go on below.
    let mut open: Option<usize> = None;
    let mut follows_name = false;
    for line in Line::all(bytes) {
        open = open.filter(|column| line.indent > *column);
        if open.is_some() {
            hidden.extend((!is_reference(line.text)).then(|| line.from(0)));
            continue;
        }
        let Some(sign) = line.first_sign() else { continue };
        let Some((key, at)) = line.setting(sign) else { continue };
        let value = &line.text[at..];
        let is_secret = names_secret(key) || (follows_name && key == "value");
        follows_name = key == "name" && std::str::from_utf8(value).is_ok_and(is_password_like);
        if is_secret {
            let goes_on = opens_block(value) || is_open_quote(value);
            open = goes_on.then(|| line.indent + sign.saturating_sub(key.len()));
            hidden.extend(is_literal(value).then(|| line.from(at)));
        } else if line.text.contains(&b',') || value.starts_with(b"{") {
            hidden.extend(in_flow(&line, sign));
        }
    }
    hidden
}

/// [`password_settings`] of each file that messages quote, worked out once.
#[derive(Clone, Debug, Default)]
pub struct InFiles(Arc<Mutex<FxHashMap<usize, Scanned>>>);

/// The file is kept, so that no other gets its address.
type Scanned = (Arc<SourceFile>, Vec<Range<usize>>);

impl InFiles {
    /// The parts of `range` to hide.
    pub fn within(&self, file: &Arc<SourceFile>, range: Range<usize>) -> Vec<Range<usize>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let scan = || (Arc::clone(file), joined(password_settings(file.bytes())));
        let (_, all) = known.entry(Arc::as_ptr(file) as usize).or_insert_with(scan);
        let near = &all[all.partition_point(|it| it.end <= range.start)..];
        let overlapping = near.iter().take_while(|it| it.start < range.end);
        overlapping.map(|it| it.start.max(range.start)..it.end.min(range.end)).collect()
    }
}

/// The later settings of a line of JSON, or of a YAML map in braces.
fn in_flow<'a>(line: &'a Line<'a>, first: usize) -> impl Iterator<Item = Range<usize>> {
    let signs = memchr::memchr_iter(b':', line.text).filter(move |sign| *sign > first);
    signs.filter_map(|sign| {
        let (key, at) = line.setting(sign).filter(|(key, _)| names_secret(key))?;
        let before = line.text[..sign].trim_ascii_end().strip_suffix(key.as_bytes())?;
        let rest = &line.text[at..];
        let end = quoted_length(rest).or_else(|| memchr::memchr2(b',', b'}', rest));
        let value = &rest[..end.unwrap_or(rest.len())];
        let is_key = matches!(before.trim_ascii_end().last(), Some(b'{' | b','));
        (is_key && is_literal(value) && !value.starts_with(b"{"))
            .then(|| line.start + at..line.start + at + value.len())
    })
}

/// What stands under `data` and `stringData` in a Secret that does not parse.
pub fn data_entries(manifest: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut is_inside = false;
    Line::all(manifest).filter_map(move |line| {
        if line.indent == 0 {
            is_inside = line.text.starts_with(b"data:") || line.text.starts_with(b"stringData:");
        }
        is_inside.then(|| line.from(0))
    })
}

fn names_secret(key: &str) -> bool {
    !key.starts_with('$') && is_password_like(key)
}

fn opens_block(value: &[u8]) -> bool {
    matches!(
        value,
        [b'|' | b'>'] | [b'|' | b'>', _] | [b'|' | b'>', b' ', ..] | [b'|' | b'>', _, b' ', ..]
    )
}

fn is_open_quote(value: &[u8]) -> bool {
    matches!(value, [b'"' | b'\'', ..]) && quoted_length(value).is_none()
}

/// Of the quoted string that `text` starts with, if it ends on this line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first().filter(|byte| b"\"'".contains(byte))?;
    let mut at = 1;
    while *text.get(at)? != quote {
        at += if quote == b'"' && text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn is_literal(value: &[u8]) -> bool {
    let is_empty = matches!(
        value,
        [] | b"\"\""
            | b"''"
            | b"{}"
            | b"[]"
            | b"true"
            | b"false"
            | b"null"
            | b"#"
            | [b'#', b' ', ..]
    );
    !is_empty && !opens_block(value) && !is_reference(value)
}

/// `{{ .Values.password }}` and `"${PASSWORD}"` name a secret without holding it.
pub fn is_reference(value: &[u8]) -> bool {
    let unquoted = &value[value.iter().take_while(|byte| b"\"'".contains(byte)).count()..];
    [&b"${"[..], b"$(", b"$__"].iter().any(|start| unquoted.starts_with(start))
        || matches!(unquoted, [b'$', a, b, ..] if a.is_ascii_uppercase() && !b.is_ascii_lowercase())
        || (memmem::find(value, b"{{").is_some() && memmem::find(value, b"}}").is_some())
}

#[cfg(test)]
mod tests {
    use super::password_settings;

    #[test]
    fn only_the_secret_part_of_a_line_is_hidden() {
        for (text, secrets) in [
            ("password = a b\nuser = c", &["a b"][..]),
            ("- token: |\n    a\n\n    b\n  user: c", &["a", "b"]),
            ("token: 'a\n  b'\nuser: c", &["'a", "b'"]),
            ("- name: DB_PASSWORD\n  value: a\n- name: USER\n  value: b", &["a"]),
            (r#"{"user": "a", "token": "b\",c", "port": 1}"#, &[r#""b\",c""#]),
            ("db: {password: a, user: b}", &["a"]),
            ("secret:\n  name: a\npassword: {{ .Values.a }}\nusePassword: yes", &[]),
        ] {
            let hidden = password_settings(text.as_bytes()).into_iter().map(|range| &text[range]);
            assert_eq!(hidden.collect::<Vec<_>>(), secrets, "{text}");
        }
    }
}
