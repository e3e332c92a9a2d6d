//! Python's `configparser` 3.11 with its default options, reading a UTF-8 file.

use indexmap::IndexMap;

use super::DEFAULT_SECTION;
use super::interpolation::Interpolator;
use super::python_sections::{Section, Setting, python_quoted};
use super::supervisor;
use crate::sections::Sections;
use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Style};
use helmloupe_text::text;

/// A bad `%` fails when the program asks for that value, so the tree is complete all the same.
pub static CONFIGPARSER: Dialect = Dialect {
    name: "configparser",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "leave it unquoted and double each percent sign: `| replace \"%\" \"%%\"`",
        special: &["a%b"],
        in_template: &[Spelling::Escape(r#"replace "%" "%%""#)],
        in_values: &[Respelling::Escaped(&[("%", "%%")])],
    },
    read: |text| read(text, Flavor::Usual),
};

/// `RawConfigParser` or `interpolation=None`, and how `logging` reads its formats.
pub static CONFIGPARSER_RAW: Dialect = Dialect {
    name: "configparser-raw",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "leave it unquoted, and indent every line after its first",
        special: &["a#b", "a\\b", "a\"b", "a'b"],
        in_template: &[],
        in_values: &[],
    },
    read: |text| read(text, Flavor::Raw),
};

/// With inline comments, keys and sections that may repeat, and a `%` of its own.
pub static SUPERVISOR: Dialect = Dialect {
    escaping: Escaping {
        advice: "leave it unquoted and double each `%`; nothing protects ` #` or ` ;`, so pass such a value as `%(ENV_NAME)s`",
        special: &["a%b", "a #b"],
        ..CONFIGPARSER.escaping
    },
    read: |text| read(text, Flavor::Supervisor),
    ..CONFIGPARSER
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Flavor {
    #[default]
    Usual,
    Raw,
    Supervisor,
}

fn read(text: &Text, flavor: Flavor) -> Reading {
    let whole = Stretch::whole(text);
    let mut parser = Parser { flavor, ..Parser::default() };
    let syntax = whole.universal_lines().try_for_each(|line| parser.line(line)).err();
    let encoding = whole.stray_byte().map(|at| {
        at.error(format!("'utf-8' codec can't decode the byte in position {}", at.start))
    });
    let Parser { sections, reading, .. } = parser;
    let mut reading = Reading { error: encoding.or(syntax), ..reading };
    let defaults = sections.get(DEFAULT_SECTION.as_bytes());
    let mut interpolator = Interpolator::new(text, defaults, sections.len() > 1);
    let mut tree = Sections::new(text);
    for section in sections.values() {
        let id = tree.open(Sections::TOP, section.name.node());
        let inherited = interpolator.inherited_by(section, &mut reading);
        let own = section.settings.values().map(|setting| (setting, false));
        for (setting, merged) in inherited.into_iter().map(|setting| (setting, true)).chain(own) {
            let value = match flavor {
                Flavor::Usual => interpolator.value(section, setting, &mut reading),
                Flavor::Raw => None,
                Flavor::Supervisor => supervisor::formatted(&setting.value, &mut reading),
            };
            let value =
                value.as_ref().unwrap_or(&setting.value).node(Style::Plain, setting.spelling);
            tree.add(id, Entry::new(setting.key.node(), value).merged_if(merged));
        }
    }
    reading.expansions.sort_by_key(|expansion| expansion.range.start);
    reading.expansions.dedup_by_key(|expansion| expansion.range.start);
    Reading { documents: vec![tree.finish()], ..reading }
}

/// Python's `str.isspace` also counts the four separator controls.
fn is_space(found: char) -> bool {
    found.is_whitespace() || ('\x1c'..='\x1f').contains(&found)
}

#[derive(Default)]
struct Parser<'a> {
    flavor: Flavor,
    sections: IndexMap<&'a [u8], Section<'a>>,
    current: Option<usize>,
    /// The indentation of the last key, while deeper lines would continue its value.
    key_indent: Option<usize>,
    /// The line breaks that join the value if it goes on.
    breaks: Decoded,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn line(&mut self, line: Stretch<'a>) -> Result<(), ParseError> {
        let mut content = line.trim(is_space);
        let starts_comment =
            |pair: &[u8]| pair[0].is_ascii_whitespace() && b"#;".contains(&pair[1]);
        if self.flavor == Flavor::Supervisor
            && !matches!(content.first(), Some(b'#' | b';'))
            && let Some(at) = content.bytes().windows(2).position(starts_comment)
        {
            self.reading.comments.push(content.skip(at + 1).range());
            content = content.take(at).trim_end(is_space);
        }
        let indent = line.before(content).text().to_str().chars().count();
        match content.first() {
            None => {}
            Some(b'#' | b';') => {
                self.reading.comments.push(content.start..line.end);
                return Ok(());
            }
            Some(_) if self.key_indent.is_some_and(|key| indent > key) => self.go_on(content),
            Some(_) => {
                self.breaks = Decoded::default();
                let header = content.strip_prefix("[").and_then(|rest| rest.rsplit_once("]"));
                let name = header.map(|(name, _)| name).filter(|name| !name.is_empty());
                self.key_indent = name.is_none().then_some(indent);
                match name {
                    Some(name) => self.header(name)?,
                    None => self.setting(line, content)?,
                }
            }
        }
        self.breaks.put("\n", line.end);
        Ok(())
    }

    fn section(&mut self) -> Option<&mut Section<'a>> {
        Some(self.sections.get_index_mut(self.current?)?.1)
    }

    fn go_on(&mut self, content: Stretch<'a>) {
        let breaks = std::mem::take(&mut self.breaks);
        if let Some((_, setting)) = self.section().and_then(|section| section.settings.last_mut()) {
            setting.value.copy_from(&breaks, 0..breaks.len());
            setting.value.copy(content);
            setting.spelling.end = content.end;
        }
    }

    fn header(&mut self, name: Stretch<'a>) -> Result<(), ParseError> {
        let exists = self.sections.get(name.bytes()).is_some_and(|section| !section.is_default());
        if exists && self.flavor != Flavor::Supervisor {
            return Err(name.error(text!["section ", python_quoted(name), " already exists"]));
        }
        let entry = self.sections.entry(name.bytes());
        self.current = Some(entry.index());
        entry.or_insert_with(|| Section { name, settings: IndexMap::new() });
        Ok(())
    }

    fn setting(&mut self, line: Stretch<'a>, content: Stretch<'a>) -> Result<(), ParseError> {
        let refuse = |why: &str| {
            let place = format!(" [line {}]: ", line.line_number());
            content.error(text![why, place, python_quoted(line)])
        };
        let is_strict = self.flavor != Flavor::Supervisor;
        let section = self.section().ok_or_else(|| refuse("File contains no section headers."))?;
        let (key, value) = content
            .split_at_any(b"=:")
            .filter(|(key, _)| !key.is_empty())
            .ok_or_else(|| refuse("Source contains parsing errors:"))?;
        let (key, spelling) = (key.trim_end(is_space), value.trim_start(is_space));
        let name = key.text().to_str().to_lowercase();
        if is_strict && section.settings.contains_key(&name) {
            let (option, section) = (python_quoted(key), python_quoted(section.name));
            return Err(key.error(text![
                "option ",
                option,
                " in section ",
                section,
                " already exists"
            ]));
        }
        // A deeper line continues the last one.
        section.settings.shift_remove(&name);
        section.settings.insert(name, Setting { key, value: Decoded::of(spelling), spelling });
        Ok(())
    }
}
