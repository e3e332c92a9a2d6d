//! INI without inline comments, quotes or escapes, as the serde_ini crate reads it.

use serde_ini::{Item, Parser};

use crate::sections::Sections;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, Reading, Shape};
use helmloupe_text::Text;

pub static INI: Dialect = Dialect {
    name: "ini",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "keep it unquoted and on one line, as plain INI has no quotes or escapes",
        special: &["a#b", "a\\b", "a\"b", "a'b"],
        in_template: &[],
        in_values: &[],
    },
    read,
};

/// serde_ini gives no positions, so it judges one line at a time and the parts are found again.
fn read(text: &Text) -> Reading {
    let (mut sections, mut section) = (Sections::new(text), Sections::TOP);
    let mut reading = Reading::default();
    for ended in Stretch::whole(text).lines() {
        let line = if ended.end < text.len() { ended.first_line() } else { ended };
        let Ok(content) = std::str::from_utf8(line.bytes()) else {
            reading.error = Some(line.error("stream did not contain valid UTF-8"));
            break;
        };
        match Parser::from_str(content).next() {
            None | Some(Ok(Item::Empty)) => {}
            Some(Ok(Item::Comment { .. })) => reading.comments.push(line.range()),
            Some(Ok(Item::Section { name })) => {
                section = sections.open(Sections::TOP, line.skip(1).take(name.len()).node());
            }
            Some(Ok(Item::Value { key, value })) => {
                let after_sign = line.skip(line.until(b"=").len() + 1);
                let [key, value] = [(line, key), (after_sign, value)]
                    .map(|(from, read)| from.trim_start(char::is_whitespace).take(read.len()));
                sections.set(section, key.node(), value.node());
            }
            Some(Err(error)) => {
                reading.error = Some(line.error(error.to_string()));
                break;
            }
        }
    }
    Reading { documents: vec![sections.finish()], ..reading }
}
