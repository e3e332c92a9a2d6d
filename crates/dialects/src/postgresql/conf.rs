//! `postgresql.conf`: one flat map. The `=` is optional, and a value is one token.

use std::sync::LazyLock;

use regex::bytes::Regex;

use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::{Text, text};

pub static POSTGRESQL: Dialect = Dialect {
    name: "postgresql",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "wrap it in single quotes, with each `'` and `\\` in it doubled",
        special: &["a'b", "a\\b", "a b", "a#b"],
        in_template: &[
            Spelling::Quote(r#"replace "\\" "\\\\" | replace "'" "''" | squote"#),
            Spelling::Escape(r#"replace "\\" "\\\\" | replace "'" "''""#),
        ],
        in_values: &[Respelling::Quoted("'", DOUBLED), Respelling::Escaped(DOUBLED)],
    },
    read,
};

const DOUBLED: &[(&str, &str)] = &[("\\", "\\\\"), ("'", "''")];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Name,
    /// An extension's setting, such as `auto_explain.log_format`. It is no value.
    DottedName,
    Quoted,
    Bare,
    Other,
}

/// The longest match counts, and of equal ones the first.
static TOKENS: LazyLock<Vec<(Token, Regex)>> = LazyLock::new(|| {
    let name = r"[A-Za-z_\x80-\xff][\w\x80-\xff]*";
    let patterns = [
        (Token::Name, name.to_owned()),
        (Token::DottedName, format!(r"{name}\.{name}")),
        (Token::Quoted, r"'([^'\\]|\\.|'')*'".into()),
        (Token::Bare, r"[A-Za-z_\x80-\xff][-.:/\w\x80-\xff]*".into()),
        (Token::Bare, r"[-+]?(0x[0-9a-fA-F]+|\d+)[a-zA-Z]*".into()),
        (Token::Bare, r"[-+]?\d*\.\d*([Ee][-+]?\d+)?".into()),
    ];
    let compiled = |pattern| Regex::new(&format!("(?-u)^(?:{pattern})")).expect("a fixed pattern");
    patterns.into_iter().map(|(token, pattern)| (token, compiled(pattern))).collect()
});

fn read(text: &Text) -> Reading {
    let (mut reading, mut entries) = (Reading::default(), Vec::new());
    for line in Stretch::whole(text).lines() {
        match setting(line, &mut reading) {
            Ok(entry) => entries.extend(entry),
            Err(error) => reading.error = reading.error.or(Some(error)),
        }
    }
    Reading { documents: vec![Node::map(entries, 0..text.len())], ..reading }
}

fn next<'a>(rest: &mut Stretch<'a>, reading: &mut Reading) -> Option<(Token, Stretch<'a>)> {
    let from = rest.skip_while(|byte| b" \t\r".contains(&byte));
    if from.first()? == b'#' {
        reading.comments.push(from.first_line().range());
        return None;
    }
    let found =
        TOKENS.iter().rev().filter_map(|(it, by)| Some((*it, by.find(from.bytes())?.end())));
    let (token, length) = found.max_by_key(|(_, length)| *length).unwrap_or((Token::Other, 1));
    *rest = from.skip(length);
    Some((token, from.take(length)))
}

fn setting(line: Stretch, reading: &mut Reading) -> Result<Option<Entry>, ParseError> {
    let near =
        |token: Stretch| token.error(text!["syntax error near token \"", token.text(), "\""]);
    let mut rest = line;
    let name = match next(&mut rest, reading) {
        None => return Ok(None),
        Some((Token::Name | Token::DottedName, name)) => name,
        Some((_, other)) => return Err(near(other)),
    };
    let mut token = next(&mut rest, reading);
    if token.is_some_and(|(_, it)| it.bytes() == b"=") {
        token = next(&mut rest, reading);
    }
    let value = match token.ok_or_else(|| line.error("syntax error near end of line"))? {
        (Token::Quoted, spelling) => unquoted(spelling),
        (Token::Name | Token::Bare, spelling) => spelling.node(),
        (_, other) => return Err(near(other)),
    };
    if let Some((_, stray)) = next(&mut rest, reading) {
        return Err(near(stray));
    }
    // Each `include`, `include_dir` and `include_if_exists` counts.
    let includes = name.take(7).bytes().eq_ignore_ascii_case(b"include");
    Ok(Some(Entry::new(name.node(), value).merged_if(includes)))
}

fn unquoted(spelling: Stretch) -> Node {
    let (mut rest, mut value) = (spelling.skip(1).drop_last(1), Decoded::default());
    while let Some(byte) = rest.first() {
        let octal = rest.skip(1).take(3).take_while(|digit| matches!(digit, b'0'..=b'7'));
        let (meant, width) = match (byte, rest.get(1)) {
            (b'\\', _) if !octal.is_empty() => {
                let add = |sum: u8, digit: &u8| (sum << 3) | (digit - b'0');
                (octal.bytes().iter().fold(0, add), 1 + octal.len())
            }
            (b'\\', Some(letter)) => (control_character(letter, b"bfnrt").unwrap_or(letter), 2),
            (b'\'', _) => (byte, 2),
            _ => (byte, 1),
        };
        // It is a C string.
        if meant == 0 {
            break;
        }
        value.put([meant], rest.start + width - 1);
        rest = rest.skip(width);
    }
    value.node(Style::SingleQuoted, spelling)
}
