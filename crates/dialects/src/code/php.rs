//! PHP: strings, comments and brackets, inside `<?php` and `?>`.

use super::scanner::{self, Outcome, Scanner, is_in_name, octal};
use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, Respelling, Shape, Spelling};
use helmloupe_text::data::{Node, Style};

pub static PHP: Dialect = Dialect {
    name: "php",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in single quotes, with a backslash before each `'` and `\\`; double quotes expand `$`",
        special: &["a'b", "a$b", "a\"b", "a\\\\b"],
        in_template: &[
            Spelling::Quote(r#"replace "\\" "\\\\" | replace "'" "\\'" | squote"#),
            IN_SINGLE_QUOTES,
            Spelling::Escape(r#"replace "\\" "\\\\" | replace "\"" "\\\"" | replace "$" "\\$""#),
        ],
        in_values: &[
            Respelling::Escaped(&[("\\", "\\\\"), ("'", "\\'")]),
            Respelling::Escaped(&[("\\", "\\\\"), ("\"", "\\\""), ("$", "\\$")]),
        ],
    },
    read: |text| scanner::read(text, scan),
};

pub const IN_SINGLE_QUOTES: Spelling =
    Spelling::Escape(r#"replace "\\" "\\\\" | replace "'" "\\'""#);

const AFTER_A_STRING: [&str; 5] = ["as", "and", "or", "xor", "instanceof"];

fn scan(code: &mut Scanner) -> Outcome {
    skip_page(code);
    while let Some(byte) = code.rest.first() {
        let rest = code.rest;
        match rest.bytes() {
            [b'?', b'>', ..] => skip_page(code),
            [b'#', b'[', ..] => code.advance(1),
            [b'#', ..] | [b'/', b'/', ..] => {
                let line = rest.first_line();
                code.comment(line.split_once("?>").map_or(line, |(before, _)| before));
            }
            [b'/', b'*', ..] => code.block_comment()?,
            [b'<', b'<', b'<', ..] => here_document(code)?,
            [b'\'' | b'"' | b'`', ..] => {
                let mut after = rest.skip(1);
                while after.first().ok_or_else(|| rest.take(1).error("unterminated string"))?
                    != byte
                {
                    after = after.skip(if after.starts_with("\\") { 2 } else { 1 });
                }
                let value = decoded(rest.before(after).skip(1), byte, code);
                code.string(value.node(style_of(Some(byte)), rest.before(after.skip(1))));
                code.expect_operator(|it| {
                    AFTER_A_STRING.contains(&&*it.text().to_str().to_lowercase())
                })?;
            }
            _ => code.sign()?,
        }
        if byte == b';' {
            code.end_statement();
        }
    }
    Ok(())
}

/// What is outside the tags is printed as it is.
fn skip_page(code: &mut Scanner) {
    let from = code.rest;
    let openings = ["<?php", "<?PHP", "<?="];
    while !code.rest.is_empty() && !openings.iter().any(|it| code.rest.starts_with(it)) {
        code.advance(1);
    }
    if code.rest.start > from.start {
        code.end_statement();
    }
}

fn first_name(line: Stretch) -> Stretch {
    line.trim_start(char::is_whitespace).take_while(is_in_name)
}

fn here_document(code: &mut Scanner) -> Outcome {
    let from = code.rest;
    let header = from.first_line().skip(3).trim(char::is_whitespace);
    let marker = header.trim(|found| found == '"' || found == '\'');
    let body = from.after(from.until(b"\n")).skip(1);
    let is_closing =
        |line: &Stretch| !marker.is_empty() && first_name(*line).bytes() == marker.bytes();
    let closing =
        body.lines().find(is_closing).ok_or_else(|| header.error("unterminated heredoc"))?;
    let (margin, mut value) = (first_name(closing).start - closing.start, Decoded::default());
    for line in body.before(closing).lines() {
        let content = line.skip(margin);
        let part =
            if header.starts_with("'") { Decoded::of(content) } else { decoded(content, 0, code) };
        value.copy_from(&part, 0..part.len());
        value.put("\n", line.end);
    }
    value.truncate(value.len().saturating_sub(1));
    let range = from.start..first_name(closing).end;
    code.string(Node::string(value.text(from.source), Style::Literal, range));
    Ok(())
}

/// An escape that PHP does not know keeps its backslash. A variable keeps its spelling.
fn decoded(mut rest: Stretch, quote: u8, code: &mut Scanner) -> Decoded {
    let mut value = Decoded::default();
    while let Some(byte) = rest.first() {
        let (meant, width) = match (byte, rest.get(1).unwrap_or(b' ')) {
            (b'\\', next) if next == b'\\' || next == quote => (vec![next], 2),
            _ if quote == b'\'' => (vec![byte], 1),
            (b'\\', _) => escape(rest).unwrap_or((vec![byte], 1)),
            (b'$', next) if next == b'{' || is_in_name(next) && !next.is_ascii_digit() => {
                let name = rest.skip(2).take_while(is_in_name);
                let is_braced = next == b'{' || value.bytes().ends_with(b"{");
                let end = name.end + usize::from(is_braced && rest.after(name).starts_with("}"));
                code.reading.expansions.push(Expansion { range: rest.start..end });
                (vec![byte], 1)
            }
            _ => (vec![byte], 1),
        };
        value.put(meant, rest.start + width - 1);
        rest = rest.skip(width);
    }
    value
}

fn escape(from: Stretch) -> Option<(Vec<u8>, usize)> {
    let hex = |digits: Stretch| u32::from_str_radix(&digits.text().to_str(), 16).ok();
    let is_hex = |byte: u8| byte.is_ascii_hexdigit();
    Some(match from.get(1)? {
        b'$' => (vec![b'$'], 2),
        b'e' => (vec![0x1b], 2),
        b'x' => {
            let digits = from.skip(2).take(2).take_while(is_hex);
            (vec![hex(digits)? as u8], 2 + digits.len())
        }
        b'u' => {
            let digits = from.strip_prefix("\\u{")?.take_while(is_hex);
            (char::from_u32(hex(digits)?)?.to_string().into_bytes(), 4 + digits.len())
        }
        b'0'..=b'7' => {
            let (code, digits) = octal(from.skip(1));
            (vec![code as u8], 1 + digits)
        }
        letter => (vec![control_character(letter, b"tnvfr")?], 2),
    })
}
