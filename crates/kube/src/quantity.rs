//! Numbers with a unit: `500m`, `1Gi`.

use helmloupe_text::data::Node;

const DECIMAL_UNITS: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

pub fn of(node: &Node) -> Option<f64> {
    node.kind()?.number().or_else(|| parse(node.as_str()?))
}

pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let unit = unsigned.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let number: f64 = match &unsigned[..unsigned.len() - unit.len()] {
        _ if text.is_empty() => return None,
        "" | "." => 0.0,
        digits => digits.parse().ok()?,
    };
    let power_in =
        |units: &[&str], first: i32| (first..).zip(units).find(|it| *it.1 == unit).map(|it| it.0);
    let factor = match (power_in(&DECIMAL_UNITS, -3), power_in(&BINARY_UNITS, 1)) {
        (Some(power), _) => 1000_f64.powi(power),
        (_, Some(power)) => 1024_f64.powi(power),
        _ => 10_f64.powi(unit.strip_prefix(['e', 'E'])?.parse().ok()?),
    };
    Some(if text.starts_with('-') { -number * factor } else { number * factor })
}

/// Whether `one` is more than `other`, and not just by rounding.
pub fn exceeds(one: f64, other: f64) -> bool {
    one - other > other.abs() * 1e-12
}
