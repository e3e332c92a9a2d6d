//! Taking URLs apart and putting them together as Go does, and the one network function.

use std::net::Ipv6Addr;

use crate::{Context, Fault, Map, Value};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

functions! {
    "urlParse" => Change, parse;
    "urlJoin" => Change, join;
    // Helm asks a name server only with `--enable-dns`.
    "getHostByName" => Derive, |_name: &Text| "";
}

/// The punctuation that each part holds without escapes, besides `-_.~`.
const IN_HOST: &[u8] = b"!$&'()*+,;=:[]<>\"";
const IN_USER: &[u8] = b"$&+,;=";
const IN_PATH: &[u8] = b"$&+,/:;=@";
const IN_FRAGMENT: &[u8] = b"$&+,/:;=?@!()*";

#[derive(Default)]
struct Url {
    scheme: Text,
    opaque: Text,
    userinfo: Text,
    host: Text,
    path: Text,
    query: Text,
    fragment: Text,
}

fn position(text: &Text, byte: u8) -> Option<usize> {
    memchr::memchr(byte, text.as_bytes())
}

fn last_position(text: &Text, byte: u8) -> Option<usize> {
    memchr::memrchr(byte, text.as_bytes())
}

/// What is before and after the byte at `at`; without one, everything is before.
fn cut(text: &Text, at: Option<usize>) -> (Text, Text) {
    let at = at.unwrap_or(text.len());
    (text.slice(0..at), text.slice(at + 1..text.len()))
}

fn is_plain(byte: u8, allowed: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || allowed.contains(&byte)
}

fn escape(text: &Text, allowed: &[u8]) -> Text {
    let mut escaped = TextBuilder::new();
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        if is_plain(byte, allowed) {
            escaped.push_slice(text, at..at + 1);
        } else {
            escaped.push_for(format!("%{byte:02X}"), text, at);
        }
    }
    escaped.finish()
}

fn unescape(text: &Text, may_be_escaped: fn(u8) -> bool) -> Result<Text, Text> {
    let mut plain = TextBuilder::new();
    let mut done = 0;
    for at in memchr::memchr_iter(b'%', text.as_bytes()) {
        let digits = text.as_bytes().get(at + 1..at + 3).unwrap_or_default();
        let decoded = data_encoding::HEXUPPER_PERMISSIVE.decode(digits).unwrap_or_default();
        if !decoded.first().copied().is_some_and(may_be_escaped) {
            return Err(text!["invalid URL escape \"", text.slice(at..at + 3), "\""]);
        }
        plain.push_slice(text, done..at);
        plain.push_for(decoded, text, at);
        done = at + 3;
    }
    plain.push_slice(text, done..text.len());
    Ok(plain.finish())
}

fn has_colon_in_first_segment(path: &Text) -> bool {
    path.as_bytes().iter().take_while(|byte| **byte != b'/').any(|byte| *byte == b':')
}

impl Url {
    fn read(text: &Text, helm3: bool) -> Result<Self, Text> {
        let (text, fragment) = cut(text, position(text, b'#'));
        if text.as_bytes().iter().any(u8::is_ascii_control) {
            return Err("net/url: invalid control character in URL".into());
        }
        let (scheme, rest) = split_scheme(&text)?;
        let (mut rest, query) = cut(&rest, position(&rest, b'?'));
        let mut url =
            Self { scheme, query, fragment: unescape(&fragment, |_| true)?, ..Self::default() };
        let slashes = rest.as_bytes().iter().take_while(|byte| **byte == b'/').count();
        if slashes == 0 && !url.scheme.is_empty() {
            return Ok(Self { opaque: rest, ..url });
        }
        if has_colon_in_first_segment(&rest) {
            return Err("first path segment in URL cannot contain colon".into());
        }
        if slashes == 2 || (slashes > 2 && !url.scheme.is_empty()) {
            rest = rest.slice(2..rest.len());
            let end = position(&rest, b'/').unwrap_or(rest.len());
            url.read_authority(&rest.slice(0..end), helm3)?;
            rest = rest.slice(end..rest.len());
        }
        Ok(Self { path: unescape(&rest, |_| true)?, ..url })
    }

    fn read_authority(&mut self, authority: &Text, helm3: bool) -> Result<(), Text> {
        let (user, host) = match last_position(authority, b'@') {
            Some(at) => cut(authority, Some(at)),
            None => (Text::EMPTY, authority.clone()),
        };
        let one_colon_only = !helm3 && (self.scheme == "http" || self.scheme == "https");
        let port_start = match host.as_bytes() {
            [b'[', ..] => Some(last_position(&host, b']').ok_or("missing ']' in host")? + 1),
            _ if one_colon_only => position(&host, b':'),
            _ => last_position(&host, b':'),
        };
        let port = host.slice(port_start.unwrap_or(host.len())..host.len());
        if !port.is_empty() && !is_port(port.as_bytes()) {
            return Err(text!["invalid port \"", port, "\" after host"]);
        }
        let is_wrong = |&byte: &u8| byte.is_ascii() && byte != b'%' && !is_plain(byte, IN_HOST);
        if let Some(at) = host.as_bytes().iter().position(is_wrong) {
            return Err(text!["invalid character \"", host.slice(at..at + 1), "\" in host name"]);
        }
        self.host = unescape(&host, |byte| !byte.is_ascii() || byte == b'%')?;
        if !helm3 && position(&host, b'[').is_some() && !self.has_bracketed_address() {
            return Err("invalid IP-literal".into());
        }
        self.userinfo = normal_userinfo(&user)?;
        Ok(())
    }

    fn has_bracketed_address(&self) -> bool {
        let name = self.hostname();
        let (address, _zone) = cut(&name, position(&name, b'%'));
        position(&self.host, b'[') == Some(0) && address.to_str().parse::<Ipv6Addr>().is_ok()
    }

    /// The host without its port and brackets.
    fn hostname(&self) -> Text {
        let port =
            last_position(&self.host, b':').filter(|&at| is_port(&self.host.as_bytes()[at..]));
        let (name, _) = cut(&self.host, port);
        match name.as_bytes() {
            [b'[', .., b']'] => name.slice(1..name.len() - 1),
            _ => name,
        }
    }

    fn write(&self) -> Text {
        let marked = |before, part: &Text, after| {
            if part.is_empty() { Text::EMPTY } else { text![before, part, after] }
        };
        let path = if self.path == "*" { self.path.clone() } else { escape(&self.path, IN_PATH) };
        let authority = text![marked("", &self.userinfo, "@"), escape(&self.host, IN_HOST)];
        let is_relative = position(&path, b'/') != Some(0);
        let middle = if !self.opaque.is_empty() {
            self.opaque.clone()
        } else if authority.is_empty() && self.scheme.is_empty() {
            marked(if has_colon_in_first_segment(&path) { "./" } else { "" }, &path, "")
        } else {
            let slash = if is_relative && !self.host.is_empty() { "/" } else { "" };
            marked("//", &text![authority, marked(slash, &path, "")], "")
        };
        let fragment = escape(&self.fragment, IN_FRAGMENT);
        text![
            marked("", &self.scheme, ":"),
            middle,
            marked("?", &self.query, ""),
            marked("#", &fragment, "")
        ]
    }
}

fn is_port(text: &[u8]) -> bool {
    text.strip_prefix(b":").is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
}

/// The scheme in lower case, and what follows its colon.
fn split_scheme(text: &Text) -> Result<(Text, Text), Text> {
    let bytes = text.as_bytes();
    let end = bytes.iter().take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b)).count();
    match (bytes.first(), bytes.get(end)) {
        (Some(b':'), _) => Err("missing protocol scheme".into()),
        (Some(first), Some(b':')) if first.is_ascii_alphabetic() => {
            let mut scheme = TextBuilder::new();
            scheme.push_for(bytes[..end].to_ascii_lowercase(), text, 0);
            Ok((scheme.finish(), text.slice(end + 1..text.len())))
        }
        _ => Ok((Text::EMPTY, text.clone())),
    }
}

/// The user and the password, each decoded and escaped again.
fn normal_userinfo(userinfo: &Text) -> Result<Text, Text> {
    if !userinfo.as_bytes().iter().all(|&byte| is_plain(byte, b":!$&'()*+,;=%@")) {
        return Err("net/url: invalid userinfo".into());
    }
    let colon = position(userinfo, b':');
    let (user, password) = cut(userinfo, colon);
    let normal = |part: &Text| unescape(part, |_| true).map(|plain| escape(&plain, IN_USER));
    let colon = colon.map(|at| userinfo.slice(at..at + 1)).unwrap_or_default();
    Ok(text![normal(&user)?, colon, normal(&password)?])
}

fn parse(context: &Context, text: &Text) -> Result<Map, Fault> {
    let url = Url::read(text, context.settings.helm3)
        .map_err(|cause| Fault::new(text!["unable to parse url: parse \"", text, "\": ", cause]))?;
    let hostname = url.hostname();
    let Url { scheme, opaque, userinfo, host, path, query, fragment } = url;
    let parts = [
        ("scheme", scheme),
        ("opaque", opaque),
        ("userinfo", userinfo),
        ("host", host),
        ("hostname", hostname),
        ("path", path),
        ("query", query),
        ("fragment", fragment),
    ];
    Ok(parts.into_iter().map(|(name, part)| (name, Value::from(part))).collect())
}

fn join(parts: Map) -> Result<Text, Fault> {
    let part = |name: &str| match parts.get(name) {
        None => Ok(Text::EMPTY),
        Some(value) => value.as_text().cloned().ok_or_else(|| {
            let kind = value.kind_name();
            let message =
                format!("unable to parse {name} key, must be of type string, but {kind} found");
            Fault::new(message).about(value.path())
        }),
    };
    // Helm reads it as the start of a URL, so what follows a `/`, `?` or `#` is lost.
    let userinfo = Url::read(&text!["proto://", part("userinfo")?, "@host"], true)
        .map_err(|cause| Fault::new(text!["unable to parse userinfo in dict: ", cause]))?
        .userinfo;
    let url = Url {
        scheme: part("scheme")?,
        opaque: part("opaque")?,
        userinfo,
        host: part("host")?,
        path: part("path")?,
        query: part("query")?,
        fragment: part("fragment")?,
    };
    Ok(url.write())
}
