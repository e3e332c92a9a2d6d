//! `pg_hba.conf` and `pg_ident.conf`: a statement a record, and a word a field. A list of names
//! stays one word, with its commas; after an option, a comma begins the next option.

use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::statements::statement;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, Reading, Respelling, Shape, Spelling};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

use crate::continued::joined_lines;

pub static PG_HBA: Dialect = Dialect {
    name: "pg-hba",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in double quotes, with each `\"` in it doubled",
        special: &["a b", "a#b", "a,b", "a\"b"],
        in_template: &[
            Spelling::Quote(r#"replace "\"" "\"\"" | printf "\"%s\"""#),
            Spelling::Escape(r#"replace "\"" "\"\"""#),
        ],
        in_values: &[Respelling::Quoted("\"", &[("\"", "\"\"")])],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let (mut reading, mut records) = (Reading::default(), Vec::new());
    for record in joined_lines(text) {
        records.extend(statement(fields(&record, text, &mut reading)));
    }
    Reading { documents: vec![Node::list(records, 0..text.len())], ..reading }
}

fn fields(record: &Decoded, text: &Text, reading: &mut Reading) -> Vec<Node> {
    let (bytes, mut at, mut fields) = (record.bytes(), 0, Vec::new());
    let skip_gap = |at: &mut usize| {
        *at += bytes[*at..].iter().take_while(|byte| b" \t\r,".contains(byte)).count();
    };
    loop {
        skip_gap(&mut at);
        match bytes.get(at) {
            None => return fields,
            Some(b'#') => {
                reading.comments.push(record.places(at..bytes.len()));
                return fields;
            }
            Some(_) => {}
        }
        let (start, mut field) = (at, Decoded::default());
        let (mut is_quoted, mut is_option) = (false, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' if is_quoted && bytes.get(at + 1) == Some(&b'"') => {
                    at += 1;
                    field.copy_from(record, at..at + 1);
                }
                b'"' => is_quoted = !is_quoted,
                b',' if !is_quoted && !is_option => {
                    field.copy_from(record, at..at + 1);
                    skip_gap(&mut at);
                    continue;
                }
                b' ' | b'\t' | b'\r' | b'#' | b',' if !is_quoted => break,
                _ => field.copy_from(record, at..at + 1),
            }
            is_option |= byte == b'=' && !is_quoted;
            at += 1;
        }
        let quote = bytes[start..at].contains(&b'"').then_some(b'"');
        fields.push(field.node(style_of(quote), Stretch::new(text, record.places(start..at))));
    }
}
