//! nginx's configuration, whole or as a fragment for `include`. Directive names are not judged.

use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::statements::{is_name_byte, statement};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Node, Style};
use helmloupe_text::text;

/// The body of a `*_by_lua_block` is one literal word.
pub static NGINX: Dialect = Dialect {
    name: "nginx",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in double quotes with `| quote`; nginx has no escape for `$`",
        special: &["a b", "a\"b", "a'b", "a$b", "a#b", "a;b", "a\\b"],
        ..Escaping::DOUBLE_QUOTES
    },
    read,
};

const UNFINISHED: &str = r#"unexpected end of file, expecting ";" or "}""#;

fn read(text: &Text) -> Reading {
    let mut parser = Parser {
        rest: Stretch::whole(text),
        words: Vec::new(),
        statements: Vec::new(),
        open: Vec::new(),
        reading: Reading::default(),
    };
    let error = parser.file().err();
    parser.end_statement();
    while parser.close_block() {}
    let root = Node::list(parser.statements, 0..text.len());
    Reading { documents: vec![root], error, ..parser.reading }
}

fn is_space(byte: u8) -> bool {
    b" \t\r\n".contains(&byte)
}

/// A block that has not closed yet, and what was read around it.
struct Block {
    brace: usize,
    words: Vec<Node>,
    earlier: Vec<Node>,
}

struct Parser<'a> {
    rest: Stretch<'a>,
    words: Vec<Node>,
    statements: Vec<Node>,
    open: Vec<Block>,
    reading: Reading,
}

impl Parser<'_> {
    fn file(&mut self) -> Result<(), ParseError> {
        loop {
            self.rest = self.rest.skip_while(is_space);
            let token = self.rest;
            match (token.first(), self.words.is_empty()) {
                (None, _) => return self.end_of_file(),
                (Some(b'#'), _) => {
                    self.reading.comments.push(token.first_line().range());
                    self.rest = token.after(token.until(b"\n"));
                }
                (Some(b';'), false) => {
                    self.rest = token.skip(1);
                    self.end_statement();
                }
                (Some(b'{'), false) => self.open_block()?,
                (Some(b'}'), true) if !self.open.is_empty() => {
                    self.rest = token.skip(1);
                    self.close_block();
                }
                (Some(b';' | b'{' | b'}'), _) => return Err(unexpected(token)),
                (Some(_), _) => self.word()?,
            }
        }
    }

    fn end_of_file(&self) -> Result<(), ParseError> {
        match (self.words.last(), self.open.last()) {
            (Some(word), _) => Err(ParseError::new(UNFINISHED, word.range())),
            (None, Some(Block { brace, .. })) => {
                Err(ParseError::new(r#"unexpected end of file, expecting "}""#, *brace..brace + 1))
            }
            (None, None) => Ok(()),
        }
    }

    fn end_statement(&mut self) {
        self.statements.extend(statement(std::mem::take(&mut self.words)));
    }

    fn open_block(&mut self) -> Result<(), ParseError> {
        let brace = self.rest;
        self.rest = brace.skip(1);
        if self.words.first().is_some_and(|name| name.text().as_bytes().ends_with(b"_by_lua_block"))
        {
            let why =
                r#"unexpected end of file, expecting terminating characters for lua code block"#;
            let body = lua_body(self.rest).ok_or_else(|| brace.take(1).error(why))?;
            self.rest = self.rest.after(body).skip(1);
            self.words.push(Node::string(
                body.text(),
                Style::Literal,
                brace.before(self.rest).range(),
            ));
            self.end_statement();
            return Ok(());
        }
        // Each block is two levels of the tree: its statement, and the list inside.
        if 2 * (self.open.len() + 2) >= DEEPEST_NESTING {
            return Err(brace.take(1).error("blocks are nested too deeply"));
        }
        let (words, earlier) =
            (std::mem::take(&mut self.words), std::mem::take(&mut self.statements));
        self.open.push(Block { brace: brace.start, words, earlier });
        Ok(())
    }

    /// Returns whether there was one.
    fn close_block(&mut self) -> bool {
        let Some(Block { brace, words, earlier }) = self.open.pop() else { return false };
        let inside = std::mem::replace(&mut self.statements, earlier);
        self.words = words;
        self.words.push(Node::list(inside, brace..self.rest.start));
        self.end_statement();
        true
    }

    fn word(&mut self) -> Result<(), ParseError> {
        let from = self.rest;
        let quote = from.first().filter(|byte| b"\"'".contains(byte));
        let marks = usize::from(quote.is_some());
        let inside =
            extent(from.skip(marks), quote).ok_or_else(|| from.first_line().error(UNFINISHED))?;
        self.rest = from.after(inside).skip(marks);
        self.words.push(unescape(inside).node(style_of(quote), from.before(self.rest)));
        list_variables(inside, &mut self.reading.expansions);
        match self.rest.first() {
            Some(next) if !is_space(next) && !b";{)".contains(&next) => Err(unexpected(self.rest)),
            _ => Ok(()),
        }
    }
}

fn unexpected(token: Stretch) -> ParseError {
    let found = token.take(token.first_char().map_or(0, |(_, width)| width));
    found.error(text!["unexpected \"", found, "\""])
}

/// A word up to its closing quote or, without one, up to a space, a `;` or a `{` that is not part
/// of `${`. Neither `}` nor `#` ends a word.
fn extent(rest: Stretch, quote: Option<u8>) -> Option<Stretch> {
    let (mut at, mut after_dollar) = (0, false);
    loop {
        let byte = rest.get(at)?;
        let ends = match quote {
            Some(quote) => byte == quote,
            None => is_space(byte) || byte == b';' || (byte == b'{' && !after_dollar),
        };
        if ends {
            return Some(rest.take(at));
        }
        after_dollar = byte == b'$' || (byte == b'{' && after_dollar);
        at += if byte == b'\\' { 2 } else { 1 };
    }
}

fn unescape(mut rest: Stretch) -> Decoded {
    let mut word = Decoded::default();
    while let Some((before, after)) = rest.split_once("\\") {
        word.copy(before);
        let meant = after.first().and_then(|letter| match letter {
            b'"' | b'\'' | b'\\' => Some(letter),
            _ => control_character(letter, b"tnr"),
        });
        word.put([meant.unwrap_or(b'\\')], before.end);
        rest = after.skip(usize::from(meant.is_some()));
    }
    word.copy(rest);
    word
}

/// Quotes make no difference to variables.
fn list_variables(mut rest: Stretch, expansions: &mut Vec<Expansion>) {
    while let Some((before, after)) = rest.split_once("$") {
        let inside = after.strip_prefix("{").unwrap_or(after);
        let name = inside.take_while(is_name_byte);
        rest = inside.after(name);
        if after.starts_with("{") {
            rest = rest.strip_prefix("}").unwrap_or(rest);
        }
        if !name.is_empty() {
            expansions.push(Expansion { range: before.end..rest.start });
        }
    }
}

/// Lua code up to the `}` that closes its block. Braces in strings and comments do not count.
fn lua_body(code: Stretch) -> Option<Stretch> {
    let (mut rest, mut depth) = (code, 0_usize);
    loop {
        let comment = rest.strip_prefix("--");
        rest = match (rest.first()?, long_bracket(comment.unwrap_or(rest))) {
            (_, Some(closing)) => rest.split_once(&closing)?.1,
            _ if comment.is_some() => rest.after(rest.until(b"\n")),
            (quote @ (b'"' | b'\''), _) => rest.after(extent(rest.skip(1), Some(quote))?).skip(1),
            (b'}', _) if depth == 0 => return Some(code.before(rest)),
            (byte, _) => {
                depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
                rest.skip(1)
            }
        };
    }
}

/// If `rest` starts with `[[` or `[==[`, what closes that.
fn long_bracket(rest: Stretch) -> Option<String> {
    let level = rest.strip_prefix("[")?.take_while(|byte| byte == b'=');
    rest.after(level).starts_with("[").then(|| format!("]{}]", "=".repeat(level.len())))
}
