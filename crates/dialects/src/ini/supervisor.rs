//! Supervisor formats each value with Python's `%`, from a few names of its own.

use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::{Expansion, ParseError, Reading};

const NAMES: [&[u8]; 6] =
    [b"here", b"program_name", b"process_num", b"numprocs", b"group_name", b"host_node_name"];

/// `%(name)s` keeps its spelling. `None`, with the error noted, if Supervisor refuses the value.
pub fn formatted(raw: &Decoded, reading: &mut Reading) -> Option<Decoded> {
    let (mut value, mut done) = (Decoded::default(), 0);
    while let Some(offset) = memchr::memchr(b'%', &raw.bytes()[done..]) {
        let at = done + offset;
        value.copy_from(raw, done..at + 1);
        done = at + 1;
        if raw.bytes().get(done) == Some(&b'%') {
            done += 1;
        } else if let Some(length) = reference(&raw.bytes()[at..]) {
            reading.expansions.push(Expansion { range: raw.places(at..at + length) });
        } else {
            let why = "Format string is badly formatted, or has a name which cannot be expanded";
            reading.error.get_or_insert(ParseError::new(why, raw.places(at..done)));
            return None;
        }
    }
    value.copy_from(raw, done..raw.len());
    Some(value)
}

/// The length of `%(ENV_HOME)s` or `%(process_num)02d`.
fn reference(bytes: &[u8]) -> Option<usize> {
    let close = memchr::memchr(b')', bytes)?;
    let name = bytes[..close].strip_prefix(b"%(")?;
    let width =
        bytes[close + 1..].iter().take_while(|it| it.is_ascii_digit() || b"-.".contains(it));
    let end = close + 1 + width.count();
    let is_known = name.starts_with(b"ENV_") || NAMES.contains(&name);
    (is_known && b"sdir".contains(bytes.get(end)?)).then_some(end + 1)
}
