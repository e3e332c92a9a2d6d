//! Maps and lists in brackets on one line: JSON, and YAML's flow style.

use std::ops::Range;

use super::found::{Found, unquoted};
use crate::secrets::forms::quoted_length;
use crate::secrets::names::Name;
use crate::secrets::tree::{NAMING_KEYS, flag_name};

/// One pair of brackets.
#[derive(Default)]
struct Group<'a> {
    name: Name,
    /// The key whose value comes next.
    key: Option<&'a [u8]>,
    /// What `name: DB_PASSWORD` says of the `value` beside it, or `--password` of the next item.
    for_value: Name,
    /// A `value` that came before any name.
    value: Range<usize>,
}

impl Group<'_> {
    fn name_of_next(&self) -> Name {
        match self.key {
            Some(key @ b"value") => self.name.child(key).max(self.for_value),
            Some(key) => self.name.child(key),
            None => self.name.max(self.for_value),
        }
    }
}

/// Searches a part of a line that starts at a bracket, and stands under `name`.
pub fn search(found: &mut Found<'_>, part: Range<usize>, name: Name) {
    let bytes = &found.bytes[..part.end];
    let (mut group, mut outer) = (Group { name, ..Group::default() }, Vec::new());
    let mut at = part.start;
    while let Some(byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'{' | b'[' if !bytes[start..].starts_with(b"{{") => {
                let inner = Group { name: group.name_of_next(), ..Group::default() };
                outer.push(std::mem::replace(&mut group, inner));
            }
            b'}' | b']' => group = outer.pop().unwrap_or(group),
            b',' => group.key = None,
            b' ' | b'\t' | b':' => {}
            b'#' if outer.is_empty() && bytes[start - 1] == b' ' => return,
            _ => {
                at = start + scalar_length(&bytes[start..]);
                let spelt = bytes[start..at].trim_ascii_end();
                let (text, range) = (unquoted(spelt), start..start + spelt.len());
                if group.key.is_none() && bytes[at..].trim_ascii_start().starts_with(b":") {
                    group.key = Some(text);
                    continue;
                }
                if group.key.is_some() || !text.starts_with(b"--") {
                    found.value(group.name_of_next(), range.clone());
                }
                match group.key {
                    None => group.for_value = flag_name(text),
                    Some(b"value") => group.value = range,
                    Some(key) if NAMING_KEYS.iter().any(|it| it.as_bytes() == key) => {
                        group.for_value = group.for_value.max(Name::of(text));
                        found.value(group.for_value, std::mem::take(&mut group.value));
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

/// A quote or an action that is not closed takes the rest of the line.
fn scalar_length(text: &[u8]) -> usize {
    let ends = |at: &usize| {
        matches!(
            text[*at..],
            [b',' | b'}' | b']', ..] | [b':'] | [b':', b' ' | b'{' | b'[' | b'"', ..]
        )
    };
    let end = match text {
        [b'"' | b'\'', ..] => quoted_length(text),
        [b'{', b'{', ..] => memchr::memmem::find(text, b"}}").map(|at| at + 2),
        _ => (1..text.len()).find(ends),
    };
    end.unwrap_or(text.len())
}
