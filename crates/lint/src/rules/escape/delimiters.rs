//! What ends a value in the small languages that have no dialect.

use std::ops::Range;

use memchr::memmem;

use helmloupe_analysis::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_text::{Text, ValueOrigin};

const SOURCE_CODE: &[&str] = &[".cql", ".rb", ".js", ".ts", ".lua", ".pl", ".groovy"];

const LIBPQ_KEYS: &[&str] = &["host=", "port=", "dbname=", "user=", "password=", "sslmode="];

/// A value in a string that no dialect reads any further.
pub struct Spot<'a> {
    pub config: &'a Config,
    /// Where the value starts in the config.
    pub at: usize,
    /// The config, or one of its scalars.
    pub text: &'a Text,
    pub within: Range<usize>,
    pub value: &'a ValueOrigin,
}

pub struct Fault {
    /// The character, and what it does.
    pub what: String,
    pub help: String,
}

pub fn fault(spot: &Spot<'_>) -> Option<Fault> {
    let languages = [in_sed, in_pgpass, in_libpq, in_quotes];
    let fault = languages.iter().find_map(|language| language(spot))?;
    let line = spot.before().trim_ascii_start();
    (!["#", "-- ", "//"].iter().any(|mark| line.starts_with(mark.as_bytes()))).then_some(fault)
}

impl Spot<'_> {
    fn bytes(&self) -> &[u8] {
        &self.text.as_bytes()[self.within.clone()]
    }

    /// The start of its line.
    fn before(&self) -> &[u8] {
        &self.text.as_bytes()[self.text.line_around(self.within.start).start..self.within.start]
    }

    /// The rest of its line.
    fn after(&self) -> &[u8] {
        &self.text.as_bytes()[self.within.end..self.text.line_around(self.within.end).end]
    }

    /// The quote that template text has opened before it on its line, and where in that line.
    fn open_quote(&self) -> Option<(u8, usize)> {
        let start = self.within.start - self.before().len();
        let is_text = |at| self.text.origin_at(start + at).is_none_or(|it| !it.carries_value());
        unescaped(self.before()).fold(None, |open, (at, byte)| match open {
            _ if !b"'\"".contains(&byte) || !is_text(at) => open,
            None => Some((byte, at)),
            Some((quote, _)) => open.filter(|_| quote != byte),
        })
    }
}

/// The bytes that no backslash escapes, with their offsets.
fn unescaped(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    bytes.iter().copied().enumerate().filter(move |(_, byte)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && *byte == b'\\';
        !was_escaped && !is_escaped
    })
}

fn count(bytes: &[u8], mark: u8) -> usize {
    unescaped(bytes).filter(|(_, byte)| *byte == mark).count()
}

fn with_backslash(mark: u8) -> String {
    let mark = char::from(mark).to_string();
    format!("escape it: `| replace {mark:?} {:?}`", format!("\\{mark}"))
}

fn in_quotes(spot: &Spot<'_>) -> Option<Fault> {
    memchr::memchr2(b'"', b'\'', spot.bytes())?;
    let (quote, opened) = spot.open_quote()?;
    let (bytes, lead) = (spot.bytes(), &spot.before()[..opened]);
    let name = spot.config.name.split(' ').next().unwrap_or_default();
    let is_code = SOURCE_CODE.iter().any(|extension| name.ends_with(extension));
    let is_string = spot.value.password_like || is_code || lead.trim_ascii_end().ends_with(b"=");
    // SQL escapes a quote by doubling it, and `a", "b` is meant to be two strings.
    let doubled = 2 * memmem::find_iter(bytes, &[quote; 2]).count();
    let is_list = !spot.value.password_like && memmem::find(bytes, &[quote, b',']).is_some();
    let is_tripled = lead.ends_with(&[quote]);
    let ends_early = count(bytes, quote) > doubled && spot.after().contains(&quote);
    (is_string && ends_early && !is_list && !is_tripled).then(|| Fault {
        what: format!("a `{}`, which ends the string that it is printed in", char::from(quote)),
        help: "escape it as that language does: SQL doubles it, and most others take `toJson` in place of the quotes".into(),
    })
}

fn in_libpq(spot: &Spot<'_>) -> Option<Fault> {
    memchr::memchr(b' ', spot.bytes())?;
    let key_of = |word: &[u8]| LIBPQ_KEYS.iter().find(|key| word.starts_with(key.as_bytes()));
    let words = || spot.before().rsplit(|byte| b" \"'".contains(byte));
    words().next().filter(|word| key_of(word).is_some_and(|key| key.len() == word.len()))?;
    let keys = words().chain(spot.after().split(|byte| *byte == b' ')).filter_map(key_of).count();
    let bytes = spot.bytes();
    let is_more_settings = !spot.value.password_like && bytes.contains(&b'=');
    let is_quoted = matches!(bytes, [b'\'', .., b'\'']);
    (keys > 2 && count(bytes.trim_ascii(), b' ') > 0 && !is_quoted && !is_more_settings).then(
        || Fault {
            what: "a space, which ends it in a libpq connection string".into(),
            help: "wrap it in single quotes, with a backslash before each `'` and `\\`".into(),
        },
    )
}

fn in_pgpass(spot: &Spot<'_>) -> Option<Fault> {
    let is_password = spot.config.name.ends_with("pgpass") && count(spot.before(), b':') == 4;
    let bytes = spot.bytes();
    let loses_backslash = bytes.contains(&b'\\') && spot.value.typed.as_bytes() == bytes;
    let (mark, what) = match count(bytes, b':') {
        0 => {
            loses_backslash.then_some((b'\\', "a `\\`, which libpq removes in a password file"))?
        }
        _ => (b':', "a `:`, which ends it in a password file"),
    };
    is_password.then(|| Fault { what: what.into(), help: with_backslash(mark) })
}

fn in_sed(spot: &Spot<'_>) -> Option<Fault> {
    spot.config.is_read_as(&dialects::SHELL).then_some(())?;
    let [b's', separator @ (b'/' | b'|' | b'#' | b':'), pattern @ ..] = spot.before() else {
        return None;
    };
    let script = &spot.config.text;
    let command = &script.as_bytes()[script.line_around(spot.at).start..spot.at];
    let is_replacement = memmem::find(command, b"sed ").is_some()
        && count(pattern, *separator) == 1
        && spot.after().contains(separator);
    let mark = [*separator, b'&'].into_iter().find(|mark| count(spot.bytes(), *mark) > 0)?;
    let effect =
        if mark == b'&' { "sed replaces with the match" } else { "ends sed's replacement" };
    is_replacement.then(|| Fault {
        what: format!("a `{}`, which {effect}", char::from(mark)),
        help: with_backslash(mark),
    })
}
