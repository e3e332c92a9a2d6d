//! Numbers under each verb that suits them. The result is padded only with zeros.

use super::spec::Spec;
use helmloupe_formats::go_syntax;
use helmloupe_text::Text;

fn sign(negative: bool, spec: Spec) -> &'static str {
    match (negative, spec.plus && spec.has_plain_flags(), spec.space) {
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
        'v' if spec.is_go_syntax() && is_unsigned => ("0x", format!("{magnitude:x}")),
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
            let digits = format!("{:04X}", number as u64);
            let zeros = zeros(spec.precision.unwrap_or(0), digits.len());
            return Some(format!("U+{zeros}{digits}{shown}"));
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
    let octal_mark =
        if spec.verb == 'O' && spec.sharp && zeros.is_empty() && number != 0 { "0" } else { "" };
    Some([sign, if has_prefix { prefix } else { "" }, octal_mark, &zeros, &digits].concat())
}

pub fn float(number: f64, spec: Spec) -> Option<String> {
    let (magnitude, precision) = (number.abs(), spec.precision);
    // Past this every digit of a float64 is a zero, and Rust refuses a precision above 65535.
    let decimals = precision.unwrap_or(6).min(2000);
    let mut digits = match spec.verb {
        'v' | 'b' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'x' | 'X' if !number.is_finite() => {
            return Some(match sign(number < 0.0, spec) {
                sign if number.is_nan() => format!("{sign}NaN"),
                "" => "+Inf".into(),
                sign => format!("{sign}Inf"),
            });
        }
        'f' | 'F' => format!("{magnitude:.decimals$}"),
        'e' | 'E' => scientific(magnitude, decimals).0,
        'v' | 'g' | 'G' if precision.is_some() => general(magnitude, decimals.max(1)),
        'v' | 'g' | 'G' => go_syntax::float(magnitude),
        'b' => binary(magnitude),
        'x' | 'X' => hexadecimal(magnitude, precision),
        _ => return None,
    };
    if spec.sharp && spec.has_plain_flags() && spec.verb != 'b' {
        let counts_digits = matches!(spec.verb, 'v' | 'g' | 'G' | 'x');
        digits = with_point(&digits, if counts_digits { decimals } else { 0 });
    }
    if matches!(spec.verb, 'E' | 'G' | 'X') {
        digits.make_ascii_uppercase();
    }
    let sign = sign(number.is_sign_negative(), spec);
    let width = if spec.zero && !spec.minus { spec.width } else { 0 };
    Some([sign, &zeros(width, sign.len() + digits.len()), &digits].concat())
}

/// What `#` does: it keeps the point, and fills up to `significant` digits. Go counts the `x` of
/// `0x` as one.
fn with_point(spelling: &str, significant: usize) -> String {
    let mark = if spelling.starts_with("0x") { 'p' } else { 'e' };
    let (mantissa, exponent) = spelling.split_at(spelling.find(mark).unwrap_or(spelling.len()));
    let present = mantissa.trim_start_matches(['0', '.']).replace('.', "").len();
    let point = if mantissa.contains('.') { "" } else { "." };
    [mantissa, point, &zeros(significant, present + usize::from(mantissa == "0")), exponent]
        .concat()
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

fn hexadecimal(number: f64, precision: Option<usize>) -> String {
    const DIGITS: usize = FRACTION_BITS as usize / 4;
    let dropped = 4 * DIGITS.saturating_sub(precision.unwrap_or(DIGITS));
    // Rounds half to even. A carry out of the fraction goes on into the exponent.
    let (bits, unit) = (number.to_bits(), 1_u64 << dropped);
    let is_odd = dropped == FRACTION_BITS as usize || bits & unit != 0;
    let rounded = f64::from_bits(
        (bits + (unit - 1 + u64::from(is_odd)) / 2 * u64::from(dropped > 0)) & !(unit - 1),
    );
    let (fraction, exponent) = if rounded == 0.0 { (0, 0) } else { decompose(rounded) };
    let digits = format!("{fraction:0DIGITS$x}");
    let digits = digits.trim_end_matches('0');
    let digits = [digits, &zeros(precision.unwrap_or(0), digits.len())].concat();
    let point = if digits.is_empty() { "" } else { "." };
    format!("0x{}{point}{digits}p{exponent:+03}", u8::from(number != 0.0 && !number.is_subnormal()))
}
