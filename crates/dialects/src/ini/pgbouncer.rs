//! `pgbouncer.ini`, in which each database and user is a map of its connection string's pairs; and
//! PgBouncer's file of users.

use crate::sections::{SectionId, Sections};
use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::statements::{is_name_byte, is_space};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node};

pub static PGBOUNCER: Dialect = Dialect {
    name: "pgbouncer",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "in a connection string wrap it in single quotes, with each `'` doubled; elsewhere leave it unquoted",
        special: &["a b", "a'b", "a\"b"],
        in_template: &[
            Spelling::Quote(r#"replace "'" "''" | squote"#),
            Spelling::Escape(r#"replace "'" "''""#),
        ],
        in_values: &[Respelling::Quoted("'", &[("'", "''")])],
    },
    read,
};

/// `userlist.txt`: a name and a password a line, both in double quotes.
pub static PGBOUNCER_USERS: Dialect = Dialect {
    name: "pgbouncer-users",
    escaping: Escaping { special: &["a\"b", "a\\b"], ..crate::postgresql::PG_HBA.escaping },
    read: read_users,
    ..PGBOUNCER
};

fn read(text: &Text) -> Reading {
    let (mut sections, mut section) = (Sections::new(text), None);
    let mut reading = Reading::default();
    for line in Stretch::whole(text).lines().map(|it| it.trim(|c| c.is_ascii_whitespace())) {
        if let Err(error) = read_line(line, &mut sections, &mut section, &mut reading) {
            reading.error = Some(error);
            break;
        }
    }
    Reading { documents: vec![sections.finish()], ..reading }
}

/// `section` is the current one, and whether it holds connection strings.
fn read_line(
    mut line: Stretch,
    sections: &mut Sections,
    section: &mut Option<(SectionId, bool)>,
    reading: &mut Reading,
) -> Result<(), ParseError> {
    let refused = line.error("syntax error in configuration");
    while let Some(header) = line.strip_prefix("[") {
        let (name, after) = header.split_once("]").ok_or_else(|| refused.clone())?;
        let has_pairs = matches!(name.bytes(), b"databases" | b"users" | b"peers");
        *section = Some((sections.open(Sections::TOP, name.node()), has_pairs));
        line = after.skip_while(is_space);
    }
    if matches!(line.first(), Some(b'#' | b';')) {
        reading.comments.push(line.range());
    } else if !line.is_empty() && !line.starts_with("%include") {
        let bare = || line.take_while(|byte| is_name_byte(byte) || b".-*".contains(&byte)).node();
        let key = if line.starts_with("\"") { quoted(line) } else { Some(bare()) };
        let key = key.ok_or_else(|| refused.clone())?;
        let after = line.skip(key.range().len()).skip_while(is_space).strip_prefix("=");
        let value = after.ok_or(refused)?.skip_while(is_space);
        let (section, has_pairs) = section.ok_or_else(|| line.error("value without section"))?;
        sections.set(section, key, if has_pairs { pairs(value)? } else { value.node() });
    }
    Ok(())
}

fn pairs(whole: Stretch) -> Result<Node, ParseError> {
    let (mut rest, mut entries) = (whole, Vec::new());
    while !rest.is_empty() {
        let refused = rest.until(b" ").error("syntax error in connection string");
        let key = rest.until(b" =");
        let sign =
            rest.after(key).skip_while(is_space).strip_prefix("=").filter(|_| !key.is_empty());
        let from = sign.ok_or_else(|| refused.clone())?.skip_while(is_space);
        let value =
            if from.starts_with("'") { quoted(from) } else { Some(from.until(b" ").node()) };
        let value = value.filter(|it| !it.text().is_empty()).ok_or(refused)?;
        // Whatever follows a closing quote is taken for the space.
        rest = from.skip(value.range().len() + 1).skip_while(is_space);
        entries.push(Entry::new(key.node(), value));
    }
    Ok(Node::map(entries, whole.range()))
}

/// Inside, the quote mark is doubled.
fn quoted(from: Stretch) -> Option<Node> {
    let (mark, mut rest, mut value) = (from.first()?, from.skip(1), Decoded::default());
    loop {
        let (part, after) = rest.split_at_any(&[mark])?;
        value.copy(part);
        if after.first() != Some(mark) {
            return Some(value.node(style_of(Some(mark)), from.before(after)));
        }
        value.copy(after.take(1));
        rest = after.skip(1);
    }
}

/// Quotes may span lines. What stands between the two fields, or after them, is ignored.
fn read_users(text: &Text) -> Reading {
    let (mut reading, mut entries) = (Reading::default(), Vec::new());
    let mut rest = Stretch::whole(text).skip_while(is_space);
    while !rest.is_empty() {
        if rest.starts_with(";") {
            reading.comments.push(rest.first_line().range());
        } else if let Some(entry) = user(rest) {
            rest = rest.skip(entry.value.range().end - rest.start);
            entries.push(entry);
        } else {
            reading.error = Some(rest.first_line().error("broken auth file"));
            break;
        }
        rest = rest.after(rest.until(b"\n")).skip_while(is_space);
    }
    Reading { documents: vec![Node::map(entries, 0..text.len())], ..reading }
}

fn user(from: Stretch) -> Option<Entry> {
    let name = quoted(from).filter(|_| from.starts_with("\""))?;
    let password = quoted(from.skip(name.range().len()).skip_while(|byte| byte != b'"'))?;
    Some(Entry::new(name, password))
}
