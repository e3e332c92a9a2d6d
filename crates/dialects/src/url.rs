//! URLs as Go's `net/url` splits and decodes them.
//!
//! Beyond Go, it accepts what database drivers add (lists of hosts, `jdbc:` and its `;`
//! properties) and variables that are filled in before the URL is used. Those keep their spelling.

use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::go_syntax::quoted;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::text;

/// A map of whichever of `scheme`, `opaque`, `user`, `password`, `host`, `port`, `path`, `query`
/// (a map) and `fragment` are there. The fragment is also a comment, as no server gets it.
pub static URL: Dialect = Dialect {
    name: "url",
    shape: Shape::Inline,
    keys_repeat: true,
    advice: "percent-encode it: `| urlquery | replace \"+\" \"%20\"`",
    read,
};

fn read(text: &Text) -> Reading {
    let whole = Stretch::whole(text);
    let (address, fragment) = split_off(whole, "#");
    let mut parts = Parts::default();
    let outcome = parts.address(address).and_then(|()| match fragment {
        Some(fragment) => parts.add_decoded("fragment", fragment),
        None => Ok(()),
    });
    let in_context = |error: ParseError| ParseError {
        message: text!["parse ", quoted(&address.text()), ": ", error.message],
        ..error
    };
    Reading {
        documents: vec![Node::map(parts.0, whole.range())],
        comments: fragment.map(|_| whole.after(address).range()).into_iter().collect(),
        expansions: Vec::new(),
        error: outcome.err().map(in_context),
    }
}

fn split_off<'a>(part: Stretch<'a>, separator: &str) -> (Stretch<'a>, Option<Stretch<'a>>) {
    part.split_once(separator).map_or((part, None), |(before, after)| (before, Some(after)))
}

#[derive(Default)]
struct Parts(Vec<Entry>);

impl Parts {
    fn add(&mut self, name: &str, value: Node) {
        let start = value.range().start;
        self.0.push(Entry::new(Node::string(name.into(), Style::Plain, start..start), value));
    }

    fn add_decoded(&mut self, name: &str, spelling: Stretch) -> Result<(), ParseError> {
        self.add(name, unescape(spelling, b'+')?);
        Ok(())
    }

    fn address(&mut self, address: Stretch) -> Result<(), ParseError> {
        if let Some(at) = address.bytes().iter().position(u8::is_ascii_control) {
            return Err(address
                .skip(at)
                .take(1)
                .error("net/url: invalid control character in URL"));
        }
        let is_jdbc = address.starts_with("jdbc:");
        let (scheme, rest) = split_scheme(address, is_jdbc)?;
        let (rest, query) = split_off(rest, "?");
        let (rest, properties) = if is_jdbc { split_off(rest, ";") } else { (rest, None) };
        if let Some(scheme) = scheme {
            self.add("scheme", scheme.node());
        }
        self.location(rest, scheme.is_some())?;
        if let Some(properties) = properties {
            self.add("properties", pairs(properties, b";", |part| Some(part.node())));
        }
        if let Some(query) = query {
            // Go drops a pair that has a `;` or a bad escape, and tells only those who ask.
            let decode = |part: Stretch| {
                unescape(part, b' ').ok().filter(|_| is_jdbc || !part.bytes().contains(&b';'))
            };
            self.add("query", pairs(query, b"&", decode));
        }
        Ok(())
    }

    fn location(&mut self, mut rest: Stretch, has_scheme: bool) -> Result<(), ParseError> {
        let segment = rest.until(b"/");
        if has_scheme && !segment.is_empty() {
            self.add("opaque", rest.node());
            return Ok(());
        }
        if segment.bytes().contains(&b':') {
            return Err(segment.error("first path segment in URL cannot contain colon"));
        }
        if let Some(after) = rest.strip_prefix("//")
            && (has_scheme || !after.starts_with("/"))
        {
            let authority = after.until(b"/");
            self.authority(authority)?;
            rest = after.after(authority);
        }
        if rest.is_empty() { Ok(()) } else { self.add_decoded("path", rest) }
    }

    fn authority(&mut self, authority: Stretch) -> Result<(), ParseError> {
        let (credentials, hosts) = match authority.rsplit_once("@") {
            Some((credentials, hosts)) => (Some(credentials), hosts),
            None => (None, authority),
        };
        let is_list =
            hosts.bytes().contains(&b',') && hosts.split(b",").all(|h| split_port(h).is_ok());
        let (host, port) = if is_list { (hosts, None) } else { split_port(hosts)? };
        check_host(host)?;
        if let Some(credentials) = credentials {
            if let Some(stranger) = first_outside(credentials, b"-._:~!$&'()*+,;=%@", false) {
                return Err(stranger.error("net/url: invalid userinfo"));
            }
            let (user, password) = split_off(credentials, ":");
            self.add_decoded("user", user)?;
            password.map_or(Ok(()), |password| self.add_decoded("password", password))?;
        }
        if !host.is_empty() {
            let bare = host.strip_prefix("[").and_then(|inside| inside.strip_suffix("]"));
            self.add_decoded("host", bare.filter(|_| !is_list).unwrap_or(host))?;
        }
        if let Some(port) = port.filter(|port| !port.is_empty()) {
            self.add("port", port.node());
        }
        Ok(())
    }
}

/// The scheme of a JDBC URL has several parts: `jdbc:postgresql`, `jdbc:mysql:aurora`.
fn split_scheme(address: Stretch, is_jdbc: bool) -> Result<(Option<Stretch>, Stretch), ParseError> {
    let marks: &[u8] = if is_jdbc { b"+-.:" } else { b"+-." };
    let run = first_outside(address, marks, false).map_or(address, |end| address.before(end));
    let end = if is_jdbc { run.rsplit_once(":").map_or(run, |(scheme, _)| scheme) } else { run };
    let Some(rest) = address.after(end).strip_prefix(":") else { return Ok((None, address)) };
    match end.first() {
        None => Err(address.take(1).error("missing protocol scheme")),
        Some(first) if first.is_ascii_alphabetic() || first == b'$' => Ok((Some(end), rest)),
        Some(_) => Ok((None, address)),
    }
}

fn split_port(host: Stretch) -> Result<(Stretch, Option<Stretch>), ParseError> {
    let name = if host.starts_with("[") {
        let (_, after) = host.rsplit_once("]").ok_or_else(|| host.error("missing ']' in host"))?;
        host.before(after)
    } else {
        host.rsplit_once(":").map_or(host, |(name, _)| name)
    };
    let after = host.after(name);
    let is_port = |port: &Stretch| {
        port.bytes().iter().all(u8::is_ascii_digit) || variable_length(*port) == Some(port.len())
    };
    match after.strip_prefix(":").filter(is_port) {
        None if !after.is_empty() => {
            Err(after.error(text!["invalid port ", quoted(&after.text()), " after host"]))
        }
        port => Ok((name, port)),
    }
}

/// In a host, escapes are only for bytes outside ASCII, and for the `%` of an IPv6 zone.
fn check_host(host: Stretch) -> Result<(), ParseError> {
    if let Some(stranger) = first_outside(host, b"-._~!$&'()*+,;=:[]<>\"%", true) {
        return Err(stranger.error(text![
            "invalid character ",
            quoted(&stranger.text()),
            " in host name"
        ]));
    }
    for at in memchr::memchr_iter(b'%', host.bytes()) {
        if host.skip(at + 1).hex_byte().is_none_or(|byte| byte.is_ascii() && byte != b'%') {
            return Err(bad_escape(host.skip(at)));
        }
    }
    Ok(())
}

/// The first byte that is no letter, no digit, none of `marks` and not part of a variable.
fn first_outside<'a>(mut rest: Stretch<'a>, marks: &[u8], any_script: bool) -> Option<Stretch<'a>> {
    loop {
        let byte = rest.first()?;
        let fits =
            byte.is_ascii_alphanumeric() || marks.contains(&byte) || (any_script && byte > 127);
        match variable_length(rest).or(fits.then_some(1)) {
            Some(length) => rest = rest.skip(length),
            None => return Some(rest.take(1)),
        }
    }
}

/// The length of the `$(NAME)`, `${NAME}` or `$NAME` that `rest` starts with, in capitals.
fn variable_length(rest: Stretch) -> Option<usize> {
    let brackets = [("$(", ")"), ("${", "}"), ("$", "")];
    brackets.into_iter().find_map(|(opening, closing)| {
        let inside = rest.strip_prefix(opening)?;
        let name = inside.take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        let after = inside.after(name).strip_prefix(closing)?;
        name.first().is_some_and(|first| !first.is_ascii_digit()).then(|| after.start - rest.start)
    })
}

fn pairs(
    list: Stretch,
    separator: &'static [u8],
    decode: impl Fn(Stretch) -> Option<Node>,
) -> Node {
    let entry = |pair: Stretch| {
        let (key, value) = split_off(pair, "=");
        Some(Entry::new(decode(key)?, decode(value.unwrap_or(pair.after(key)))?))
    };
    let entries = list.split(separator).filter(|pair| !pair.is_empty()).filter_map(entry);
    Node::map(entries.collect(), list.range())
}

/// `plus` is what a `+` stands for, which is a space only in the query.
fn unescape(spelling: Stretch, plus: u8) -> Result<Node, ParseError> {
    let (mut rest, mut value) = (spelling, Decoded::default());
    while let Some(byte) = rest.first() {
        let (meant, width) = match byte {
            b'%' => (rest.skip(1).hex_byte().ok_or_else(|| bad_escape(rest))?, 3),
            b'+' => (plus, 1),
            _ => (byte, 1),
        };
        value.put([meant], rest.start);
        rest = rest.skip(width);
    }
    Ok(value.node(Style::Plain, spelling))
}

fn bad_escape(rest: Stretch) -> ParseError {
    rest.take(3).error(text!["invalid URL escape ", quoted(&rest.take(3).text())])
}
