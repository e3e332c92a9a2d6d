//! SQL scripts: strings, quoted names, comments and parentheses.

use super::scanner::{self, Outcome, Scanner, is_in_name, octal};
use helmloupe_formats::backslash::hexadecimal;
use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, Respelling, Shape, Spelling};
use helmloupe_text::data::{Node, Style};

/// The standard's strings, and what PostgreSQL and psql add.
pub static SQL: Dialect = Dialect {
    name: "sql",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in single quotes, with each `'` in it doubled: `| replace \"'\" \"''\" | squote`",
        special: &["a'b", "a\"b"],
        in_template: &[
            Spelling::Escape(r#"replace "'" "''""#),
            Spelling::Quote(r#"replace "'" "''" | squote"#),
            Spelling::Escape(r#"replace "\"" "\"\"""#),
        ],
        in_values: &[Respelling::Escaped(&[("'", "''")])],
    },
    read: |text| scanner::read(text, |code| scan(code, Flavor::Standard)),
};

/// In MySQL and MariaDB a backslash escapes in every string.
pub static MYSQL_SQL: Dialect = Dialect {
    escaping: Escaping {
        special: &["a'b", "a\\b", "a\"b"],
        ..crate::postgresql::POSTGRESQL.escaping
    },
    read: |text| scanner::read(text, |code| scan(code, Flavor::MySql)),
    ..SQL
};

#[derive(Clone, Copy, PartialEq)]
enum Flavor {
    Standard,
    /// The body of a `DO`, which is code in dollar quotes.
    Block,
    MySql,
}

fn scan(code: &mut Scanner, flavor: Flavor) -> Outcome {
    let is_mysql = flavor == Flavor::MySql;
    while let Some(byte) = code.rest.first() {
        let rest = code.rest;
        let starts_line = || rest.start == 0 || rest.source.as_bytes()[rest.start - 1] == b'\n';
        match rest.bytes() {
            [b'-', b'-', next, ..] if is_mysql && !next.is_ascii_whitespace() && !starts_line() => {
                code.advance(1);
            }
            [b'-', b'-', ..] => code.comment(rest.first_line()),
            [b'#', ..] if is_mysql || starts_line() => code.comment(rest.first_line()),
            [b'/', b'*', ..] => code.block_comment()?,
            [b'e' | b'E', b'\'', ..] if !is_mysql => code.string(quoted(rest, 1, Some(flavor))?),
            [b'\'' | b'"' | b'`', ..] => {
                code.string(quoted(rest, 0, (is_mysql && byte != b'`').then_some(flavor))?);
            }
            [b'$', ..] if !is_mysql && let Some(tag) = dollar_tag(rest) => {
                dollar_quoted(code, tag, flavor)?
            }
            [b'(' | b')', ..] => code.sign()?,
            [b';', ..] => {
                let has_rows = ends_with(code.code(), "from stdin");
                code.advance(1);
                code.end_statement();
                if has_rows {
                    code.advance(code.rest.split_once("\n\\.").map_or(code.rest, |it| it.0).len());
                }
            }
            _ if is_in_name(byte) => {
                code.advance(rest.take_while(|it| is_in_name(it) || it == b'$').len())
            }
            _ => code.advance(1),
        }
    }
    Ok(())
}

fn ends_with(code: Stretch, words: &str) -> bool {
    code.skip(code.len().saturating_sub(words.len())).bytes().eq_ignore_ascii_case(words.as_bytes())
}

/// `$$` or `$name$`.
fn dollar_tag(from: Stretch) -> Option<Stretch> {
    let after = from.skip(1).skip_while(is_in_name).strip_prefix("$")?;
    (!from.get(1)?.is_ascii_digit()).then(|| from.before(after))
}

fn dollar_quoted<'a>(code: &mut Scanner<'a>, tag: Stretch<'a>, flavor: Flavor) -> Outcome {
    let from = code.rest;
    let unterminated = || tag.error("unterminated dollar-quoted string");
    let (body, after) =
        from.after(tag).split_once(&tag.text().to_str()).ok_or_else(unterminated)?;
    if flavor == Flavor::Standard && ends_with(code.code(), "do") {
        code.rest = body;
        scan(code, Flavor::Block)?;
        code.rest = after;
    } else {
        code.string(Node::string(body.text(), Style::Literal, from.before(after).range()));
    }
    Ok(())
}

/// The quote is `prefix` bytes in. `escapes` says whose backslashes count, if any do.
fn quoted(from: Stretch, prefix: usize, escapes: Option<Flavor>) -> Outcome<Node> {
    let quote = from.get(prefix);
    let (mut rest, mut value) = (from.skip(prefix + 1), Decoded::default());
    loop {
        let unterminated = || from.take(prefix + 1).error("unterminated quoted string");
        let byte = rest.first().ok_or_else(unterminated)?;
        let hex = |digits| hexadecimal(rest.skip(2).bytes(), digits);
        let (meant, width) = match (byte, rest.get(1), escapes) {
            (_, next, _) if Some(byte) == quote && next == quote => (byte, 2),
            _ if Some(byte) == quote => {
                return Ok(value.node(style_of(quote), from.before(rest.skip(1))));
            }
            (b'\\', Some(letter), Some(Flavor::MySql)) => match letter {
                b'%' | b'_' => (byte, 1),
                b'0' => (0, 2),
                b'Z' => (0x1a, 2),
                _ => (control_character(letter, b"btnr").unwrap_or(letter), 2),
            },
            (b'\\', Some(b'0'..=b'7'), Some(_)) => {
                let (code, digits) = octal(rest.skip(1));
                (code as u8, 1 + digits)
            }
            (b'\\', Some(b'x'), Some(_))
                if let Some((code, digits)) =
                    [2, 1].into_iter().find_map(|it| Some((hex(it)?, it))) =>
            {
                (code as u8, 2 + digits)
            }
            (b'\\', Some(letter @ (b'u' | b'U')), Some(_)) => {
                let digits = if letter == b'u' { 4 } else { 8 };
                let code =
                    hex(digits).ok_or_else(|| rest.take(2).error("invalid Unicode escape"))?;
                // Half of a surrogate pair is no character.
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                value.put(character.to_string(), rest.start + 1);
                rest = rest.skip(2 + digits);
                continue;
            }
            (b'\\', Some(letter), Some(_)) => {
                (control_character(letter, b"btnfr").unwrap_or(letter), 2)
            }
            _ => (byte, 1),
        };
        value.put([meant], rest.start + width - 1);
        rest = rest.skip(width);
    }
}
