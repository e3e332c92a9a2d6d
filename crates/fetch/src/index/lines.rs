//! Reads an index in block style by its indentation, a line at a time.
//!
//! Whatever is indented below a field belongs to that field, so the fields that do not matter are
//! skipped unread. A field that does matter and is more than one simple word goes to the YAML
//! parser by itself. Anything unexpected ends the scan, and the whole file goes to that parser.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::mem::take;

use super::entry::{Entry, Listed};

type Charts = HashMap<String, Vec<Listed>>;

/// `None` if the file is not laid out as expected.
pub fn scan(file: &mut impl BufRead) -> io::Result<Option<Charts>> {
    let (mut scanner, mut line) = (Scanner::default(), Vec::new());
    while file.read_until(b'\n', &mut line)? > 0 {
        if scanner.line(line.trim_ascii_end()).is_none() {
            return Ok(None);
        }
        line.clear();
    }
    Ok(scanner.end_chart().filter(|()| scanner.has_api_version).map(|()| scanner.charts))
}

#[derive(Default)]
struct Scanner {
    charts: Charts,
    has_begun: bool,
    has_api_version: bool,
    is_in_entries: bool,
    /// The columns of charts' names, of this chart's dashes, and of this entry's keys.
    chart_column: Option<usize>,
    dash_column: Option<usize>,
    key_column: Option<usize>,
    chart: Option<(String, Vec<Listed>)>,
    entry: Entry,
    /// The lines of the current field if it matters, or of a whole entry in flow style.
    kept: Vec<u8>,
    is_flow_entry: bool,
}

impl Scanner {
    fn line(&mut self, line: &[u8]) -> Option<()> {
        let column = line.iter().take_while(|&&byte| byte == b' ').count();
        let text = &line[column..];
        if text.is_empty() || text[0] == b'#' {
            return Some(());
        }
        let after_dash = text.strip_prefix(b"-").filter(|rest| matches!(rest, [] | [b' ', ..]));
        let is_below = |parent: usize| column > parent || column == parent && after_dash.is_some();
        if self.key_column.is_some_and(is_below)
            || self.is_flow_entry && Some(column) > self.dash_column
        {
            if !self.kept.is_empty() {
                self.keep(column, text);
            }
            return Some(());
        }
        if !is_below(0) {
            return self.top_level(text);
        }
        if !self.is_in_entries {
            return self.has_begun.then_some(());
        }
        let chart_column = *self.chart_column.get_or_insert(column);
        match after_dash {
            None if column == chart_column => self.start_chart(text),
            None if column > self.dash_column? => self.field(column, text),
            Some(rest) if is_below(chart_column) && self.chart.is_some() => {
                (*self.dash_column.get_or_insert(column) == column).then_some(())?;
                let rest = rest.trim_ascii_start();
                self.start_entry(line.len() - rest.len(), rest)
            }
            _ => None,
        }
    }

    fn top_level(&mut self, text: &[u8]) -> Option<()> {
        if !self.has_begun && is_nothing(text.strip_prefix(b"---").unwrap_or(text)) {
            return Some(());
        }
        self.end_chart()?;
        let (key, value) = split_key(text)?;
        self.has_begun = true;
        self.is_in_entries = key == b"entries";
        match key {
            b"entries" => return is_nothing(value).then_some(()),
            b"apiVersion" => self.has_api_version = true,
            b"generated" | b"serverInfo" | b"publicKeys" | b"annotations" => {}
            _ => return None,
        }
        Some(())
    }

    fn start_chart(&mut self, text: &[u8]) -> Option<()> {
        self.end_chart()?;
        let (name, value) = split_key(text)?;
        self.chart = Some((String::from_utf8(name.to_vec()).ok()?, Vec::new()));
        (is_nothing(value) || matches!(value, b"[]" | b"null")).then_some(())
    }

    fn start_entry(&mut self, column: usize, text: &[u8]) -> Option<()> {
        self.end_entry()?;
        if text.starts_with(b"{") {
            self.is_flow_entry = true;
            self.keep(column, text);
        } else if !is_nothing(text) && text != b"null" {
            self.field(column, text)?;
        }
        Some(())
    }

    fn field(&mut self, column: usize, text: &[u8]) -> Option<()> {
        (*self.key_column.get_or_insert(column) == column).then_some(())?;
        self.end_field()?;
        if matches!(split_key(text)?.0, b"name" | b"version" | b"type" | b"digest" | b"urls") {
            self.keep(0, text);
        }
        Some(())
    }

    fn keep(&mut self, column: usize, text: &[u8]) {
        let indentation = column.saturating_sub(self.key_column.unwrap_or(0));
        self.kept.extend(std::iter::repeat_n(b' ', indentation));
        self.kept.extend_from_slice(text);
        self.kept.push(b'\n');
    }

    fn end_field(&mut self) -> Option<()> {
        if self.kept.is_empty() {
            return Some(());
        }
        let field = simple_field(&self.kept).or_else(|| serde_yaml::from_slice(&self.kept).ok())?;
        self.kept.clear();
        let Self { entry, .. } = self;
        // A second one may be a line of a quoted text that is not indented, which YAML allows.
        let is_repeated = field.name.is_some() && entry.name.is_some()
            || field.version.is_some() && entry.version.is_some()
            || field.kind.is_some() && entry.kind.is_some()
            || field.digest.is_some() && entry.digest.is_some()
            || field.urls.is_some() && entry.urls.is_some();
        *entry = take(entry).or(field);
        (!is_repeated).then_some(())
    }

    fn end_entry(&mut self) -> Option<()> {
        self.end_field()?;
        (self.key_column, self.is_flow_entry) = (None, false);
        if let Some((_, versions)) = &mut self.chart {
            versions.extend(take(&mut self.entry).listed());
        }
        Some(())
    }

    fn end_chart(&mut self) -> Option<()> {
        self.end_entry()?;
        self.dash_column = None;
        self.charts.extend(self.chart.take());
        Some(())
    }
}

/// Whether there is no more than an anchor, a tag and a comment.
fn is_nothing(text: &[u8]) -> bool {
    let words = text.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    words.take_while(|word| word[0] != b'#').all(|word| matches!(word[0], b'&' | b'!'))
}

/// A simple word as a key, and what follows its colon.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key, rest) = text.split_at(memchr::memchr(b':', text)?);
    matches!(rest, [_] | [_, b' ' | b'\n', ..]).then_some(())?;
    Some((simple_word(key)?, rest[1..].trim_ascii()))
}

/// The content of a scalar, quoted or not, in which no character means anything to YAML.
fn simple_word(text: &[u8]) -> Option<&[u8]> {
    let word = match text {
        [b'"', word @ .., b'"'] | [b'\'', word @ .., b'\''] => word,
        b"null" | b"Null" | b"NULL" | [.., b':'] => return None,
        word => word,
    };
    let is_simple = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._+/:%=?&~@".contains(byte);
    (word.first()?.is_ascii_alphanumeric() && word.iter().all(is_simple)).then_some(word)
}

/// `key: word`, or a list of one URL.
fn simple_field(lines: &[u8]) -> Option<Entry> {
    let (key, value) = split_key(lines)?;
    let word = |text| String::from_utf8(simple_word(text)?.to_vec()).ok();
    let mut entry = Entry::default();
    match key {
        b"name" => entry.name = Some(word(value)?),
        b"version" => entry.version = Some(word(value)?),
        b"type" => entry.kind = Some(word(value)?),
        b"digest" => entry.digest = Some(word(value)?),
        b"urls" => entry.urls = Some(vec![word(value.strip_prefix(b"- ")?)?]),
        _ => return None,
    }
    Some(entry)
}
