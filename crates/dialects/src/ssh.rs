//! OpenSSH's `ssh_config` and `sshd_config`: a keyword, perhaps `=`, and its arguments.

use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::statements::{is_space, read_by_line};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::data::Node;

pub static SSH_CONFIG: Dialect = Dialect {
    name: "ssh-config",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping { special: &["a b", "a'b", "a\"b", "#a"], ..Escaping::DOUBLE_QUOTES },
    read: |text| read_by_line(text, split),
};

fn split(line: Stretch, words: &mut Vec<Node>, reading: &mut Reading) -> Result<(), ParseError> {
    let mut rest = line.trim(|found| " \t\r\x0c".contains(found));
    if rest.first().is_some_and(|first| first != b'#') {
        let keyword = rest.until(b" \t=");
        words.push(keyword.node());
        rest = rest.after(keyword).skip_while(is_space);
        rest = rest.strip_prefix("=").unwrap_or(rest).skip_while(is_space);
        if rest.is_empty() {
            return Err(keyword.error("no argument after keyword"));
        }
    }
    while let Some(first) = rest.first() {
        if first == b'#' {
            reading.comments.push(rest.range());
            break;
        }
        words.push(word(&mut rest)?);
        rest = rest.skip_while(is_space);
    }
    Ok(())
}

fn word(rest: &mut Stretch) -> Result<Node, ParseError> {
    let (from, mut word, mut quote) = (*rest, Decoded::default(), None);
    while let Some(byte) = rest.first().filter(|byte| quote.is_some() || !b" \t".contains(byte)) {
        match (byte, rest.get(1), quote) {
            (b'\\', Some(b'\\' | b'"' | b'\''), _) | (b'\\', Some(b' '), None) => {
                *rest = rest.skip(1);
                word.copy(rest.take(1));
            }
            (b'"' | b'\'', _, None) => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => word.copy(rest.take(1)),
        }
        *rest = rest.skip(1);
    }
    match quote {
        Some(_) => Err(from.error("invalid quotes")),
        None => Ok(word.node(style_of(from.first()), from.before(*rest))),
    }
}
