//! URLs as Go's `net/url` splits and decodes them, for the `url` dialect and for `urlParse`.

use std::net::Ipv6Addr;

use crate::ParseError;
use crate::decoded::Decoded;
use crate::go_syntax::quoted;
use crate::stretch::Stretch;
use helmloupe_text::{Text, text};

/// The punctuation that a host holds without escapes, besides `-_.~`.
pub const IN_HOST: &[u8] = b"!$&'()*+,;=:[]<>\"";

/// Whose reading to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// Go up to 1.25.1.
    Go,
    /// Go 1.26, which wants an IPv6 address between brackets, and one port in an HTTP address.
    StrictGo,
    /// Go, and what database drivers add: lists of hosts, `jdbc:` and its `;` properties. Variables
    /// that are filled in before the URL is used may stand anywhere.
    Drivers,
}

/// The parts as they are spelt. After an error, those that came before it.
#[derive(Default)]
pub struct Url<'a> {
    pub scheme: Option<Stretch<'a>>,
    pub opaque: Option<Stretch<'a>>,
    pub user: Option<Stretch<'a>>,
    pub password: Option<Stretch<'a>>,
    /// With its brackets and its port.
    pub host: Option<Stretch<'a>>,
    pub hostname: Option<Stretch<'a>>,
    pub port: Option<Stretch<'a>>,
    pub path: Option<Stretch<'a>>,
    pub properties: Option<Stretch<'a>>,
    pub query: Option<Stretch<'a>>,
    pub fragment: Option<Stretch<'a>>,
    pub is_jdbc: bool,
    pub error: Option<ParseError>,
}

type Parsed<T = ()> = Result<T, ParseError>;

impl<'a> Url<'a> {
    pub fn parse(text: &'a Text, rules: Rules) -> Self {
        let (address, fragment) = split_off(Stretch::whole(text), "#");
        let mut url = Self::default();
        let outcome = url.address(address, rules).and_then(|()| {
            url.fragment = fragment.map(decodable).transpose()?;
            Ok(())
        });
        let in_context = |error: ParseError| ParseError {
            message: text!["parse ", quoted(&address.text()), ": ", error.message],
            ..error
        };
        Self { error: outcome.err().map(in_context), ..url }
    }

    fn address(&mut self, address: Stretch<'a>, rules: Rules) -> Parsed {
        if let Some(at) = address.bytes().iter().position(u8::is_ascii_control) {
            let stranger = address.skip(at).take(1);
            return Err(stranger.error("net/url: invalid control character in URL"));
        }
        self.is_jdbc = rules == Rules::Drivers && address.starts_with("jdbc:");
        let (scheme, rest) = rules.split_scheme(address, self.is_jdbc)?;
        let (rest, query) = split_off(rest, "?");
        let (rest, properties) = if self.is_jdbc { split_off(rest, ";") } else { (rest, None) };
        self.scheme = scheme;
        self.location(rest, rules)?;
        (self.properties, self.query) = (properties, query);
        Ok(())
    }

    fn location(&mut self, mut rest: Stretch<'a>, rules: Rules) -> Parsed {
        let segment = rest.until(b"/");
        if self.scheme.is_some() && !segment.is_empty() {
            self.opaque = Some(rest);
            return Ok(());
        }
        if segment.bytes().contains(&b':') {
            return Err(segment.error("first path segment in URL cannot contain colon"));
        }
        if let Some(after) = rest.strip_prefix("//")
            && (self.scheme.is_some() || !after.starts_with("/"))
        {
            let authority = after.until(b"/");
            self.authority(authority, rules)?;
            rest = after.after(authority);
        }
        self.path = Some(decodable(rest)?).filter(|path| !path.is_empty());
        Ok(())
    }

    fn authority(&mut self, authority: Stretch<'a>, rules: Rules) -> Parsed {
        let (credentials, hosts) = match authority.rsplit_once("@") {
            Some((credentials, hosts)) => (Some(credentials), hosts),
            None => (None, authority),
        };
        let is = |name: &[u8]| self.scheme.is_some_and(|it| it.bytes().eq_ignore_ascii_case(name));
        let has_one_colon = rules == Rules::StrictGo && (is(b"http") || is(b"https"));
        let is_list = rules == Rules::Drivers
            && hosts.bytes().contains(&b',')
            && hosts.split(b",").all(|host| rules.split_port(host, false).is_ok());
        let (name, port) =
            if is_list { (hosts, None) } else { rules.split_port(hosts, has_one_colon)? };
        rules.check_host(name)?;
        let bare = name.strip_prefix("[").and_then(|inside| inside.strip_suffix("]"));
        if rules == Rules::StrictGo && name.bytes().contains(&b'[') && !bare.is_some_and(is_ipv6) {
            return Err(name.error("invalid IP-literal"));
        }
        if let Some(credentials) = credentials {
            if let Some(stranger) = rules.first_outside(credentials, b"-._:~!$&'()*+,;=%@", false) {
                return Err(stranger.error("net/url: invalid userinfo"));
            }
            let (user, password) = split_off(credentials, ":");
            self.user = Some(decodable(user)?);
            self.password = password.map(decodable).transpose()?;
        }
        self.host = Some(hosts);
        self.hostname = (!name.is_empty()).then(|| bare.filter(|_| !is_list).unwrap_or(name));
        self.port = port.filter(|port| !port.is_empty());
        Ok(())
    }
}

impl Rules {
    /// The scheme of a JDBC URL has several parts: `jdbc:postgresql`, `jdbc:mysql:aurora`.
    fn split_scheme(self, address: Stretch, is_jdbc: bool) -> Parsed<(Option<Stretch>, Stretch)> {
        let marks: &[u8] = if is_jdbc { b"+-.:" } else { b"+-." };
        let stranger = self.first_outside(address, marks, false);
        let run = stranger.map_or(address, |end| address.before(end));
        let end = run.rsplit_once(":").filter(|_| is_jdbc).map_or(run, |(scheme, _)| scheme);
        let Some(rest) = address.after(end).strip_prefix(":") else { return Ok((None, address)) };
        match end.first() {
            None => Err(address.take(1).error("missing protocol scheme")),
            Some(first) if first.is_ascii_alphabetic() || first == b'$' => Ok((Some(end), rest)),
            Some(_) => Ok((None, address)),
        }
    }

    fn split_port(self, host: Stretch, at_first_colon: bool) -> Parsed<(Stretch, Option<Stretch>)> {
        let name = if host.starts_with("[") {
            let closed = host.rsplit_once("]").ok_or_else(|| host.error("missing ']' in host"))?;
            host.before(closed.1)
        } else if at_first_colon {
            host.until(b":")
        } else {
            host.rsplit_once(":").map_or(host, |(name, _)| name)
        };
        let after = host.after(name);
        let is_port = |port: &Stretch| {
            port.bytes().iter().all(u8::is_ascii_digit)
                || self.variable_length(*port) == Some(port.len())
        };
        match after.strip_prefix(":").filter(is_port) {
            None if !after.is_empty() => {
                Err(after.error(text!["invalid port ", quoted(&after.text()), " after host"]))
            }
            port => Ok((name, port)),
        }
    }

    /// In a host, escapes are only for bytes outside ASCII, and for the `%` of an IPv6 zone.
    fn check_host(self, host: Stretch) -> Parsed {
        if let Some(stranger) = self.first_outside(host, &[IN_HOST, b"-_.~%"].concat(), true) {
            let character = quoted(&stranger.text());
            return Err(stranger.error(text!["invalid character ", character, " in host name"]));
        }
        for at in memchr::memchr_iter(b'%', host.bytes()) {
            if host.skip(at + 1).hex_byte().is_none_or(|byte| byte.is_ascii() && byte != b'%') {
                return Err(bad_escape(host.skip(at)));
            }
        }
        Ok(())
    }

    /// The first byte that is no letter, no digit, none of `marks` and not part of a variable.
    fn first_outside<'a>(
        self,
        mut rest: Stretch<'a>,
        marks: &[u8],
        any_script: bool,
    ) -> Option<Stretch<'a>> {
        loop {
            let byte = rest.first()?;
            let fits =
                byte.is_ascii_alphanumeric() || marks.contains(&byte) || (any_script && byte > 127);
            match self.variable_length(rest).or(fits.then_some(1)) {
                Some(length) => rest = rest.skip(length),
                None => return Some(rest.take(1)),
            }
        }
    }

    /// The length of the `$(NAME)`, `${NAME}` or `$NAME` that `rest` starts with, in capitals.
    fn variable_length(self, rest: Stretch) -> Option<usize> {
        let brackets = [("$(", ")"), ("${", "}"), ("$", "")];
        brackets.into_iter().filter(|_| self == Self::Drivers).find_map(|(opening, closing)| {
            let inside = rest.strip_prefix(opening)?;
            let name = inside.take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
            let after = inside.after(name).strip_prefix(closing)?;
            let is_name = name.first().is_some_and(|first| !first.is_ascii_digit());
            is_name.then(|| after.start - rest.start)
        })
    }
}

fn is_ipv6(with_zone: Stretch) -> bool {
    with_zone.until(b"%").text().to_str().parse::<Ipv6Addr>().is_ok()
}

/// What is before the first `separator`, and what is after it if there is one.
pub fn split_off<'a>(part: Stretch<'a>, separator: &str) -> (Stretch<'a>, Option<Stretch<'a>>) {
    part.split_once(separator).map_or((part, None), |(before, after)| (before, Some(after)))
}

/// The part itself, if two hexadecimal digits follow each `%`.
pub fn decodable(part: Stretch) -> Parsed<Stretch> {
    let mut escapes = memchr::memchr_iter(b'%', part.bytes()).map(|at| part.skip(at));
    escapes.find(|it| it.skip(1).hex_byte().is_none()).map_or(Ok(part), |it| Err(bad_escape(it)))
}

/// `plus` is what a `+` stands for, which is a space only in the query.
pub fn unescaped(spelling: Stretch, plus: u8) -> Text {
    let (mut rest, mut value) = (spelling, Decoded::default());
    while let Some(byte) = rest.first() {
        let (meant, width) = match byte {
            b'%' if let Some(meant) = rest.skip(1).hex_byte() => (meant, 3),
            b'+' => (plus, 1),
            _ => (byte, 1),
        };
        value.put([meant], rest.start);
        rest = rest.skip(width);
    }
    value.text(spelling.source)
}

fn bad_escape(rest: Stretch) -> ParseError {
    rest.take(3).error(text!["invalid URL escape ", quoted(&rest.take(3).text())])
}
