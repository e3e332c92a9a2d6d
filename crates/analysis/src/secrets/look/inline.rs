//! Settings in the middle of a line: in a connection string, a query, a flag, a header, XML.

use std::ops::Range;

use memchr::memmem;

use super::found::{Found, is_in_name};
use crate::secrets::forms::quoted_length;
use crate::secrets::names::Name;

/// In a URL's query these are credentials too.
const QUERY_KEYS: &[&str] = &["key", "sig", "signature", "x-amz-signature", "code", "auth", "jwt"];

pub fn search(found: &mut Found<'_>) {
    // In `key: "password=a"` the setting that counts is the inner one.
    for value in settings(found) {
        found.within(value, |inside| _ = settings(inside));
    }
    constants(found);
    piped_passwords(found);
}

/// PHP's `define('DB_PASSWORD', 'abc')`.
fn constants(found: &mut Found<'_>) {
    const LONGEST: usize = 1024;
    let bytes = found.bytes;
    let quoted = |from: usize| {
        let start = found.end_of(from, |byte| b" ,".contains(&byte));
        Some(start..start + quoted_length(&bytes[start..bytes.len().min(start + LONGEST)])?)
    };
    let pair = |at: usize| {
        let name = quoted(at + "define(".len())?;
        Some((Name::of(&bytes[name.clone()]), quoted(name.end)?))
    };
    for (name, value) in Vec::from_iter(memmem::find_iter(bytes, "define(").filter_map(pair)) {
        found.value(name, value);
    }
}

/// `echo abc | docker login --password-stdin`.
fn piped_passwords(found: &mut Found<'_>) {
    let (bytes, mut done) = (found.bytes, 0);
    for flag in memmem::find_iter(bytes, "--password-stdin") {
        let before = std::mem::replace(&mut done, flag)..flag;
        let line = memchr::memrchr(b'\n', &bytes[before.clone()])
            .map_or(before.start, |at| before.start + at)..flag;
        let Some(echo) =
            memmem::rfind(&bytes[line.clone()], b"echo ").map(|at| line.start + at + "echo ".len())
        else {
            continue;
        };
        let start = if bytes[echo..].starts_with(b"-n ") { echo + "-n ".len() } else { echo };
        if let Some(pipe) = memmem::rfind(&bytes[start.min(flag)..flag], b"|") {
            found.value(
                Name::SURE,
                start..start + bytes[start..start + pipe].trim_ascii_end().len(),
            );
        }
    }
}

/// Gives the values that it has passed over, because their names tell something.
fn settings(found: &mut Found<'_>) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    let bytes = found.bytes;
    // What `name="password"` or `<name>password</name>` says of the `value` that follows.
    let (mut done, mut for_value) = (0, Name::default());
    for sign in memchr::memchr3_iter(b'=', b':', b'>', bytes) {
        let Some(setting) = (sign >= done).then(|| Setting::at(found, sign)).flatten() else {
            continue;
        };
        let key = &bytes[setting.key.clone()];
        let is_among =
            |keys: &[&str]| keys.iter().any(|it| key.eq_ignore_ascii_case(it.as_bytes()));
        let (is_xml, after_name) = (bytes[sign] != b':', std::mem::take(&mut for_value));
        let name = match setting.opener {
            b'?' | b'&' if is_among(QUERY_KEYS) => Name::LIKELY,
            _ if key == b"value" => after_name,
            _ if is_xml && is_among(&["name", "key"]) => {
                let start = found.end_of(setting.start, |byte| b"\"'".contains(&byte));
                for_value = Name::of(&bytes[start..found.end_of(start, is_in_name)]);
                Name::of(key)
            }
            _ => Name::of(key),
        };
        if !name.tells_nothing() {
            let value = setting.value(found);
            done = value.end;
            found.value(name, value.clone());
            values.push(value);
        }
    }
    values
}

struct Setting {
    key: Range<usize>,
    sign: u8,
    /// What stands before the key, and so tells where the value ends.
    opener: u8,
    /// Of the value.
    start: usize,
}

impl Setting {
    fn at(found: &Found<'_>, at: usize) -> Option<Self> {
        let (bytes, sign) = (found.bytes, found.bytes[at]);
        let is_space = |byte| matches!(byte, b' ' | b'\t');
        let end = found.start_of(found.start_of(at, is_space), |byte| b"\"'\\]".contains(&byte));
        let key = found.start_of(end, is_in_name)..end;
        let before = |at: usize| at.checked_sub(1).map_or(b'\n', |at| bytes[at]);
        let is_quoted = bytes[end..at].iter().any(|byte| b"\"'".contains(byte));
        let spaced = before(found.start_of(key.start, is_space));
        let opener = if b";,".contains(&spaced) { spaced } else { before(key.start) };
        let after = at + 1 + usize::from(bytes[at..].starts_with(b"=>"));
        let start = found.end_of(after, is_space);
        let is_setting = match (sign, &bytes[after..]) {
            (_, [] | [b'=' | b'~', ..]) => false,
            (b'>', _) => opener == b'<' && end == at,
            // `$token = next()` and `A= b` set nothing to a literal.
            (b'=', _) if opener == b'$' || (end == at && start > after) => {
                matches!(bytes.get(start), Some(b'"' | b'\''))
            }
            (b'=', _) => end == at || is_quoted || b";,".contains(&opener) || opener == b'\n',
            // `${PASSWORD:-abc}`
            (_, [b'-', ..]) if opener == b'{' => {
                return Some(Self { key, sign, opener, start: after + 1 });
            }
            // A header: `-H "X-Api-Key: abc"`. Or JSON inside a quoted string.
            _ => is_quoted || (start > after && b"\"'=".contains(&opener)),
        };
        let is_group =
            matches!(bytes[start..], [b'[', ..] | [b'{', b'"' | b'\\' | b'}', ..] | [b'{'])
                || matches!(bytes[start..], [b'{', b' ' | b'\r' | b'\n', ..]);
        let opener = if is_quoted { b'{' } else { opener };
        (is_setting && !is_group && !key.is_empty()).then_some(Self { key, sign, opener, start })
    }

    fn value(&self, found: &Found<'_>) -> Range<usize> {
        let (bytes, start) = (found.bytes, self.start);
        let until =
            |ends: &[u8]| found.end_of(start, |it| !ends.contains(&it) && !b"\r\n".contains(&it));
        let rest = &bytes[start..];
        let past = |mark: &[u8]| {
            let ends = |at: &usize| rest[*at..].starts_with(mark) || rest[*at] == b'\n';
            let end = (2..rest.len()).find(ends);
            end.map_or(bytes.len(), |at| {
                start + at + if rest[at] == b'\n' { 0 } else { mark.len() }
            })
        };
        let end = match (rest, self.opener) {
            ([b'<', b'!', ..], b'<') => past(b"]]>"),
            (_, b'<') if self.sign == b'>' => until(b"<"),
            ([b'{', b'{', ..], _) => past(b"}}"),
            // ODBC's way to quote.
            ([b'{', ..], b';') => past(b"}"),
            ([b'\\', b'"', ..], _) => {
                let end = past(b"\\\"");
                return start + 2..end.saturating_sub(2).max(start + 2);
            }
            // The quote closes the string that the key is in, so there is no value.
            ([b'"' | b'\'', b' ' | b',' | b']' | b')' | b'\r' | b'\n', ..] | [b'"' | b'\''], _) => {
                start
            }
            ([b'"' | b'\'', ..], _) => {
                let line = |length: &usize| !rest[..*length].contains(&b'\n');
                quoted_length(rest).filter(line).map_or_else(|| until(b""), |it| start + it)
            }
            (_, b'?' | b'&') => until(b"& \"'"),
            (_, b';') => until(b";\"'"),
            (_, b'{') => until(b",}"),
            (_, b'"' | b'\'') => until(&[self.opener]),
            (_, b',') => end_in_list(found, start),
            _ => until(b" \t\"'`"),
        };
        start..start + bytes[start..end].trim_ascii_end().len()
    }
}

/// In `a=1,password=b,c,d=2` the password may well be `b,c`.
fn end_in_list(found: &Found<'_>, start: usize) -> usize {
    let ends = |at: &usize| match found.bytes[*at] {
        b',' => found.bytes.get(found.end_of(at + 1, is_in_name)) == Some(&b'='),
        byte => byte.is_ascii_whitespace() || b"\"'".contains(&byte),
    };
    (start..found.bytes.len()).find(ends).unwrap_or(found.bytes.len())
}
