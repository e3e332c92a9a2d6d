//! The forms that Kubernetes asks of names, keys, paths and other strings.

use std::net::Ipv6Addr;

use crate::regex::matches;
use crate::{address, schedule};
use helmloupe_text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    DnsLabel,
    ServiceName,
    DnsName,
    /// A DNS name that may start with `*.`.
    Host,
    SearchDomain,
    PathSegment,
    LabelKey,
    AnnotationKey,
    LabelValue,
    PortName,
    DataKey,
    VariableName,
    /// What a variable may be called from Kubernetes 1.32 on.
    RelaxedVariableName,
    HeaderName,
    Sysctl,
    /// `example.com/name`.
    DomainPath,
    RelativePath,
    /// A file that a volume makes.
    FilePath,
    PathWithoutParent,
    AbsolutePath,
    Ip,
    Ipv4,
    Ipv6,
    Cidr,
    Schedule,
    TimeZone,
    Percentage,
    Base64,
    Json,
    HttpsUrl,
    Uri,
    Email,
    Uuid,
    Date,
    DateTime,
    Duration,
}

fn is_lower(byte: &u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Starts and ends with a `letter`, and has only those and `others` between.
fn is_word(text: &str, letter: fn(&u8) -> bool, others: &[u8]) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(letter))
        && bytes.iter().all(|byte| letter(byte) || others.contains(byte))
}

fn is_made_of(text: &str, others: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
}

impl Syntax {
    /// In bytes.
    pub(crate) fn longest(self) -> Option<usize> {
        match self {
            Self::PortName => Some(15),
            Self::DnsLabel | Self::ServiceName | Self::LabelValue => Some(63),
            Self::DnsName | Self::Host | Self::DataKey | Self::Sysctl => Some(253),
            _ => None,
        }
    }

    pub(crate) fn accepts(self, text: &str) -> bool {
        self.longest().is_none_or(|longest| text.len() <= longest) && self.has_form(text)
    }

    /// Whether it would do if it were short enough.
    pub(crate) fn has_form(self, text: &str) -> bool {
        match self {
            Self::DnsLabel => is_word(text, is_lower, b"-"),
            Self::ServiceName => {
                Self::DnsLabel.has_form(text) && !text.starts_with(|it: char| it.is_ascii_digit())
            }
            Self::DnsName => text.split('.').all(|label| Self::DnsLabel.has_form(label)),
            Self::Host => Self::DnsName.has_form(text.strip_prefix("*.").unwrap_or(text)),
            Self::SearchDomain => {
                let is_label =
                    |it: &str| is_word(it.strip_prefix('_').unwrap_or(it), is_lower, b"-_");
                let name = text.strip_suffix('.').unwrap_or(text);
                text == "." || (name.len() <= 253 && name.split('.').all(is_label))
            }
            Self::PathSegment => !matches!(text, "." | "..") && !text.contains(['/', '%']),
            Self::LabelKey => match text.split_once('/') {
                Some((prefix, name)) => {
                    Self::DnsName.accepts(prefix) && Self::LabelValue.accepts(name)
                }
                None => Self::LabelValue.accepts(text),
            },
            Self::AnnotationKey => Self::LabelKey.accepts(&text.to_lowercase()),
            Self::LabelValue => is_word(text, u8::is_ascii_alphanumeric, b"-_."),
            Self::PortName => {
                let has_letter = text.bytes().any(|byte| byte.is_ascii_lowercase());
                Self::DnsLabel.has_form(text) && has_letter && !text.contains("--")
            }
            Self::DataKey => {
                is_made_of(text, b"-_.") && !matches!(text, "" | ".") && !text.starts_with("..")
            }
            Self::VariableName => {
                Self::DataKey.has_form(text) && !text.starts_with(|it: char| it.is_ascii_digit())
            }
            Self::RelaxedVariableName => {
                text.bytes().all(|it| matches!(it, b' '..=b'<' | b'>'..=b'~'))
            }
            Self::HeaderName => is_made_of(text, b"-"),
            Self::Sysctl => text.split(['.', '/']).all(|part| is_word(part, is_lower, b"-_")),
            Self::DomainPath => text.split_once('/').is_some_and(|(domain, path)| {
                let is_path = !path.is_empty() && is_made_of(path, b"/-._~%!$&'()*+,;=:");
                Self::DnsName.accepts(domain) && is_path
            }),
            Self::RelativePath => !text.starts_with('/') && Self::PathWithoutParent.accepts(text),
            Self::FilePath => Self::RelativePath.accepts(text) && !text.starts_with(".."),
            Self::PathWithoutParent => text.split('/').all(|part| part != ".."),
            Self::AbsolutePath => text.starts_with('/'),
            Self::Ip => address::ip(text).is_some(),
            Self::Ipv4 => address::ip(text).is_some_and(|it| it.is_ipv4()),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::Cidr => address::Cidr::parse(text).is_some(),
            Self::Schedule => schedule::is_valid(text),
            Self::TimeZone => {
                let zones = jiff::tz::db();
                let is_known = zones.get(text).is_ok_and(|zone| zone.iana_name() == Some(text));
                is_known || zones.is_definitively_empty()
            }
            Self::Percentage => text
                .strip_suffix('%')
                .is_some_and(|it| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit())),
            Self::Base64 => base64(text).is_some(),
            Self::Json => helmloupe_formats::json::read(&Text::plain(text)).error.is_none(),
            Self::HttpsUrl => matches(r"^(?i:https)://[^/?#@\s]+(/[^?#]*)?\??#?$", text),
            Self::Uri => matches(r"^([A-Za-z][-+.A-Za-z0-9]*:|/|\*$)", text),
            Self::Email => matches(r".@.", text),
            Self::Uuid => matches(r"^(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$", text),
            Self::Date => text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok(),
            Self::DateTime => {
                matches(r"^(?i)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(.\d+)?(z|[-+]\d\d:\d\d)$", text)
            }
            Self::Duration => text == "0" || matches(r"\d\s*(?i:[nuµmshdw])", text),
        }
    }

    /// What it is, and what it is made of.
    pub fn description(self) -> (&'static str, &'static str) {
        const LABEL: &str = "use lower-case letters, digits and `-`, with no `-` at either end";
        const NAME: &str = "use lower-case letters, digits, `-` and `.`, and start and end each \
                            part with a letter or digit";
        const KEY: &str = "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or \
                           digit at both ends, after an optional prefix such as `example.com/`";
        match self {
            Self::DnsLabel => ("a DNS label", LABEL),
            Self::ServiceName => ("a DNS label that starts with a letter", LABEL),
            Self::DnsName | Self::SearchDomain => ("a DNS name", NAME),
            Self::Host => ("a host name", "give it in lower case, with no scheme, port or path"),
            Self::PathSegment => ("a name", "leave out `/` and `%`"),
            Self::LabelKey => ("a qualified name", KEY),
            Self::AnnotationKey => ("an annotation's name", KEY),
            Self::LabelValue => (
                "a label's value",
                "use letters, digits, `-`, `_` and `.`, with a letter or digit at both ends",
            ),
            Self::PortName => (
                "a port's name",
                "use lower-case letters, digits and single `-` between them, with at least one letter",
            ),
            Self::DataKey => ("a data key", "use letters, digits, `-`, `_` and `.`"),
            Self::VariableName => (
                "a variable's name before Kubernetes 1.32",
                "use letters, digits, `-`, `_` and `.`, and do not start with a digit",
            ),
            Self::RelaxedVariableName => {
                ("a variable's name", "use printable ASCII other than `=`")
            }
            Self::HeaderName => ("an HTTP header's name", "use letters, digits and `-`"),
            Self::Sysctl => ("a sysctl's name", "write it like `net.core.somaxconn`"),
            Self::DomainPath => ("a name with a domain", "write it like `example.com/name`"),
            Self::RelativePath | Self::FilePath => {
                ("a path inside the volume", "leave out `..` and the `/` at its start")
            }
            Self::PathWithoutParent => ("a path without `..`", "spell the path out"),
            Self::AbsolutePath => ("an absolute path", "start it with `/`"),
            Self::Ip => ("an IP address", "write it like `192.0.2.1` or `2001:db8::1`"),
            Self::Ipv4 => ("an IPv4 address", "write it like `192.0.2.1`"),
            Self::Ipv6 => ("an IPv6 address", "write it like `2001:db8::1`"),
            Self::Cidr => ("a CIDR range", "write it like `192.0.2.0/24`; one address is `/32`"),
            Self::Schedule => (
                "a cron schedule",
                "give minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-6)",
            ),
            Self::TimeZone => {
                ("a time zone", "use a name of the tz database, like `Europe/Berlin`")
            }
            Self::Percentage => ("a number or a percentage", "write it like `1` or `25%`"),
            Self::Base64 => ("base64", "pass it through `b64enc`"),
            Self::Json => ("JSON", "build it with `toJson`"),
            Self::HttpsUrl => ("an https URL", "give a host, and no user, query or fragment"),
            Self::Uri => ("a URI", "start it with a scheme such as `https://`"),
            Self::Email => ("an email address", "write it like `name@example.com`"),
            Self::Uuid => ("a UUID", "use 32 hexadecimal digits, in groups of 8, 4, 4, 4 and 12"),
            Self::Date => ("a date", "write it like `2026-01-31`"),
            Self::DateTime => ("a date and time", "write it like `2026-01-31T12:00:00Z`"),
            Self::Duration => ("a duration", "write it like `90s` or `1h30m`"),
        }
    }
}

/// As Go reads it: line breaks and stray bits at the end do not matter.
pub fn base64(text: &str) -> Option<Vec<u8>> {
    let is_padded_inside = text.trim_end_matches(['=', '\r', '\n']).contains('=');
    data_encoding::BASE64_MIME_PERMISSIVE.decode(text.as_bytes()).ok().filter(|_| !is_padded_inside)
}
