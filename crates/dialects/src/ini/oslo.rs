//! OpenStack's oslo.config. A key may repeat, and `$name` stands for another option.

use crate::expansion::{OSLO_NAME, OSLO_TEMPLATE};
use crate::sections::Sections;
use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape, Spelling};
use helmloupe_text::Text;

pub static OSLO: Dialect = Dialect {
    name: OSLO_NAME,
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "leave it unquoted and double each dollar sign: `| replace \"$\" \"$$\"`",
        special: &["a$b", "a\"b", "a\\b"],
        in_template: &[Spelling::DOUBLED_DOLLAR],
        in_values: &[helmloupe_formats::Respelling::DOUBLED_DOLLAR],
    },
    read: |text| OSLO_TEMPLATE.read(text, &Default::default(), read),
};

fn read(text: &Text) -> Reading {
    let (mut sections, mut reading) = (Sections::new(text), Reading::default());
    reading.error = fill(text, &mut sections, &mut reading).err();
    Reading { documents: vec![sections.finish()], ..reading }
}

fn fill(text: &Text, sections: &mut Sections, reading: &mut Reading) -> Result<(), ParseError> {
    let lines = Stretch::whole(text).universal_lines();
    let mut lines = lines.map(|line| line.trim_end(char::is_whitespace)).peekable();
    let is_indented = |line: &Stretch| matches!(line.first(), Some(b' ' | b'\t'));
    let mut section = None;
    while let Some(line) = lines.next() {
        match line.bytes() {
            [] => {}
            [b' ' | b'\t', ..] => return Err(line.error("Unexpected continuation line")),
            [b'#' | b';', ..] => reading.comments.push(line.range()),
            [b'[', _, .., b']'] => {
                section = Some(sections.open(Sections::TOP, line.skip(1).drop_last(1).node()));
            }
            [b'[', ..] => {
                return Err(line.error("Invalid section (must have a name and end with ])"));
            }
            _ => {
                let parts = line.split_at_any(b"=:").filter(|(key, _)| !key.is_empty());
                let (key, value) =
                    parts.ok_or_else(|| line.error("No ':' or '=' found after a key"))?;
                let mut spelling = value.trim(char::is_whitespace);
                let quote = spelling
                    .first()
                    .filter(|it| b"\"'".contains(it) && spelling.bytes().ends_with(&[*it]));
                let width = usize::from(quote.is_some());
                let mut value = Decoded::of(spelling.skip(width).drop_last(width));
                while let Some(more) = lines.next_if(is_indented) {
                    value.put("\n", more.start - 1);
                    value.copy(more.trim(char::is_whitespace));
                    spelling.end = more.end;
                }
                let why = "Section must be started before assignment";
                let section = section.ok_or_else(|| line.error(why))?;
                let key = key.trim(char::is_whitespace).node();
                sections.set(section, key, value.node(style_of(quote), spelling));
            }
        }
    }
    Ok(())
}
