//! Credentials in addresses: the login of a URL or a DSN, and the path of a webhook.

use std::ops::Range;

use memchr::memmem;

use super::found::{Found, is_in_name};
use super::inline;
use crate::secrets::forms::looks_made_up;
use crate::secrets::names::Name;

/// What follows one of these in a URL is a credential.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "/api/webhooks/",
    ".office.com/webhook/",
    ".office.com/webhookb2/",
    "api.telegram.org/bot",
    "hooks.zapier.com/hooks/",
    ".pagerduty.com/integration/",
    "alert.victorops.com/integrations/",
    "hc-ping.com/",
    "cronitor.link/p/",
    "maker.ifttt.com/trigger/",
    "/integrations/v1/",
    "/api/push/",
    "/api/v1/heartbeat/",
    ".sumologic.com/receiver/",
    "nosnch.in/",
];
/// No login is longer.
const LONGEST: usize = 1024;

pub fn search(found: &mut Found<'_>) {
    let bytes = found.bytes;
    let mut marks = memmem::find_iter(bytes, "://").peekable();
    while let Some(mark) = marks.next() {
        let start = mark + "://".len();
        let limit = marks.peek().copied().unwrap_or(bytes.len()).min(start + LONGEST);
        let line = memchr::memchr(b'\n', &bytes[start..limit]).map_or(limit, |at| start + at);
        let scheme = &bytes[found.start_of(mark, |byte| byte.is_ascii_alphanumeric())..mark];
        login(found, scheme, start..line);
        let is_in_url = |byte: &&u8| !byte.is_ascii_whitespace() && !b"\"'<>`,\\".contains(byte);
        let url = start..start + bytes[start..line].iter().take_while(is_in_url).count();
        webhook(found, url.clone());
        if let Some(query) = bytes[url.clone()].iter().position(|byte| b"?;".contains(byte)) {
            found.within(start + query..url.end, inline::search);
        }
    }
    memchr::memchr_iter(b'@', bytes).for_each(|at| without_scheme(found, at));
}

/// `user:password@` or `token@`. Passwords that nobody escaped hold `/`, `#`, `@` and spaces.
fn login(found: &mut Found<'_>, scheme: &[u8], rest: Range<usize>) {
    let text = &found.bytes[rest.clone()];
    // In a template, the user may be an action.
    let action = memmem::find(text, b"}}").filter(|_| text.starts_with(b"{{")).unwrap_or(0);
    let end = text[action..].iter().position(|byte| b":/?# \"'[".contains(byte));
    let Some(end) = end.map(|end| action + end) else {
        return token(found, scheme, rest);
    };
    if text[end] != b':' {
        return token(found, scheme, rest.start..rest.start + end);
    }
    let (user, after) = (&text[..end], &text[end + 1..]);
    let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let word = after.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let has_port = match after.get(digits) {
        _ if digits == 0 || digits > 5 => false,
        Some(b'/' | b'?') => user.contains(&b'.') || word.iter().any(|it| b"\"=".contains(it)),
        Some(next) => b"\"',; ".contains(next),
        None => true,
    };
    // An `@` further on may be in the query, or in the next field of a line of JSON.
    let first = memchr::memchr(b'@', word).or_else(|| memchr::memchr(b'@', after));
    let Some(first) = first.filter(|at| !has_port && !after[*at..].starts_with(b"@sha256:")) else {
        return token(found, scheme, rest.start..rest.start + end);
    };
    let host = after[first..].split(|byte| b"?\"' ".contains(byte)).next().unwrap_or_default();
    let last = first + memchr::memrchr(b'@', host).unwrap_or(0);
    let start = rest.start + end + 1;
    let password = &after[..last];
    if password.is_empty()
        || password == b"x-oauth-basic"
        || (user.len() >= 20 && looks_made_up(user))
    {
        found.value(Name::SURE, rest.start..rest.start + end);
    }
    found.value(Name::SURE, start..start + last);
}

/// A web address with a user and no password carries a token. So do those of Shoutrrr and Apprise.
fn token(found: &mut Found<'_>, scheme: &[u8], authority: Range<usize>) {
    let text = &found.bytes[authority.clone()];
    let Some(user) = memchr::memchr(b'@', text).map(|at| &text[..at]) else { return };
    let takes_tokens = matches!(scheme, b"http" | b"https" | b"nats" | b"redis" | b"rediss");
    if (takes_tokens && user.len() >= 12) || looks_made_up(user) {
        found.value(Name::SURE, authority.start..authority.start + user.len());
    }
}

fn webhook(found: &mut Found<'_>, url: Range<usize>) {
    let text = &found.bytes[url.clone()];
    let after = |mark: &str| Some(memmem::find(text, mark.as_bytes())? + mark.len());
    let unknown = || {
        let mut at = after("hook")?;
        text[at..].split(|byte| *byte == b'/').enumerate().find_map(|(nth, part)| {
            at += part.len() + 1;
            (nth > 0 && looks_made_up(part)).then(|| at - part.len() - 1)
        })
    };
    if let Some(start) = WEBHOOKS.iter().find_map(|mark| after(mark)).or_else(unknown) {
        found.value(Name::SURE, url.start + start..url.end);
    }
}

/// `user:password@tcp(host)/db`, `user:password@host`, and Oracle's `user/password@host`.
fn without_scheme(found: &mut Found<'_>, at: usize) {
    let bytes = found.bytes;
    let start = found.start_of(at, |byte| !byte.is_ascii_whitespace() && !b"\"'`".contains(&byte));
    let (word, host) = (&bytes[start..at], &bytes[at + 1..]);
    if host.starts_with(b"sha256:") || memmem::find(word, b"://").is_some() {
        return;
    }
    let is_oracle = memmem::find(word, b"oracle:").is_some();
    let Some(colon) = memchr::memchr(if is_oracle { b'/' } else { b':' }, word) else { return };
    let name = found.start_of(start + colon, is_in_name);
    let user = &bytes[name..start + colon];
    // These are followed by a mail address.
    let is_address = [&b"mailto"[..], b"serviceAccount", b"group", b"sip", b"system"]
        .contains(&user)
        || (user == b"user"
            && word[colon..].iter().all(|it| it.is_ascii_lowercase() || b":.".contains(it)));
    let is_go_dsn = host.starts_with(b"tcp(") || host.starts_with(b"unix(");
    let stands_alone = name == start || b"=,(".contains(&bytes[name - 1]);
    let has_host =
        host.first().is_some_and(|it| it.is_ascii_alphanumeric() || b"/({$".contains(it));
    if is_go_dsn || is_oracle || (stands_alone && has_host && !is_address && !user.is_empty()) {
        found.value(Name::SURE, start + colon + 1..at);
    }
}
