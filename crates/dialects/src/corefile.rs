//! CoreDNS' Corefile: statements, of which the outermost are zones with a block of plugins.
//!
//! A brace counts only as a word of its own. A server without braces gets its block all the same.

use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::statements::{is_space, statement};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Node, Style};

use crate::variables::enclosed;

pub static COREFILE: Dialect = Dialect {
    name: "corefile",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in double quotes, with `\\\"` for each `\"` in it; a backslash stays single",
        special: &["a b", "a#b", "a\"b", "a\\b"],
        in_template: &[
            Spelling::Quote(r#"replace "\"" "\\\"" | printf "\"%s\"""#),
            Spelling::Escape(r#"replace "\"" "\\\"""#),
        ],
        in_values: &[Respelling::Quoted("\"", &[("\"", "\\\"")])],
    },
    read,
};

struct Word {
    node: Node,
    starts_line: bool,
}

fn read(text: &Text) -> Reading {
    let mut reading = Reading::default();
    let words = words(Stretch::whole(text), &mut reading);
    let (mut parser, mut servers) = (Parser { rest: &words, last: None }, Vec::new());
    while !parser.rest.is_empty() && reading.error.is_none() {
        let mut server = Vec::new();
        reading.error = parser.server(&mut server).err();
        servers.extend(statement(server));
    }
    Reading { documents: vec![Node::list(servers, 0..text.len())], ..reading }
}

fn words(whole: Stretch, reading: &mut Reading) -> Vec<Word> {
    let mut rest = whole.strip_prefix("\u{feff}").unwrap_or(whole);
    let (mut words, mut starts_line) = (Vec::new(), true);
    while let Some(byte) = rest.first() {
        let spelling = if is_space(byte) {
            starts_line |= byte == b'\n';
            rest.take(1)
        } else if byte == b'#' {
            reading.comments.push(rest.first_line().range());
            rest.until(b"\n")
        } else {
            let bare = || rest.take_while(|byte| !is_space(byte) && byte != b'#').node();
            let node = if byte == b'"' { quoted(rest) } else { bare() };
            let spelling = Stretch::new(rest.source, node.range());
            let variables = enclosed(spelling, "{$", "}").chain(enclosed(spelling, "{%", "%}"));
            reading.expansions.extend(variables);
            words.push(Word { node, starts_line: std::mem::take(&mut starts_line) });
            spelling
        };
        rest = rest.after(spelling);
    }
    words
}

/// Only `\"` is an escape, and the end of the file closes the quotes.
fn quoted(from: Stretch) -> Node {
    let (mut rest, mut word) = (from.skip(1), Decoded::default());
    while rest.first().is_some_and(|byte| byte != b'"') {
        let part = rest.take(if rest.starts_with("\\") { 2 } else { 1 });
        word.copy(if part.bytes() == b"\\\"" { part.skip(1) } else { part });
        rest = rest.after(part);
    }
    word.node(Style::DoubleQuoted, from.before(rest.skip(1)))
}

struct Parser<'a> {
    rest: &'a [Word],
    last: Option<&'a Node>,
}

impl<'a> Parser<'a> {
    fn next_if(&mut self, wanted: impl Fn(&Word) -> bool) -> Option<&'a Node> {
        let (word, rest) = self.rest.split_first().filter(|(word, _)| wanted(word))?;
        (self.rest, self.last) = (rest, Some(&word.node));
        self.last
    }

    fn take(&mut self, brace: &str) -> Option<&'a Node> {
        self.next_if(|word| word.node.text() == brace)
    }

    fn server(&mut self, server: &mut Vec<Node>) -> Result<(), ParseError> {
        let mut goes_on = true;
        while let Some(zone) =
            self.next_if(|it| it.node.text() != "{" && (goes_on || !it.starts_line))
        {
            goes_on = zone.text().as_bytes().ends_with(b",");
            server.push(zone.clone());
        }
        if let Some(zone) = server.last().filter(|_| goes_on) {
            let why = "Expected another address - check for extra comma";
            return Err(ParseError::new(why, zone.range()));
        }
        if self.rest.is_empty() || server.first().is_some_and(|it| it.text() == "import") {
            return Ok(());
        }
        let opening = self.take("{");
        server.push(self.block(0)?);
        // The parser only looks at the last word that it read, which an inner block may have left.
        match opening.filter(|_| self.last.is_none_or(|last| last.text() != "}")) {
            Some(opening) => Err(ParseError::new("Unexpected EOF, expecting '}'", opening.range())),
            None => Ok(()),
        }
    }

    /// Up to and with its `}`.
    fn block(&mut self, depth: usize) -> Result<Node, ParseError> {
        let opening = self.last.map(Node::range).unwrap_or_default();
        if depth > DEEPEST_NESTING {
            return Err(ParseError::new("blocks are nested too deeply", opening));
        }
        let mut directives = Vec::new();
        while self.take("}").is_none() {
            match self.rest {
                [] if depth > 0 => return Err(ParseError::new("Unexpected EOF", opening)),
                [] => break,
                _ => directives.extend(statement(self.directive(depth)?)),
            }
        }
        Ok(Node::list(directives, opening.start..self.last.map_or(0, |last| last.range().end)))
    }

    fn directive(&mut self, depth: usize) -> Result<Vec<Node>, ParseError> {
        let mut words = Vec::new();
        loop {
            if (depth > 0 || !words.is_empty()) && self.take("{").is_some() {
                words.push(self.block(depth + 1)?);
                continue;
            }
            let is_own = |word: &Word| {
                words.is_empty() || !(word.starts_line || depth > 0 && word.node.text() == "}")
            };
            let Some(word) = self.next_if(is_own) else { return Ok(words) };
            if word.text() == "}" {
                let why = "Unexpected '}' because no matching opening brace";
                return Err(ParseError::new(why, word.range()));
            }
            words.push(word.clone());
        }
    }
}
