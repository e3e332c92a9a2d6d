//! `rabbitmq.conf`, as cuttlefish reads it: one flat map, with the dots left in its keys.

use helmloupe_formats::statements::is_name_byte;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};

use crate::variables::enclosed;

pub static RABBITMQ: Dialect = Dialect {
    name: "rabbitmq",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "wrap it in single quotes (`| squote`), which keep `#` but cannot hold `'`",
        special: &["a#b", "a\"b", "a'b"],
        in_template: &[Spelling::Quote("squote")],
        in_values: &[Respelling::Quoted("'", &[])],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let (mut reading, mut entries) = (Reading::default(), Vec::new());
    let mut rest = Stretch::whole(text);
    while !rest.is_empty() && reading.error.is_none() {
        match line(&mut rest, &mut reading) {
            Ok(entry) => entries.extend(entry),
            Err(error) => reading.error = Some(error),
        }
    }
    Reading { documents: vec![Node::map(entries, 0..text.len())], ..reading }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn line(rest: &mut Stretch, reading: &mut Reading) -> Result<Option<Entry>, ParseError> {
    let start = rest.skip_while(is_blank);
    let refused = || start.first_line().error("Syntax error: expected `key = value`");
    let key = key(start);
    let after_key = start.after(key).skip_while(is_blank);
    let (entry, after) = if key.is_empty() {
        (None, start)
    } else if let Some(after_sign) = after_key.strip_prefix("=") {
        let from = after_sign.skip_while(is_blank);
        let (value, spelling, style) = value(from).ok_or_else(refused)?;
        if let Some(stray) = value.stray_byte() {
            return Err(stray.error("Error converting value to Unicode"));
        }
        reading.expansions.extend(enclosed(value, "$(", ")"));
        let value = Node::string(value.text(), style, spelling.range());
        (Some(Entry::new(key.node(), value)), from.after(spelling).skip_while(is_blank))
    } else if key.bytes() == b"include" && after_key.start > key.end {
        let path = after_key.take_while(|byte| is_name_byte(byte) || b"-.*/".contains(&byte));
        let after = after_key.after(path);
        let comment = Some(after.skip_while(is_blank)).filter(|it| it.starts_with("#"));
        let entry = Entry::new(key.node(), path.node()).merged_if(true);
        (
            Some(Some(entry).filter(|_| !path.is_empty()).ok_or_else(refused)?),
            comment.unwrap_or(after),
        )
    } else {
        return Err(refused());
    };
    match after.first_line() {
        comment if comment.starts_with("#") => reading.comments.push(comment.range()),
        nothing if nothing.is_empty() => {}
        stray if entry.is_some() => return Err(refused().at(stray.range())),
        _ => return Err(refused()),
    }
    *rest = after.skip(after.until(b"\n").len() + 1);
    Ok(entry)
}

/// Words between dots, in which `\.` is a dot of the word.
fn key(from: Stretch) -> Stretch {
    let is_in_word = |it: Stretch| {
        it.starts_with("\\.") || it.first().is_some_and(|byte| is_name_byte(byte) || byte == b'-')
    };
    let mut rest = from;
    while is_in_word(rest) {
        rest = rest.skip(if rest.starts_with("\\") { 2 } else { 1 });
        rest = rest.strip_prefix(".").filter(|it| is_in_word(*it)).unwrap_or(rest);
    }
    from.before(rest)
}

/// The value and its spelling. Quotes may hold line breaks.
fn value(from: Stretch) -> Option<(Stretch, Stretch, Style)> {
    let between = |mark| from.strip_prefix(mark)?.split_once(mark);
    if let Some((inside, after)) = between("'''") {
        return Some((inside.trim(|c| "'\r\n".contains(c)), from.before(after), Style::Literal));
    }
    if let Some((inside, after)) = between("'") {
        return Some((inside, from.before(after), Style::SingleQuoted));
    }
    let bare = from.first_line().until(b"#").trim_end(|c| c == ' ' || c == '\t');
    (!bare.is_empty()).then_some((bare, bare, Style::Plain))
}
