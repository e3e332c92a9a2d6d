//! Python 3: strings, comments, brackets, indentation, and YAML's `true`, `false` and `null`.

use super::scanner::{self, Outcome, Scanner, is_in_name, octal};
use helmloupe_formats::backslash::hexadecimal;
use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, Shape};
use helmloupe_text::data::Style;

pub static PYTHON: Dialect = Dialect {
    name: "python",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        special: &["a'b", "a\"b", "a\\b"],
        in_template: &[
            Escaping::JSON_STRINGS.in_template[0],
            Escaping::JSON_STRINGS.in_template[1],
            super::php::IN_SINGLE_QUOTES,
        ],
        ..Escaping::JSON_STRINGS
    },
    read: |text| scanner::read(text, scan),
};

const AFTER_A_STRING: [&str; 10] =
    ["if", "else", "in", "is", "not", "and", "or", "for", "as", "async"];

fn scan(code: &mut Scanner) -> Outcome {
    code.rest = code.rest.strip_prefix("\u{feff}").unwrap_or(code.rest);
    let (mut levels, mut header) = (vec![0], None);
    let mut constants = Constants::default();
    while !code.rest.is_empty() {
        let margin = code.rest.take_while(|byte| b" \t\x0c".contains(&byte));
        let content = code.rest.after(margin).first_line();
        if !matches!(content.first(), None | Some(b'#')) {
            indent(&mut levels, margin, header.take().is_some())
                .map_err(|why| content.error(why))?;
        }
        header =
            header.or(logical_line(code, &mut |name| constants.note(name, levels.len() == 1))?);
        code.end_statement();
    }
    header.map_or(Ok(()), |colon: Stretch| Err(colon.error("expected an indented block")))?;
    constants.check()
}

/// YAML's constants, which are undefined names in Python, and what it calls them.
const FOREIGN: [(&str, &str); 3] = [("true", "True"), ("false", "False"), ("null", "None")];

/// Finds a foreign constant that is surely evaluated, in a file that cannot have defined it.
#[derive(Default)]
struct Constants<'a> {
    used: [Option<Stretch<'a>>; 3],
    may_be_defined: [bool; 3],
}

impl<'a> Constants<'a> {
    fn note(&mut self, name: Stretch<'a>, is_at_top: bool) {
        let Some(at) = FOREIGN.iter().position(|it| it.0.as_bytes() == name.bytes()) else {
            return;
        };
        let source = name.source.as_bytes();
        let before = source[..name.start].trim_ascii_end().last();
        let after = source[name.end..].iter().find(|it| **it != b' ');
        if !matches!(before, Some(b'=' | b':')) || matches!(after, Some(b'=' | b'(')) {
            self.may_be_defined[at] = true;
        } else if is_at_top {
            self.used[at].get_or_insert(name);
        }
    }

    fn check(&self) -> Outcome {
        let undefined = |at: usize| Some((self.used[at].filter(|_| !self.may_be_defined[at])?, at));
        (0..FOREIGN.len()).find_map(undefined).map_or(Ok(()), |(name, at)| {
            let (foreign, own) = FOREIGN[at];
            Err(name.error(format!("name '{foreign}' is not defined; Python spells it {own}")))
        })
    }
}

fn indent(levels: &mut Vec<usize>, margin: Stretch, opens: bool) -> Result<(), &'static str> {
    let widen = |width, byte: &u8| if *byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 };
    let width = margin.bytes().iter().fold(0, widen);
    match (opens, Some(&width) > levels.last()) {
        (true, true) => levels.push(width),
        (true, false) => return Err("expected an indented block"),
        (false, true) => return Err("unexpected indent"),
        (false, false) => levels.retain(|level| *level <= width),
    }
    let why = "unindent does not match any outer indentation level";
    (levels.last() == Some(&width)).then_some(()).ok_or(why)
}

/// Returns the colon, if the line ends in one.
fn logical_line<'a>(
    code: &mut Scanner<'a>,
    on_name: &mut dyn FnMut(Stretch<'a>),
) -> Outcome<Option<Stretch<'a>>> {
    let mut colon = None;
    while let Some(byte) = code.rest.first() {
        let name = code.rest.take_while(is_in_name);
        if byte != b'#' && !byte.is_ascii_whitespace() {
            colon = (byte == b':').then(|| code.rest.take(1));
        }
        match byte {
            b'\n' if code.brackets.is_empty() => break,
            b'#' => code.comment(code.rest.first_line()),
            b'\\' if code.rest.first_line().len() == 1 => {
                code.advance(code.rest.until(b"\n").len() + 1)
            }
            b'\\' | b'$' | b'?' | b'`' => return Err(code.rest.take(1).error("invalid syntax")),
            _ if starts_string(name) => {
                string(code, name)?;
                let is_keyword = |name: Stretch| AFTER_A_STRING.contains(&&*name.text().to_str());
                code.expect_operator(|name| starts_string(name) || is_keyword(name))?;
            }
            _ if !name.is_empty() => {
                on_name(name);
                code.advance(name.len());
            }
            _ => code.sign()?,
        }
    }
    code.advance(1);
    Ok(colon)
}

/// Whether `name`, which may be empty, is the prefix of a string.
fn starts_string(name: Stretch) -> bool {
    let prefixes = ["", "r", "u", "b", "br", "rb", "f", "fr", "rf", "t", "tr", "rt"];
    matches!(name.source.as_bytes().get(name.end), Some(b'"' | b'\''))
        && prefixes.iter().any(|prefix| name.bytes().eq_ignore_ascii_case(prefix.as_bytes()))
}

fn string(code: &mut Scanner, prefix: Stretch) -> Outcome {
    let has = |letter: u8| prefix.bytes().iter().any(|it| it.to_ascii_lowercase() == letter);
    let (is_raw, is_bytes, is_format) = (has(b'r'), has(b'b'), has(b'f') || has(b't'));
    let opening = code.rest.after(prefix);
    let is_long = opening.starts_with("'''") || opening.starts_with("\"\"\"");
    let quote = opening.take(if is_long { 3 } else { 1 });
    let (mut rest, mut value) = (opening.after(quote), Decoded::default());
    let unterminated = || quote.error("unterminated string literal");
    while !rest.bytes().starts_with(quote.bytes()) {
        let (skipped, kept) = match rest.bytes() {
            [] => return Err(unterminated()),
            [b'\n', ..] if !is_long => return Err(unterminated()),
            [b'\r', b'\n', ..] => (1, 0),
            [b'\\', b'{' | b'}', ..] if is_format => (0, 1),
            [b'\\', ..] if is_raw => (0, 2),
            [b'\\', ..] => (escape(rest, is_bytes, &mut value)?, 0),
            [b'{', b'{', ..] | [b'}', b'}', ..] if is_format => (1, 1),
            [b'}', ..] if is_format => {
                return Err(rest.take(1).error("f-string: single '}' is not allowed"));
            }
            [b'{', ..] if is_format => {
                let field =
                    field(rest).ok_or_else(|| rest.take(1).error("f-string: expecting '}'"))?;
                code.reading.expansions.push(Expansion { range: field.range() });
                (0, field.len())
            }
            [0x80..=0xff, ..] if is_bytes => {
                return Err(rest.take(1).error("bytes can only contain ASCII literal characters"));
            }
            _ => (0, 1),
        };
        value.copy(rest.skip(skipped).take(kept));
        rest = rest.skip(skipped + kept);
    }
    let style = if is_long { Style::Literal } else { style_of(quote.first()) };
    code.string(value.node(style, code.rest.before(rest.skip(quote.len()))));
    Ok(())
}

/// From an f-string's `{` to its own `}`.
fn field(from: Stretch) -> Option<Stretch> {
    let (mut rest, mut depth) = (from, 0);
    loop {
        let byte = rest.first()?;
        rest = rest.skip(1);
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(from.before(rest)),
            b'}' => depth -= 1,
            b'"' | b'\'' => rest = rest.split_at_any(&[byte])?.1,
            _ => {}
        }
    }
}

/// Returns the escape's length. One that Python does not know keeps its backslash.
fn escape(from: Stretch, is_bytes: bool, value: &mut Decoded) -> Outcome<usize> {
    let hex = |count| (hexadecimal(from.skip(2).bytes(), count), 2 + count);
    let (code, width) = match from.get(1).unwrap_or(0) {
        b'\n' => return Ok(2),
        b'\r' if from.get(2) == Some(b'\n') => return Ok(3),
        mark @ (b'\\' | b'\'' | b'"') => (Some(mark.into()), 2),
        b'x' => hex(2),
        b'u' if !is_bytes => hex(4),
        b'U' if !is_bytes => hex(8),
        b'N' if !is_bytes && from.get(2) != Some(b'{') => (None, 2),
        b'0'..=b'7' => {
            let (code, digits) = octal(from.skip(1));
            (Some(code), 1 + digits)
        }
        letter => {
            control_character(letter, b"abtnvfr").map_or((Some(92), 1), |it| (Some(it.into()), 2))
        }
    };
    let malformed = || from.take(2).error("(unicode error) truncated or malformed escape");
    let code = code.filter(|code| *code <= char::MAX.into()).ok_or_else(malformed)?;
    let place = from.start + width - 1;
    match char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER) {
        _ if is_bytes => value.put([code as u8], place),
        found => value.put(found.encode_utf8(&mut [0; 4]), place),
    }
    Ok(width)
}
