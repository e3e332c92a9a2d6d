//! Beego's `app.conf`, which Harbor's core reads. It has no escapes and no inline comments.

use crate::sections::Sections;
use helmloupe_formats::decoded::style_of;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, Reading, Shape, Spelling};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub static BEEGO: Dialect = Dialect {
    name: "beego-ini",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "keep it unquoted and on one line, or pass it in a variable and write `${NAME}`",
        special: &["a\\b", "a\"b", "\"a"],
        in_template: &[Spelling::Wrap("\"")],
        in_values: &[],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let (mut sections, mut section) = (Sections::new(text), Sections::TOP);
    let (mut reading, whole) = (Reading::default(), Stretch::whole(text));
    for line in whole.strip_prefix("\u{feff}").unwrap_or(whole).lines() {
        let line = line.trim(char::is_whitespace);
        match (line.bytes(), line.split_once("=")) {
            ([], _) => {}
            ([b'#' | b';', ..], _) => reading.comments.push(line.range()),
            ([b'[', name @ .., b']'], _) => {
                let spelt = line.skip(1).drop_last(1).node();
                section = sections.open_as(Sections::TOP, name.to_ascii_lowercase(), spelt);
            }
            (_, Some((key, spelling))) => {
                let spelling = spelling.trim(char::is_whitespace);
                let quote = spelling.first().filter(|first| *first == b'"');
                let value = spelling.trim(|found| quote.is_some() && found == '"');
                if let [b'$', b'{', .., b'}'] = value.bytes() {
                    reading.expansions.push(Expansion { range: value.range() });
                }
                let value = Node::string(value.text(), style_of(quote), spelling.range());
                sections.set(section, key.trim(char::is_whitespace).node(), value);
            }
            _ if line.starts_with("include ") => {}
            _ => {
                reading.error = Some(line.error("read the content error: should key = val"));
                break;
            }
        }
    }
    Reading { documents: vec![sections.finish()], ..reading }
}
