//! XML 1.0 with namespaces, as roxmltree reads it.
//!
//! An element is a map of its attributes (`@name`), its children, and each stretch of text that is
//! not blank (`#text`). Nothing outside the text is ever fetched.

mod characters;

use std::ops::Range;

use memchr::memmem;
use roxmltree::{Document, Error, ParsingOptions};

use helmloupe_formats::decoded::style_of;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node, Style};
use helmloupe_text::text;

pub static XML: Dialect = Dialect {
    name: "xml",
    shape: Shape::Tree,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "pass it through `html`, which escapes `<`, `&` and quote marks",
        special: &["a&b", "a<b", "a\"b"],
        in_template: &[Spelling::Escape("html")],
        in_values: &[Respelling::Escaped(&[("&", "&amp;"), ("<", "&lt;"), ("\"", "&quot;")])],
    },
    read,
};

/// roxmltree lets one reference bring this many others.
const NESTED_REFERENCES: usize = 255;
const LONGEST_EXPANSION: usize = 64 << 20;

fn read(text: &Text) -> Reading {
    let whole = Stretch::whole(text);
    let mut reading = Reading { comments: comments(whole), ..Reading::default() };
    match tree(whole) {
        Ok(root) => reading.documents.push(root),
        Err(error) => reading.error = Some(error),
    }
    reading
}

fn tree(whole: Stretch) -> Result<Node, ParseError> {
    if let Some(stray) = whole.stray_byte() {
        return Err(stray.error("invalid UTF-8"));
    }
    check_entities(whole)?;
    let source = whole.source.to_str();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source, options).map_err(|error| {
        ParseError::quoting(&error.to_string(), whole.source, blamed(&error, &source))
    })?;
    Ok(Node::map(vec![element(whole, document.root_element(), 1)?], whole.range()))
}

fn check_entities(whole: Stretch) -> Result<(), ParseError> {
    let references = memchr::memchr_iter(b'&', whole.bytes()).count();
    for at in memmem::find_iter(whole.bytes(), "<!ENTITY") {
        let quoted = whole.skip(at).skip_while(|byte| !b"\"'".contains(&byte));
        let replacement = quoted.skip(1).until(quoted.take(1).bytes());
        if replacement.len() * references * NESTED_REFERENCES > LONGEST_EXPANSION {
            return Err(replacement.error("entities may expand too far"));
        }
    }
    Ok(())
}

/// The character that the error names, or the last one if the text ends too soon.
fn blamed(error: &Error, source: &str) -> Range<usize> {
    if matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream) {
        let end = source.trim_end().len();
        return source.floor_char_boundary(end.saturating_sub(1))..end;
    }
    let (row, column) = (error.pos().row as usize, error.pos().col as usize);
    let line: usize = source.split_inclusive('\n').take(row.saturating_sub(1)).map(str::len).sum();
    let found = source[line..].char_indices().nth(column.saturating_sub(1));
    found.map_or(source.len()..source.len(), |(at, c)| line + at..line + at + c.len_utf8())
}

fn element(whole: Stretch, element: roxmltree::Node, depth: usize) -> Result<Entry, ParseError> {
    let spelling = Stretch::new(whole.source, element.range());
    let name = spelling.skip(1).until(b" \t\r\n/>");
    if depth >= DEEPEST_NESTING {
        return Err(name.error(format!("elements nest more than {DEEPEST_NESTING} deep")));
    }
    let mut entries: Vec<_> = element.attributes().map(|a| attribute(whole, &a)).collect();
    for child in element.children() {
        if child.is_element() {
            entries.push(self::element(whole, child, depth + 1)?);
        } else if let Some(text) = child.text().filter(|t| child.is_text() && !t.trim().is_empty())
        {
            let value = characters::content(whole.skip(child.range().start), text);
            let key = Node::string(
                "#text".into(),
                Style::Plain,
                value.range().start..value.range().start,
            );
            entries.push(Entry::new(key, value));
        }
    }
    Ok(Entry::new(name.node(), Node::map(entries, spelling.range())))
}

fn attribute(whole: Stretch, attribute: &roxmltree::Attribute) -> Entry {
    let spelling = Stretch::new(whole.source, attribute.range());
    let name = spelling.until(b" \t\r\n=");
    let quoted = spelling.skip_while(|byte| !b"\"'".contains(&byte));
    let text = characters::attribute(quoted.skip(1).drop_last(1), attribute.value());
    let key = Node::string(text!["@", name], Style::Plain, name.range());
    Entry::new(key, Node::string(text, style_of(quoted.first()), quoted.range()))
}

fn comments(whole: Stretch) -> Vec<Range<usize>> {
    let (mut comments, mut rest) = (Vec::new(), whole);
    while let Some((before, after)) = rest.split_once("<!") {
        let is_comment = after.starts_with("--");
        let close = match after.first() {
            _ if is_comment => "-->",
            Some(b'[') => "]]>",
            _ => "",
        };
        let inside = after.skip(if is_comment { 2 } else { 0 });
        rest = inside.split_once(close).map_or(rest.skip(rest.len()), |(_, after)| after);
        if is_comment {
            comments.push(before.end..rest.start);
        }
    }
    comments
}
