//! go-ini 1.66, with the options that programs give it.

use super::DEFAULT_SECTION;
use super::go_ini_references::{Setting, fill_in};
use crate::sections::{SectionId, Sections};
use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::go_syntax::quoted;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Expansion, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;

pub static GO_INI: Dialect = Dialect {
    name: "go-ini",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "wrap it in triple quotes (`\"\"\"`); plain quotes do not protect `#` and `;`",
        special: &["a#b", "a;b", "a\"b", "`a-b"],
        in_template: &[Spelling::Wrap(TRIPLE_QUOTE)],
        in_values: &[Respelling::Quoted(TRIPLE_QUOTE, &[]), Respelling::Quoted("`", &[])],
    },
    read: |text| read(text, USUAL),
};

pub static GITEA_INI: Dialect =
    Dialect { read: |text| read(text, Options { continues_lines: false, ..USUAL }), ..GO_INI };

pub static GO_INI_WITH_BARE_KEYS: Dialect =
    Dialect { read: |text| read(text, Options { has_bare_keys: true, ..USUAL }), ..GO_INI };

pub static GO_INI_WITHOUT_COMMENTS: Dialect =
    Dialect { read: |text| read(text, Options { has_inline_comments: false, ..USUAL }), ..GO_INI };

pub static FRP_INI: Dialect = Dialect {
    read: |text| read(text, Options { has_bare_keys: true, has_inline_comments: false, ..USUAL }),
    ..GO_INI
};

/// From version 0.18.
pub static MYSQLD_EXPORTER_INI: Dialect = Dialect {
    read: |text| {
        let (has_bare_keys, has_inline_comments, unescapes_quotes) = (true, false, true);
        read(text, Options { has_bare_keys, has_inline_comments, unescapes_quotes, ..USUAL })
    },
    ..GO_INI
};

/// go-ini's `LoadOptions`.
#[derive(Clone, Copy)]
struct Options {
    continues_lines: bool,
    has_bare_keys: bool,
    has_inline_comments: bool,
    unescapes_quotes: bool,
}

const USUAL: Options = Options {
    continues_lines: true,
    has_bare_keys: false,
    has_inline_comments: true,
    unescapes_quotes: false,
};

pub static GRAFANA_INI: Dialect = Dialect {
    name: "grafana-ini",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "wrap it in triple quotes (`\"\"\"`), or pass it through `$__file{}` or `$__env{}`",
        ..GO_INI.escaping
    },
    read: read_for_grafana,
};

const TRIPLE_QUOTE: &str = "\"\"\"";
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFE\xFF", b"\xFF\xFE"];

fn read(text: &Text, options: Options) -> Reading {
    let mark = BYTE_ORDER_MARKS.iter().find(|mark| text.as_bytes().starts_with(mark));
    let rest = Stretch::whole(text).skip(mark.map_or(0, |mark| mark.len()));
    let mut parser = Parser {
        options,
        rest,
        sections: Sections::new(text),
        section: (Sections::TOP, rest.take(0)),
        unnamed: 0,
        settings: Vec::new(),
        reading: Reading::default(),
    };
    parser.reading.error = parser.file().err();
    let Parser { mut sections, settings, mut reading, .. } = parser;
    fill_in(text, &settings, &mut sections, &mut reading);
    Reading { documents: vec![sections.finish()], ..reading }
}

/// Grafana expands its placeholders after go-ini has read the file, whatever the quoting.
fn read_for_grafana(text: &Text) -> Reading {
    let mut reading = read(text, USUAL);
    for root in &reading.documents {
        root.walk(&mut |_, node| {
            if node.as_scalar().is_some() {
                list_placeholders(Stretch::new(text, node.range()), &mut reading.expansions);
            }
        });
    }
    reading.expansions.sort_by_key(|expansion| expansion.range.start);
    reading
}

fn list_placeholders(mut rest: Stretch, expansions: &mut Vec<Expansion>) {
    while let Some((before, after)) = rest.split_once("$") {
        let openings = ["{", "__env{", "__file{", "__vault{"];
        let Some(inside) = openings.iter().find_map(|opening| after.strip_prefix(opening)) else {
            rest = after;
            continue;
        };
        let Some((name, after)) = inside.split_once("}") else { return };
        if !name.is_empty() {
            expansions.push(Expansion { range: before.end..after.start });
        }
        rest = after;
    }
}

struct Parser<'a> {
    options: Options,
    rest: Stretch<'a>,
    sections: Sections,
    section: (SectionId, Stretch<'a>),
    /// How many keys named `-` the section has had since its header.
    unnamed: usize,
    settings: Vec<Setting<'a>>,
    reading: Reading,
}

impl<'a> Parser<'a> {
    /// The next line with its line break, which counts in go-ini's tests of a line's length.
    fn next_line(&mut self) -> Stretch<'a> {
        let line = self.rest.take(self.rest.until(b"\n").len() + 1);
        self.rest = self.rest.after(line);
        line
    }

    fn file(&mut self) -> Result<(), ParseError> {
        while !self.rest.is_empty() {
            let line = self.next_line().trim_start(char::is_whitespace);
            match line.first() {
                None => {}
                Some(b'#' | b';') => self.comment_in(line),
                Some(b'[') => self.header(line)?,
                Some(_) => self.setting(line)?,
            }
        }
        Ok(())
    }

    fn comment_in(&mut self, part: Stretch) {
        let comment = part.after(part.until(b"#;")).first_line();
        self.reading.comments.extend((!comment.is_empty()).then(|| comment.range()));
    }

    fn header(&mut self, line: Stretch<'a>) -> Result<(), ParseError> {
        let (name, after) =
            line.skip(1).rsplit_once("]").ok_or_else(|| refuse("unclosed section: ", line))?;
        let id = match name.bytes() {
            b"" => return Err(line.first_line().error("empty section name")),
            named if named == DEFAULT_SECTION.as_bytes() => Sections::TOP,
            _ => self.sections.open(Sections::TOP, name.node()),
        };
        (self.section, self.unnamed) = ((id, name), 0);
        self.comment_in(after);
        Ok(())
    }

    fn setting(&mut self, line: Stretch<'a>) -> Result<(), ParseError> {
        let Some((mut key, after)) = split_key(line)? else {
            if !self.options.has_bare_keys {
                return Err(refuse("key-value delimiter not found: ", line));
            }
            let (name, style, spelling) = self.value(line, line)?;
            let (key, mut value) = (name.node(style, spelling), Decoded::default());
            value.put("true", spelling.start);
            let ((section, section_name), spelling) = (self.section, spelling.after(spelling));
            self.settings.push(Setting { section, section_name, key, value, style, spelling });
            return Ok(());
        };
        if key.text() == "-" {
            self.unnamed += 1;
            let mut numbered = Decoded::default();
            numbered.put(format!("#{}", self.unnamed), key.range().start);
            key = Node::string(numbered.text(line.source), Style::Plain, key.range());
        }
        let (value, style, spelling) = self.value(after.trim_start(char::is_whitespace), after)?;
        if key.text().is_empty() {
            return Err(line.first_line().error("error creating new key: empty key name"));
        }
        let (section, section_name) = self.section;
        self.settings.push(Setting { section, section_name, key, value, style, spelling });
        Ok(())
    }

    fn value(
        &mut self,
        line: Stretch<'a>,
        untrimmed: Stretch<'a>,
    ) -> Result<Value<'a>, ParseError> {
        if line.is_empty() {
            return Ok((Decoded::default(), Style::Plain, untrimmed.take(0)));
        }
        if line.starts_with(TRIPLE_QUOTE) && line.len() > TRIPLE_QUOTE.len() {
            return self.verbatim(line, TRIPLE_QUOTE);
        }
        if line.starts_with("`") {
            return self.verbatim(line, "`");
        }
        if self.options.unescapes_quotes && line.starts_with("\"") {
            let (raw, _, spelling) = self.verbatim(line, "\"")?;
            let mut value = Decoded::default();
            let has_lines = spelling.bytes().contains(&b'\n');
            let is_kept = |at: &usize| has_lines || !raw.bytes()[*at..].starts_with(b"\\\"");
            (0..raw.len()).filter(is_kept).for_each(|at| value.copy_from(&raw, at..at + 1));
            return Ok((value, Style::DoubleQuoted, spelling));
        }
        let line = line.trim_end(char::is_whitespace);
        if self.options.continues_lines && line.bytes().ends_with(b"\\") {
            return Ok(self.continued(line));
        }
        let spelling = if self.options.has_inline_comments { line.until(b"#;") } else { line };
        self.comment_in(line.after(spelling));
        let spelling = spelling.trim_end(char::is_whitespace);
        let inside = spelling.skip(1).drop_last(1);
        Ok(match spelling.bytes() {
            [open @ (b'"' | b'\''), between @ .., close]
                if open == close && !between.contains(open) =>
            {
                (Decoded::of(inside), style_of(Some(*open)), spelling)
            }
            _ => (Decoded::of(spelling), Style::Plain, spelling),
        })
    }

    /// Runs to the last `quote` of the first line that has one. The rest of that line is dropped.
    fn verbatim(&mut self, first: Stretch<'a>, quote: &str) -> Result<Value<'a>, ParseError> {
        let mut line = first.skip(quote.len());
        loop {
            if let Some((_, after)) = line.rsplit_once(quote) {
                self.comment_in(after);
                let spelling = Stretch { end: after.start, ..first };
                let inside = spelling.skip(quote.len()).drop_last(quote.len());
                return Ok((Decoded::of(inside), Style::Literal, spelling));
            }
            if self.rest.is_empty() {
                let unended =
                    line.start > first.end.saturating_sub(1) && line.strip_suffix("\n").is_none();
                let last = if unended { line } else { self.rest };
                let (from, to) = (quoted(&first.text()), quoted(&last.text()));
                let message = text!["missing closing key quote from ", from, " to ", to];
                return Err(first.first_line().error(message));
            }
            line = self.next_line();
        }
    }

    /// A value whose line ends in `\`. Quotes and comment signs mean nothing in it.
    fn continued(&mut self, first: Stretch<'a>) -> Value<'a> {
        let (mut value, mut spelling, mut line) = (Decoded::default(), first, first);
        while let Some(part) = line.strip_suffix("\\") {
            value.copy(part);
            line = self.next_line().trim(char::is_whitespace);
            if !line.is_empty() {
                spelling.end = line.end;
            }
        }
        value.copy(line);
        (value, Style::Plain, spelling)
    }
}

type Value<'a> = (Decoded, Style, Stretch<'a>);

fn refuse(why: &str, line: Stretch) -> ParseError {
    line.first_line().error(text![why, line.first_line()])
}

/// The key, and what follows its `=` or `:`, if it has one.
fn split_key(line: Stretch) -> Result<Option<(Node, Stretch)>, ParseError> {
    let (quote, style) = match line.first() {
        _ if line.starts_with(TRIPLE_QUOTE) && line.len() > 6 => (TRIPLE_QUOTE, Style::Literal),
        Some(b'"') => ("\"", Style::DoubleQuoted),
        Some(b'`') => ("`", Style::Literal),
        _ => {
            let parts = line.split_at_any(b"=:");
            return Ok(parts.map(|(name, after)| (name.trim(char::is_whitespace).node(), after)));
        }
    };
    let unclosed = || refuse("missing closing key quote: ", line);
    let (name, after) = line.skip(quote.len()).split_once(quote).ok_or_else(unclosed)?;
    let key =
        Node::string(name.trim(char::is_whitespace).text(), style, line.before(after).range());
    Ok(after.split_at_any(b"=:").map(|(_, after)| (key, after)))
}
