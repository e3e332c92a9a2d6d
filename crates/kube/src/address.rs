//! IP addresses and ranges, as Kubernetes reads them.

use std::net::{IpAddr, Ipv4Addr};

/// Unlike Rust, Kubernetes takes leading zeros.
pub fn ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok();
    }
    let octet = |part: &str| part.parse::<u8>().ok().filter(|_| !part.starts_with('+'));
    let octets: Vec<u8> = text.split('.').map(octet).collect::<Option<_>>()?;
    Some(Ipv4Addr::from(<[u8; 4]>::try_from(octets).ok()?).into())
}

#[derive(Clone, Copy)]
pub struct Cidr {
    /// From the left, so that both families are masked alike.
    bits: u128,
    prefix: u32,
    is_v4: bool,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/')?;
        let (bits, width) = match ip(address)? {
            IpAddr::V4(address) => (u128::from(address.to_bits()) << 96, 32),
            IpAddr::V6(address) => (address.to_bits(), 128),
        };
        let prefix = prefix.parse().ok().filter(|it| *it <= width && !prefix.starts_with('+'))?;
        Some(Self { bits, prefix, is_v4: width == 32 })
    }

    pub fn is_strictly_inside(self, outer: Self) -> bool {
        let shared = (self.bits ^ outer.bits).leading_zeros();
        self.is_v4 == outer.is_v4 && self.prefix > outer.prefix && shared >= outer.prefix
    }
}
