//! Values as Go spells them, for the messages and the output of parsers written in Go.

use std::fmt::LowerExp;

use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::{Text, TextBuilder};

/// As `%v`: the fewest digits that read back as `float`, with an exponent below 1e-04 and from
/// 1e+06 up.
pub fn float<F: LowerExp + ToString + Into<f64> + Copy>(float: F) -> String {
    let scientific = format!("{float:e}");
    let parts = scientific.split_once('e').and_then(|(m, e)| Some((m, e.parse::<i32>().ok()?)));
    match parts {
        Some((_, exponent)) if (-4..6).contains(&exponent) => float.to_string(),
        Some((mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
        None if float.into().is_nan() => "NaN".to_owned(),
        None => if float.into() > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
    }
}

/// Letters, marks, numbers, punctuation, symbols and the ASCII space.
pub fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // Rust's escaping draws the same line, for any character but the first of a string.
    format!(" {character}").escape_debug().count() == 2
}

/// As `%q`.
pub fn quoted(text: &Text) -> Text {
    quoted_with(text, '"', false)
}

/// Between two of `quote`, and with `only_ascii` as `%+q`.
pub fn quoted_with(text: &Text, quote: char, only_ascii: bool) -> Text {
    let mut out = TextBuilder::new();
    out.push(quote.encode_utf8(&mut [0; 4]));
    out.push_rewritten(text, |character| {
        Some(match character {
            Ok(c) if c == quote || c == '\\' => format!("\\{c}"),
            Ok(c) if is_printable(c) && (c.is_ascii() || !only_ascii) => return None,
            Ok(c @ '\x07'..='\r') => format!("\\{}", char::from(b"abtnvfr"[c as usize - 7])),
            Ok(c @ ..='\x7F') => format!("\\x{:02x}", u32::from(c)),
            Ok(c @ ..='\u{FFFF}') => format!("\\u{:04x}", u32::from(c)),
            Ok(c) => format!("\\U{:08x}", u32::from(c)),
            Err(byte) => format!("\\x{byte:02x}"),
        })
    });
    out.push(quote.encode_utf8(&mut [0; 4]));
    out.finish()
}

/// As `%#v` of what go-yaml decodes the node to.
pub fn value(node: &Node) -> Text {
    let mut out = TextBuilder::new();
    write_value(node, "<nil>", &mut out);
    out.finish()
}

fn write_value(node: &Node, nil: &str, out: &mut TextBuilder) {
    const NIL_INSIDE: &str = "interface {}(nil)";
    match node.content() {
        Content::Scalar(scalar) => match scalar.kind {
            Type::Null => out.push(nil),
            Type::String => out.push_text(&quoted(&scalar.text)),
            Type::Bool(bool) => out.push_for(bool.to_string(), &scalar.text, 0),
            Type::Int(int) => out.push_for(int.to_string(), &scalar.text, 0),
            Type::Uint(int) => out.push_for(format!("{int:#x}"), &scalar.text, 0),
            Type::Float(number) => out.push_for(float(number), &scalar.text, 0),
        },
        Content::List(items) => {
            out.push("[]interface {}{");
            for (index, item) in items.iter().enumerate() {
                out.push(if index > 0 { ", " } else { "" });
                write_value(item, NIL_INSIDE, out);
            }
            out.push("}");
        }
        Content::Map(_) => {
            let entries = node.sorted_entries();
            out.push("map[interface {}]interface {}{");
            for (index, entry) in entries.iter().enumerate() {
                out.push(if index > 0 { ", " } else { "" });
                write_value(&entry.key, NIL_INSIDE, out);
                out.push(":");
                write_value(&entry.value, NIL_INSIDE, out);
            }
            out.push("}");
        }
    }
}
