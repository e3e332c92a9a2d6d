//! URLs: reading them, showing them, and the addresses that are never dialled.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::error::{Error, ErrorKind};

/// An `http` or `https` URL.
pub fn parse(text: &str) -> Result<Url, Error> {
    let shown = without_credentials(text);
    let url = Url::parse(text).map_err(|cause| {
        Error::new(ErrorKind::Invalid, format!("{shown} is not a URL: {cause}"))
    })?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        scheme => {
            let message = format!("{shown} is not fetched: `{scheme}:` is not supported here");
            Err(Error::new(ErrorKind::Forbidden, message))
        }
    }
}

/// A URL as it may be shown: without its user, password and query, any of which may be a token.
/// It need not be well-formed.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        // `git@host:path` has no secret; `user:password@host/path` has.
        let after_password = url.split_once('@').filter(|(login, _)| login.contains(':'));
        return printable(after_password.map_or(url, |(_, rest)| rest));
    };
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    let is_host = |text: &str| Url::parse(&format!("http://{text}")).is_ok();
    // A password with a bare `/`, `?` or `#` in it cuts the authority short.
    let searched = if is_host(authority) { authority } else { rest };
    let rest = &rest[searched.rfind('@').map_or(0, |at| at + 1)..];
    printable(&format!("{scheme}://{}", rest.split(['?', '#']).next().unwrap_or_default()))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

pub fn shown(url: &Url) -> String {
    without_credentials(url.as_str())
}

/// The user and the password that are written into a URL.
pub fn written_login(url: &Url) -> Option<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    (!url.username().is_empty() || url.password().is_some())
        .then(|| (decoded(url.username()), decoded(url.password().unwrap_or_default())))
}

pub fn without_login(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only for a URL that has no host, and so no login.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_fragment(None);
    url
}

pub fn literal_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

pub fn is_loopback(url: &Url) -> bool {
    url.host_str() == Some("localhost") || literal_address(url).is_some_and(|it| it.is_loopback())
}

/// Link-local addresses, where clouds hand out a machine's credentials, and the three such
/// services that lie elsewhere: Alibaba's, Azure's and that of EC2 over IPv6.
fn is_forbidden(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            v4.is_link_local() || matches!(v4.octets(), [100, 100, 100, 200] | [168, 63, 129, 16])
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 reaches the IPv4 address in the last 32 bits.
            [0x64, 0xff9b, ..] => is_forbidden(Ipv4Addr::from_bits(v6.to_bits() as u32).into()),
            [0xfd00, 0xec2, ..] => true,
            _ => v6.is_unicast_link_local(),
        },
    }
}

#[derive(Debug, thiserror::Error)]
#[error("every address of the host is forbidden")]
pub struct Refusal;

/// Those of a host's addresses that may be dialled. A machine's own name often has a link-local
/// one among the others.
pub fn allowed(found: &[SocketAddr]) -> Result<Vec<SocketAddr>, Refusal> {
    let kept: Vec<_> = found.iter().copied().filter(|it| !is_forbidden(it.ip())).collect();
    if kept.is_empty() && !found.is_empty() { Err(Refusal) } else { Ok(kept) }
}

/// For a connection that a proxy or git makes. Empty if this machine does not know the name, as
/// is usual behind a proxy.
pub fn resolve_allowed(url: &Url) -> Result<Vec<SocketAddr>, Refusal> {
    allowed(&url.socket_addrs(|| Some(0)).unwrap_or_default())
}

pub fn forbidden(shown: &str) -> Error {
    let message = format!("{shown} is not fetched: it leads to a link-local or metadata address");
    Error::new(ErrorKind::Forbidden, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_local_addresses_are_forbidden_however_they_are_written() {
        let is_refused = |host| {
            is_forbidden(literal_address(&parse(&format!("http://{host}/")).unwrap()).unwrap())
        };
        for host in [
            "169.254.0.1",
            "0xa9fe0001",
            "2851995649",
            "[fe80::1]",
            "[::ffff:169.254.0.1]",
            "[64:ff9b::a9fe:1]",
            "[fd00:ec2::1]",
        ] {
            assert!(is_refused(host), "{host}");
        }
        for host in ["127.0.0.1", "10.0.0.1", "192.0.2.1", "[::1]", "[64:ff9b::c000:201]"] {
            assert!(!is_refused(host), "{host}");
        }
    }

    #[test]
    fn a_host_keeps_its_other_addresses() {
        let found = ["[fe80::1]:80".parse().unwrap(), "192.0.2.1:80".parse().unwrap()];
        assert_eq!(allowed(&found).unwrap(), found[1..]);
        assert!(allowed(&found[..1]).is_err());
    }

    #[test]
    fn credentials_are_not_shown() {
        for (url, shown) in [
            ("https://me:secret@h.test/a?token=secret#b", "https://h.test/a"),
            ("https://secret@h.test", "https://h.test"),
            ("https://me:se/c?ret@h.test/a", "https://h.test/a"),
            ("oci://h.test:5000/a@sha256:00", "oci://h.test:5000/a@sha256:00"),
            ("me:secret@h.test/a", "h.test/a"),
            ("git@h.test:a/b", "git@h.test:a/b"),
        ] {
            assert_eq!(without_credentials(url), shown);
        }
    }
}
