//! Decoding text and attribute values again, since roxmltree does not tell which bytes spelt which.

use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Text, TextBuilder};

/// The text at the start of `from`, which roxmltree read as `known`.
pub fn content(from: Stretch, known: &str) -> Node {
    let (mut decoded, mut rest, mut style) = (Decoded::default(), from, Style::Plain);
    loop {
        let characters = rest.until(b"<");
        decode(characters, b"&\r", b'\n', &mut decoded);
        rest = rest.after(characters);
        let section = rest.strip_prefix("<![CDATA[").and_then(|inside| inside.split_once("]]>"));
        let Some((inside, after)) = section else { break };
        decode(inside, b"\r", b'\n', &mut decoded);
        (rest, style) = (after, Style::Literal);
    }
    Node::string(confirmed(&decoded, from, known), style, from.before(rest).range())
}

pub fn attribute(spelling: Stretch, known: &str) -> Text {
    let mut decoded = Decoded::default();
    decode(spelling, b"&\r\n\t", b' ', &mut decoded);
    confirmed(&decoded, spelling, known)
}

/// With an entity that the document declares itself, the whole text stands for its first byte.
fn confirmed(decoded: &Decoded, spelling: Stretch, known: &str) -> Text {
    if decoded.bytes() == known.as_bytes() {
        return decoded.text(spelling.source);
    }
    let mut text = TextBuilder::new();
    text.push_for(known, spelling.source, spelling.start);
    text.finish()
}

/// Of the `special` bytes, `&` starts a reference and the others become `blank`.
fn decode(mut rest: Stretch, special: &[u8], blank: u8, out: &mut Decoded) {
    loop {
        let plain = rest.until(special);
        out.copy(plain);
        rest = rest.after(plain);
        let length = match rest.first() {
            None => return,
            Some(b'&') => {
                let name = rest.skip(1).until(b";");
                out.put(reference(name.bytes()).map(String::from).unwrap_or_default(), rest.start);
                name.len() + 2
            }
            Some(_) => {
                out.put([blank], rest.start);
                if rest.starts_with("\r\n") { 2 } else { 1 }
            }
        };
        rest = rest.skip(length);
    }
}

fn reference(name: &[u8]) -> Option<char> {
    let (digits, radix) = match name {
        b"lt" => return Some('<'),
        b"gt" => return Some('>'),
        b"amp" => return Some('&'),
        b"quot" => return Some('"'),
        b"apos" => return Some('\''),
        [b'#', b'x', digits @ ..] => (digits, 16),
        [b'#', digits @ ..] => (digits, 10),
        _ => return None,
    };
    char::from_u32(u32::from_str_radix(std::str::from_utf8(digits).ok()?, radix).ok()?)
}
