//! Which proxy a URL goes through. ureq would use one for both schemes, and reads `NO_PROXY` more
//! narrowly than Helm does.

use std::net::IpAddr;

use url::Url;

use crate::address;
use crate::options::Proxies;

pub fn choose<'a>(proxies: &'a Proxies, url: &Url) -> Option<&'a str> {
    let proxy = if url.scheme() == "https" { &proxies.https } else { &proxies.http };
    let is_direct = address::is_loopback(url)
        || proxies.except.split(',').any(|entry| covers(&entry.trim().to_lowercase(), url));
    proxy.as_deref().filter(|_| !is_direct)
}

fn covers(entry: &str, url: &Url) -> bool {
    let (host, literal) = (url.host_str().unwrap_or_default(), address::literal_address(url));
    if let Some((network, length)) = entry.split_once('/') {
        let network = network.parse().ok().zip(length.parse().ok());
        return network
            .zip(literal)
            .is_some_and(|((start, length), it)| lies_in(it, start, length));
    }
    if let Ok(address) = entry.parse::<IpAddr>() {
        return literal == Some(address);
    }
    let name = match entry.rsplit_once(':') {
        Some((name, port)) if port.parse().ok() == url.port_or_known_default() => name,
        _ => entry,
    };
    match name.strip_prefix('*').unwrap_or(name) {
        "" => name == "*",
        suffix if suffix.starts_with('.') => host.ends_with(suffix),
        name => host.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
    }
}

fn lies_in(address: IpAddr, network: IpAddr, length: u32) -> bool {
    match (address, network) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= length,
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= length,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_has_its_proxy_and_exceptions_cover_subdomains() {
        let proxies = Proxies {
            http: Some("plain".into()),
            https: Some("secure".into()),
            except: "A.test, .b.test,c.test:8443,10.0.0.0/8,2001:db8::1,".into(),
        };
        for (url, proxy) in [
            ("http://x.test", Some("plain")),
            ("https://xa.test", Some("secure")),
            ("https://a.test", None),
            ("https://x.a.test", None),
            ("https://b.test", Some("secure")),
            ("https://x.b.test", None),
            ("https://c.test", Some("secure")),
            ("https://c.test:8443", None),
            ("https://10.1.2.3", None),
            ("https://11.1.2.3", Some("secure")),
            ("https://[2001:db8::1]", None),
            ("https://localhost:1", None),
        ] {
            assert_eq!(choose(&proxies, &Url::parse(url).unwrap()), proxy, "{url}");
        }
        let none = Proxies { except: "*".into(), ..proxies };
        assert_eq!(choose(&none, &Url::parse("https://x.test").unwrap()), None);
    }
}
