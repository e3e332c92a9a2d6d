//! Files of logins, in which a password is told by its place on the line.

use std::ops::Range;

use super::found::{Found, is_in_name};
use super::lines::setting;
use crate::secrets::forms::quoted_length;
use crate::secrets::names::Name;

pub fn search(found: &mut Found<'_>) {
    let bytes = found.bytes;
    for (line, _) in found.lines() {
        // A file of one line may be a setting's value.
        let value = setting(&bytes[line.clone()]).map(|(_, at)| line.start + at..line.end);
        let value = value.map(|it| match quoted_length(&bytes[it.clone()]) {
            Some(length) => it.start + 1..it.start + length - 1,
            None => it,
        });
        for Range { start, end } in value.into_iter().chain([line]) {
            let text = &bytes[start..end];
            let parts = pgpass(text).into_iter().chain(userlist(text)).chain(by_keyword(text));
            parts.for_each(|it| found.value(Name::SURE, start + it.start..start + it.end));
        }
    }
}

/// PostgreSQL's `host:port:database:user:password`.
fn pgpass(line: &[u8]) -> Option<Range<usize>> {
    memchr::memchr_iter(b':', line).nth(3)?;
    let mut fields = line.splitn(5, |byte| *byte == b':');
    let [host, port, database, user, password] = [(); 5].map(|()| fields.next());
    let is_name = |field: &[u8]| {
        field == b"*" || (!field.is_empty() && field.iter().all(|it| is_in_name(*it)))
    };
    // A fingerprint and an address of IPv6 or Ethernet have such fields too.
    let is_hex = line.iter().all(|byte| byte.is_ascii_hexdigit() || b":/".contains(byte));
    let is_port = port? == b"*" || (port?.len() >= 4 && port?.iter().all(u8::is_ascii_digit));
    let start = line.len() - password?.len();
    (is_port && !is_hex && [host?, database?, user?].into_iter().all(is_name))
        .then_some(start..line.len())
}

/// PgBouncer's `"user" "password"`.
fn userlist(line: &[u8]) -> Option<Range<usize>> {
    let user = quoted_length(line).filter(|_| line[0] == b'"')?;
    let password = line[user..].strip_prefix(b" ")?.trim_ascii_start();
    let is_last = !password[quoted_length(password)?..].contains(&b'"');
    is_last.then(|| line.len() - password.len()..line.len())
}

/// `machine a login b password c` of `.netrc`, HAProxy's `user a password b groups c`, and the
/// `user a on >b ~*` of Redis.
fn by_keyword(line: &[u8]) -> Vec<Range<usize>> {
    let is_login = ["machine ", "default login ", "user ", "ACL SETUSER "]
        .iter()
        .any(|it| line.starts_with(it.as_bytes()));
    let (mut parts, mut start, mut before) = (Vec::new(), 0, &[][..]);
    for word in line.split(u8::is_ascii_whitespace).take_while(|_| is_login) {
        let end = start + word.len();
        match (before, word) {
            (b"password" | b"insecure-password", [_, ..]) => parts.push(start..end),
            (_, [b'>', _, ..]) => parts.push(start + 1..end),
            _ => {}
        }
        (start, before) = (end + 1, if word.is_empty() { before } else { word });
    }
    parts
}
