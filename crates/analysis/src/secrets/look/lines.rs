//! Settings that stand one on a line, nested by their indentation: YAML, INI, env files, JSON.

use std::ops::Range;

use memchr::memmem;

use super::flow;
use super::found::{Found, is_in_name, unquoted};
use crate::secrets::forms::{is_reference, is_setting, quoted_length};
use crate::secrets::names::{Name, is_plain_value};
use crate::secrets::tree::{NAMING_KEYS, flag_name};

/// One map or list, by the column of its keys or items.
#[derive(Default)]
struct Level {
    column: usize,
    /// Of its latest key.
    name: Name,
    /// What `name: DB_PASSWORD` says of the `value` beside it, or `--password` of the next item.
    for_value: Name,
    /// A `value` that came before any name.
    value: Option<Range<usize>>,
    is_secret_object: bool,
    /// Its latest key is `data` or `stringData`.
    is_in_data: bool,
    /// The entries under those, which are secret if `kind: Secret` stands beside them.
    data: Vec<Range<usize>>,
}

/// A value that may go on in the lines below.
struct Open {
    column: usize,
    name: Name,
}

struct Search<'f, 'a> {
    found: &'f mut Found<'a>,
    levels: Vec<Level>,
    open: Option<Open>,
    /// Of the INI section.
    section: Name,
}

pub fn search(found: &mut Found<'_>) {
    let lines = found.lines();
    let mut search = Search { found, levels: Vec::new(), open: None, section: Name::default() };
    lines.for_each(|(line, indent)| search.line(line, indent));
    search.leave(0);
}

impl Search<'_, '_> {
    fn line(&mut self, line: Range<usize>, indent: usize) {
        let text = &self.found.bytes[line.clone()];
        if text.starts_with(b"{{") && is_reference(text) {
            return;
        }
        if let Some(open) = self.open.take().filter(|open| indent > open.column) {
            if !is_reference(text) && open.name.secret_in(text).is_some() {
                self.found.hide(line);
            }
            self.open = Some(open);
            return;
        }
        match text {
            [b'#' | b';', ..] | [b'/', b'/', ..] => self.comment(line),
            [b'-', b'-', b'-'] | [b'-', b'-', b'-', b' ', ..] => self.leave(indent),
            [b'[', name @ .., b']'] if name.iter().all(|byte| is_in_name(*byte)) => {
                self.leave(indent);
                self.section = Name::of(name);
            }
            _ => {
                let mut start = line.start;
                while let [b'-', b' ' | b'\t', ..] = self.found.bytes[start..line.end] {
                    start = self.found.end_of(start + 1, |byte| matches!(byte, b' ' | b'\t'));
                }
                self.content(start..line.end, indent + start - line.start, indent);
            }
        }
    }

    /// A setting that is commented out. Prose that mentions a password is none.
    fn comment(&mut self, line: Range<usize>) {
        let start = self.found.end_of(line.start, |byte| b"#;/- \t".contains(&byte)).min(line.end);
        let text = &self.found.bytes[start..line.end];
        if let Some((key, at)) = setting(text).filter(|(key, _)| text.starts_with(key))
            && !text[at..].starts_with(b"{")
            && !is_nothing(&text[at..])
            && !opens_block(&text[at..])
        {
            self.found.value(Name::of(key), start + at..line.end);
        }
    }

    /// Closes the maps and lists from a column on.
    fn leave(&mut self, column: usize) {
        while let Some(level) = self.levels.pop_if(|level| level.column >= column) {
            for entry in level.data.into_iter().filter(|_| level.is_secret_object) {
                if !is_setting(unquoted(&self.found.bytes[entry.clone()])) {
                    self.found.value(Name::SURE, entry);
                }
            }
        }
    }

    /// A line after its dashes, which start at `indent`.
    fn content(&mut self, line: Range<usize>, column: usize, indent: usize) {
        let text = &self.found.bytes[line.clone()];
        let pair = setting(text);
        // A dash starts another map, but the next word of the same list.
        self.leave(if column > indent && pair.is_some() { column } else { column + 1 });
        if self.levels.last().is_none_or(|level| level.column < column) {
            self.levels.push(Level { column, ..Level::default() });
        }
        let Some((level, outer)) = self.levels.split_last_mut() else { return };
        let section = if text.contains(&b'=') { self.section } else { Name::default() };
        let parent = outer.last().map_or(section, |outer| outer.name);
        let (key, value) = match pair {
            Some((key, at)) => (key, line.start + at..line.end),
            None => (&[][..], line),
        };
        let spelt = &self.found.bytes[value.clone()];
        let is_literal = !is_nothing(spelt) && !opens_block(spelt);
        level.name = match key {
            b"" if spelt.starts_with(b"-") || spelt.starts_with(b"\"-") => Name::default(),
            b"" => parent.max(level.for_value),
            b"value" => parent.child(key).max(level.for_value),
            _ => parent.child(key),
        };
        level.is_in_data = matches!(key, b"data" | b"stringData");
        match key {
            b"" => level.for_value = flag_name(unquoted(spelt)),
            b"kind" => level.is_secret_object = word(spelt) == b"Secret",
            b"value" if is_literal => level.value = Some(value.clone()),
            _ if NAMING_KEYS.iter().any(|it| it.as_bytes() == key) => {
                level.for_value = level.for_value.max(Name::of(word(spelt)));
                self.found.value(level.for_value, level.value.clone().unwrap_or_default());
            }
            _ => {}
        }
        // An entry that is a config is searched as one. Its only line is a secret by itself.
        match outer {
            [.., object] if object.is_in_data && is_literal => object.data.push(value.clone()),
            [.., object, _] if object.is_in_data && key.is_empty() && !spelt.contains(&b' ') => {
                object.data.extend((spelt.len() >= 8).then(|| value.clone()));
            }
            _ => {}
        }
        let name = level.name;
        let is_flow = matches!(spelt, [b'{' | b'[', ..]) && !is_reference(spelt);
        match memchr::memchr2(b'{', b'[', spelt) {
            Some(_) if is_flow => flow::search(self.found, value.clone(), name),
            Some(at) => flow::search(self.found, value.start + at..value.end, Name::default()),
            None => {}
        }
        if is_literal && !is_flow {
            self.found.value(name, value);
        }
        let goes_on = is_literal && !is_flow && !is_reference(spelt) && !key.is_empty();
        if name.is_likely() && (opens_block(spelt) || (goes_on && name.is_sure())) {
            self.open = Some(Open { column: if key.is_empty() { indent } else { column }, name });
        }
    }
}

/// All of a config but its keys, and those of its values that are plainly no secret.
pub fn all_values(found: &mut Found<'_>) {
    for (line, _) in found.lines() {
        let start = found.end_of(line.start, |byte| b"- ".contains(&byte)).min(line.end);
        value_of_setting(found, start..line.end, true);
    }
}

fn value_of_setting(found: &mut Found<'_>, range: Range<usize>, is_line: bool) {
    let text = &found.bytes[range.clone()];
    // Base64 may end in `=`.
    let pair = setting(text).filter(|_| !text.ends_with(b"="));
    let (key, at) = pair.unwrap_or_default();
    let (value, start) = (&text[at..], range.start + at);
    if is_line && value.starts_with(b"{") && value.ends_with(b"}") {
        let commas = memmem::find_iter(value, ", ").map(|comma| start + comma);
        let mut from = start + 1;
        for end in commas.chain([range.end - 1]) {
            let entry = found.end_of(from, |byte| byte == b' ').min(end)..end;
            value_of_setting(found, entry, false);
            from = end + 1;
        }
        return;
    }
    let is_open = is_nothing(value)
        || opens_block(value)
        || is_plain_value(&String::from_utf8_lossy(key), unquoted(value));
    found.hide(if is_open { 0..0 } else { start..range.end });
}

/// The key of `key: value`, `key = value` or `export KEY=value`, and where the value starts.
pub fn setting(text: &[u8]) -> Option<(&[u8], usize)> {
    let quoted = quoted_length(text);
    let from = quoted.unwrap_or(0);
    let sign = from + memchr::memchr2(b':', b'=', &text[from..])?;
    let (before, after) = (text[..sign].trim_ascii_end(), &text[sign + 1..]);
    let key = match quoted {
        Some(length) if length == before.len() => unquoted(before),
        Some(_) => return None,
        None => before.rsplit(u8::is_ascii_whitespace).next()?,
    };
    let is_in_key = |byte: &u8| is_in_name(*byte) || b"/\\[]<".contains(byte) || !byte.is_ascii();
    let is_key = quoted.is_some() || (key.iter().all(is_in_key) && !text.starts_with(b"["));
    let is_sign = match (text[sign], after) {
        // A comparison, or the padding of base64.
        (_, [b'=', ..]) => false,
        (b'=', []) => key.len() < 16 || !Name::of(key).tells_nothing(),
        (b':', [b'/', b'/', ..]) => false,
        (b':', [next, ..]) if !next.is_ascii_whitespace() && quoted.is_none() => {
            Name::of(key).is_sure()
        }
        _ => true,
    };
    // In a command or a template's action, only the next word is the value.
    let is_alone = before.iter().filter(|byte| **byte == b' ').count() < 2
        && !before.windows(2).any(|two| two == b"{{")
        && !(key.starts_with(b"-") && key.len() < before.len());
    (is_key && is_sign && is_alone && !key.is_empty())
        .then(|| (key, text.len() - after.trim_ascii_start().len()))
}

/// A short value without its quotes, its comma and its comment.
fn word(spelt: &[u8]) -> &[u8] {
    unquoted(spelt).split(|byte| b" ,".contains(byte)).next().unwrap_or_default()
}

/// No value at all, or only an anchor or a bracket of one that stands on other lines.
fn is_nothing(spelt: &[u8]) -> bool {
    let is_anchor =
        |name: &[u8]| name.iter().all(|it| it.is_ascii_alphabetic() || b"-_".contains(it));
    match spelt {
        [b'#'] | [b'#', b' ', ..] => true,
        [b'&', name @ ..] => is_anchor(name),
        _ => spelt.iter().all(|byte| b"{}[],".contains(byte)),
    }
}

fn opens_block(spelt: &[u8]) -> bool {
    let mut words =
        spelt.split(|byte| *byte == b' ').skip_while(|it| matches!(it, [b'&' | b'!', ..]));
    let is_header =
        |rest: &[u8]| rest.len() <= 2 && rest.iter().all(|it| b"+-123456789".contains(it));
    matches!(words.next(), Some([b'|' | b'>', rest @ ..]) if is_header(rest))
        && words.find(|word| !word.is_empty()).is_none_or(|word| word.starts_with(b"#"))
}
