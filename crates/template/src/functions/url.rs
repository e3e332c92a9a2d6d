//! Taking URLs apart and putting them together as Go does, and the one network function.

use crate::{Context, Fault, Helm, Map, Value};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::url::{self, IN_HOST, Rules, unescaped};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

functions! {
    "urlParse" => Change, parse;
    "urlJoin" => Change, join;
    // Helm asks a name server only with `--enable-dns`.
    "getHostByName" => Derive, |_name: &Text| "";
}

/// The punctuation that each part holds without escapes, besides `-_.~`.
const IN_USER: &[u8] = b"$&+,;=";
const IN_PATH: &[u8] = b"$&+,/:;=@";
const IN_FRAGMENT: &[u8] = b"$&+,/:;=?@!()*";

#[derive(Default)]
struct Url {
    scheme: Text,
    opaque: Text,
    userinfo: Text,
    host: Text,
    hostname: Text,
    path: Text,
    query: Text,
    fragment: Text,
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

fn has_colon_in_first_segment(path: &Text) -> bool {
    path.as_bytes().iter().take_while(|byte| **byte != b'/').any(|byte| *byte == b':')
}

impl Url {
    fn read(text: &Text, rules: Rules) -> Result<Self, Text> {
        let url = url::Url::parse(text, rules);
        if let Some(error) = url.error {
            return Err(error.message);
        }
        let spelt = |part: Option<Stretch>| part.map(Stretch::text).unwrap_or_default();
        let decoded =
            |part: Option<Stretch>| part.map(|it| unescaped(it, b'+')).unwrap_or_default();
        let mut scheme = TextBuilder::new();
        scheme.push_for(spelt(url.scheme).as_bytes().to_ascii_lowercase(), text, 0);
        let colon = url.password.map(|it| text.slice(it.start - 1..it.start)).unwrap_or_default();
        let [user, password] = [url.user, url.password].map(|it| escape(&decoded(it), IN_USER));
        Ok(Self {
            scheme: scheme.finish(),
            opaque: spelt(url.opaque),
            userinfo: text![user, colon, password],
            host: decoded(url.host),
            hostname: decoded(url.hostname),
            path: decoded(url.path),
            query: spelt(url.query),
            fragment: decoded(url.fragment),
        })
    }

    fn write(&self) -> Text {
        let marked = |before, part: &Text, after| {
            if part.is_empty() { Text::EMPTY } else { text![before, part, after] }
        };
        let path = if self.path == "*" { self.path.clone() } else { escape(&self.path, IN_PATH) };
        let authority = text![marked("", &self.userinfo, "@"), escape(&self.host, IN_HOST)];
        let is_relative = !path.as_bytes().starts_with(b"/");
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

fn parse(context: &Context, text: &Text) -> Result<Map, Fault> {
    let rules = if context.settings.helm == Helm::V3 { Rules::Go } else { Rules::StrictGo };
    let url = Url::read(text, rules)
        .map_err(|cause| Fault::new(text!["unable to parse url: ", cause]))?;
    let Url { scheme, opaque, userinfo, host, hostname, path, query, fragment } = url;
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
    let userinfo = Url::read(&text!["proto://", part("userinfo")?, "@host"], Rules::Go)
        .map_err(|cause| Fault::new(text!["unable to parse userinfo in dict: ", cause]))?
        .userinfo;
    let url = Url {
        scheme: part("scheme")?,
        opaque: part("opaque")?,
        userinfo,
        host: part("host")?,
        hostname: Text::EMPTY,
        path: part("path")?,
        query: part("query")?,
        fragment: part("fragment")?,
    };
    Ok(url.write())
}
