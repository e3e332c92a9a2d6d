//! Numbers, with and without units, as several programs spell them.

/// In decimal, or in hexadecimal after `0x`.
pub fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// The digits and dots that a text begins with, and the rest.
pub fn number_and_unit(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

/// Whether it is a whole number, alone or with one of `units`, which commas separate, in any case.
pub fn is_counted_in(text: &str, units: &str) -> bool {
    let (number, unit) = number_and_unit(text);
    number.parse::<u64>().is_ok()
        && (unit.is_empty() || units.split(',').any(|it| it.eq_ignore_ascii_case(unit)))
}

/// Prometheus' own durations, in milliseconds: whole numbers, with units from the largest down.
pub fn prometheus_duration(text: &str) -> Option<u64> {
    const DAY: u64 = 86_400_000;
    const UNITS: [(&str, u64); 7] = [
        ("y", 365 * DAY),
        ("w", 7 * DAY),
        ("d", DAY),
        ("h", DAY / 24),
        ("m", 60_000),
        ("s", 1000),
        ("ms", 1),
    ];
    if matches!(text, "" | "0") {
        return (text == "0").then_some(0);
    }
    let (mut units, mut rest, mut total) = (UNITS.iter(), text, 0u64);
    while !rest.is_empty() {
        let (number, after) = number_and_unit(rest);
        let (unit, after) = after.split_at(after.find(char::is_numeric).unwrap_or(after.len()));
        let (_, size) = units.find(|(name, _)| *name == unit)?;
        total = total.checked_add(number.parse::<u64>().ok()?.checked_mul(*size)?)?;
        rest = after;
    }
    (total <= i64::MAX as u64 / 1_000_000).then_some(total)
}

/// Go's `net.SplitHostPort`.
pub fn host_and_port(text: &str) -> Option<(&str, &str)> {
    let (host, port) = text.rsplit_once(':')?;
    let bracketed = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    (bracketed.is_some() || !host.contains([':', '[', ']']))
        .then_some((bracketed.unwrap_or(host), port))
}

/// An address, alone or with the length of its prefix.
pub fn is_network(text: &str) -> bool {
    let (address, bits) = text.split_once('/').unwrap_or((text, "0"));
    let address = address.parse::<std::net::IpAddr>();
    let most = if matches!(address, Ok(it) if it.is_ipv4()) { 32 } else { 128 };
    address.is_ok() && bits.parse::<u8>().is_ok_and(|bits| bits <= most)
}
