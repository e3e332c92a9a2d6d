//! Numbers under each verb that suits them. The result is padded only with zeros.

use super::Spec;
use crate::dialect::go_syntax;
use crate::text::Text;

fn sign(negative: bool, spec: Spec) -> &'static str {
    match (negative, spec.plus && spec.verb != 'v', spec.space) {
        (true, ..) => "-",
        (_, true, _) => "+",
        (.., true) => " ",
        _ => "",
    }
}

fn zeros(wanted: usize, present: usize) -> String {
    "0".repeat(wanted.saturating_sub(present))
}

pub fn integer(number: i128, is_unsigned: bool, spec: Spec) -> Option<String> {
    let magnitude = number.unsigned_abs();
    let character = || u32::try_from(number).ok().and_then(char::from_u32);
    let character_or_mark = || character().unwrap_or(char::REPLACEMENT_CHARACTER);
    let (prefix, digits) = match spec.verb {
        'v' if spec.sharp && is_unsigned => ("0x", format!("{magnitude:x}")),
        'd' | 'v' => ("", magnitude.to_string()),
        'b' => ("0b", format!("{magnitude:b}")),
        'o' => (if number == 0 { "" } else { "0" }, format!("{magnitude:o}")),
        'O' => ("0o", format!("{magnitude:o}")),
        'x' => ("0x", format!("{magnitude:x}")),
        'X' => ("0X", format!("{magnitude:X}")),
        'c' => return Some(character_or_mark().into()),
        'q' => {
            let text = Text::from(character_or_mark().to_string());
            return Some(go_syntax::quoted_with(&text, '\'', spec.plus).to_str().into_owned());
        }
        'U' => {
            let shown = character().filter(|c| spec.sharp && go_syntax::is_printable(*c));
            let shown = shown.map(|character| format!(" '{character}'")).unwrap_or_default();
            return Some(format!("U+{:04X}{shown}", number as u64));
        }
        _ => return None,
    };
    if spec.precision == Some(0) && number == 0 {
        return Some(String::new());
    }
    let sign = sign(number < 0, spec);
    let padded_width =
        if spec.zero && !spec.minus { spec.width.saturating_sub(sign.len()) } else { 0 };
    let zeros = zeros(spec.precision.unwrap_or(padded_width), digits.len());
    let has_prefix = spec.verb == 'O' || (spec.sharp && (prefix != "0" || zeros.is_empty()));
    Some([sign, if has_prefix { prefix } else { "" }, &zeros, &digits].concat())
}

pub fn float(number: f64, spec: Spec) -> Option<String> {
    let (magnitude, precision) = (number.abs(), spec.precision);
    // Past this every digit of a float64 is a zero, and Rust refuses a precision above 65535.
    let decimals = precision.unwrap_or(6).min(2000);
    let mut digits = match spec.verb {
        'v' | 'b' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'x' | 'X' if !number.is_finite() => {
            let sign = if number.is_nan() { sign(false, spec) } else { "" };
            return Some(format!("{sign}{}", go_syntax::float(number)));
        }
        'f' | 'F' => format!("{magnitude:.decimals$}"),
        'e' | 'E' => scientific(magnitude, decimals).0,
        'v' | 'g' | 'G' if precision.is_some() => general(magnitude, decimals.max(1)),
        'v' | 'g' | 'G' => go_syntax::float(magnitude),
        'b' => binary(magnitude),
        'x' | 'X' => hexadecimal(magnitude),
        _ => return None,
    };
    if matches!(spec.verb, 'E' | 'G' | 'X') {
        digits.make_ascii_uppercase();
    }
    let sign = sign(number.is_sign_negative(), spec);
    let width = if spec.zero && !spec.minus { spec.width } else { 0 };
    Some([sign, &zeros(width, sign.len() + digits.len()), &digits].concat())
}

/// `%e`, and the exponent after rounding.
fn scientific(number: f64, decimals: usize) -> (String, i32) {
    let rust = format!("{number:.decimals$e}");
    let (mantissa, exponent) = rust.split_once('e').unwrap_or((&rust, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    (format!("{mantissa}e{exponent:+03}"), exponent)
}

/// `%g` with a precision.
fn general(number: f64, significant: usize) -> String {
    let without_zeros = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let (spelling, exponent) = scientific(number, significant - 1);
    match (significant - 1).checked_add_signed(-exponent as isize) {
        Some(decimals) if exponent >= -4 => without_zeros(&format!("{number:.decimals$}")),
        _ => {
            let (mantissa, exponent) = spelling.split_once('e').unwrap_or_default();
            format!("{}e{exponent}", without_zeros(mantissa))
        }
    }
}

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// The bits after the binary point, and the power of two.
fn decompose(number: f64) -> (u64, i64) {
    let bits = number.to_bits();
    (bits & ((1 << FRACTION_BITS) - 1), (bits >> FRACTION_BITS).max(1) as i64 - 1023)
}

fn binary(number: f64) -> String {
    let (fraction, exponent) = decompose(number);
    let mantissa = fraction | u64::from(number.is_normal()) << FRACTION_BITS;
    format!("{mantissa}p{:+}", exponent - i64::from(FRACTION_BITS))
}

fn hexadecimal(number: f64) -> String {
    let (fraction, exponent) = if number == 0.0 { (0, 0) } else { decompose(number) };
    let mantissa = format!("{}.{fraction:013x}", u8::from(number.is_normal()));
    format!("0x{}p{exponent:+03}", mantissa.trim_end_matches('0').trim_end_matches('.'))
}
