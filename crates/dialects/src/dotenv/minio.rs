//! MinIO's `config.env`. It looks like a shell script, but no shell reads it: nothing is expanded or
//! escaped, and one pair of quotes around a whole value is dropped.

use helmloupe_formats::decoded::style_of;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, Reading, Respelling, Shape, Spelling};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

pub static MINIO_ENV: Dialect = Dialect {
    name: "minio-env",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "write the double quotes around it yourself: MinIO does not undo the escapes of `quote`",
        special: &["a#b", "a\\b", "a\"b", "a'b"],
        in_template: &[Spelling::Wrap("\"")],
        in_values: &[Respelling::Quoted("\"", &[])],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let (mut reading, mut entries) = (Reading::default(), Vec::new());
    let lines = Stretch::whole(text).lines().map(|line| line.trim(char::is_whitespace));
    for line in lines.filter(|line| !line.is_empty()) {
        let assignment = line.strip_prefix("export").unwrap_or(line).trim(char::is_whitespace);
        if line.starts_with("#") {
            reading.comments.push(line.range());
        } else if let Some((key, spelling)) = assignment.split_once("=") {
            entries.push(Entry::new(key.node(), value(spelling)));
        } else {
            let expected = ", expected to be of form 'KEY=value'";
            reading.error = Some(line.error(text!["envEntry malformed; ", line, expected]));
            break;
        }
    }
    Reading { documents: vec![Node::map(entries, 0..text.len())], ..reading }
}

fn value(spelling: Stretch) -> Node {
    match spelling.bytes() {
        [open @ (b'"' | b'\''), .., close] if open == close => {
            let inside = spelling.skip(1).drop_last(1);
            Node::string(inside.text(), style_of(Some(*open)), spelling.range())
        }
        _ => spelling.node(),
    }
}
