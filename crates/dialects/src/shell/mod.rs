//! Shell scripts: POSIX, and the bash that charts ship. Nothing is executed or expanded.
//!
//! Every simple command is a statement, wherever it is nested, in the order in which they start.
//! Assignments and the targets of redirections are words, and a here-document's body follows its
//! delimiter. The words of `for`, `case`, `[[ ]]` and `(( ))` make statements too. Operators and
//! the reserved words that only give structure are left out.

mod command;
mod compound;
mod here_document;
mod substitution;
mod word;

use helmloupe_formats::statements::statement;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::Node;
use helmloupe_text::text;

/// A word has the style of its first quoted part, so `A="b"` is double-quoted.
pub static SHELL: Dialect = Dialect {
    name: "shell",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "pass it in an env var and write `\"$NAME\"`, or single-quote it with each `'` as `'\\''`",
        special: &["a$b", "a'b", "a\"b", "a;b", "a b", "a\\b", "a&b"],
        in_template: &[
            Spelling::Quote(r#"replace "'" "'\\''" | squote"#),
            Spelling::Quote(r#"replace "'" "'\\''" | replace "$" "$$" | squote"#),
            Spelling::Escape(r#"replace "'" "'\\''""#),
            Spelling::Escape(r#"replace "'" "'\\''" | replace "$" "$$""#),
            Spelling::Escape(
                r#"replace "\\" "\\\\" | replace "\"" "\\\"" | replace "$" "\\$" | replace "`" "\\`""#,
            ),
            // In a here-document.
            Spelling::Outer(r#"replace "\\" "\\\\" | replace "$" "\\$" | replace "`" "\\`""#),
            // In `sh -c '…'`.
            Spelling::Quote(
                r#"quote | replace "$" "\\$" | replace "`" "\\`" | replace "'" "'\\''""#,
            ),
        ],
        in_values: &[Respelling::Quoted("'", &[("'", r"'\''")])],
    },
    read,
};

/// Each level takes several stack frames, and no real script comes near.
const DEEPEST_NESTING: usize = 64;

/// The operators, longest first.
const OPERATORS: [&str; 24] = [
    ";;&", "<<<", "<<-", "&>>", ";;", ";&", "&&", "||", "|&", "<<", ">>", "<&", ">&", "<>", ">|",
    "&>", ";", "&", "|", "<", ">", "(", ")", "\n",
];

type Outcome<T = ()> = Result<T, ParseError>;

fn read(text: &Text) -> Reading {
    let mut parser = Parser {
        rest: Stretch::whole(text),
        statements: Vec::new(),
        pending: Vec::new(),
        depth: 0,
        in_substitution: false,
        extended_globs: memchr::memmem::find(text.as_bytes(), b"extglob").is_some(),
        reading: Reading::default(),
    };
    let error = parser.script().err();
    let statements = parser.statements.into_iter().filter_map(statement).collect();
    let mut reading = parser.reading;
    reading.expansions.sort_by_key(|expansion| expansion.range.start);
    Reading { documents: vec![Node::list(statements, 0..text.len())], error, ..reading }
}

struct Parser<'a> {
    rest: Stretch<'a>,
    statements: Vec<Vec<Node>>,
    /// Here-documents whose bodies start after the next line break.
    pending: Vec<Pending>,
    depth: usize,
    in_substitution: bool,
    /// Whether `@(a|b)` is a pattern. Outside `[[ ]]` bash needs `shopt -s extglob` for that.
    extended_globs: bool,
    reading: Reading,
}

/// A here-document whose body is yet to come.
struct Pending {
    statement: usize,
    /// The word of that statement that is waiting for the body.
    slot: usize,
    delimiter: Text,
    /// Whether the delimiter was unquoted, so that `$`, backticks and `\` are special.
    expands: bool,
    strips_tabs: bool,
}

/// Whether `byte` ends an unquoted word.
fn is_delimiter(byte: u8) -> bool {
    b" \t\n;&|<>()".contains(&byte)
}

impl<'a> Parser<'a> {
    fn advance(&mut self, count: usize) {
        self.rest = self.rest.skip(count);
    }

    /// Passes blanks, escaped line breaks and a comment.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.skip_while(|byte| byte == b' ' || byte == b'\t');
            match self.rest.strip_prefix("\\\n") {
                Some(after) => self.rest = after,
                None => break,
            }
        }
        if self.rest.starts_with("#") {
            self.reading.comments.push(self.rest.first_line().range());
            self.rest = self.rest.after(self.rest.until(b"\n"));
        }
    }

    fn skip_lines(&mut self) -> Outcome {
        while self.eat_operator(&["\n"]) {
            self.here_document_bodies()?;
        }
        Ok(())
    }

    /// The operator that comes next. `<(` and `>(` start words.
    fn operator(&mut self) -> Option<&'static str> {
        self.skip_blanks();
        if !self.rest.first().is_some_and(is_delimiter) || self.at_process_substitution() {
            return None;
        }
        OPERATORS.into_iter().find(|operator| self.rest.starts_with(operator))
    }

    fn at_process_substitution(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    fn eat_operator(&mut self, wanted: &[&str]) -> bool {
        let found = self.operator().filter(|operator| wanted.contains(operator));
        self.advance(found.map_or(0, str::len));
        found.is_some()
    }

    fn at_word(&mut self) -> bool {
        self.operator().is_none() && !self.rest.is_empty()
    }

    /// The start of the next word as it is spelt: enough of it to tell a reserved word.
    fn keyword(&mut self) -> Stretch<'a> {
        self.skip_blanks();
        let word = self.rest.take("function\\\n".len()).take_while(|byte| !is_delimiter(byte));
        let continued = self.rest.after(word).starts_with("\n");
        word.strip_suffix("\\").filter(|_| continued).unwrap_or(word)
    }

    fn eat_keyword(&mut self, wanted: &str) -> bool {
        let found = self.keyword().bytes() == wanted.as_bytes();
        self.advance(if found { wanted.len() } else { 0 });
        found
    }

    /// The error for what comes next. At the end of the script the blame goes to `opening`.
    fn unexpected(&mut self, opening: Stretch) -> ParseError {
        let (token, shown) = match self.operator() {
            _ if self.rest.is_empty() => {
                return opening.error("syntax error: unexpected end of file");
            }
            Some("\n") => (self.rest.take(1), "newline".into()),
            Some(operator) => {
                (self.rest.take(operator.len()), self.rest.take(operator.len()).text())
            }
            None => {
                let word = self.rest.take_while(|byte| !is_delimiter(byte));
                (word, word.text())
            }
        };
        token.error(text!["syntax error near unexpected token `", shown, "'"])
    }

    /// Starts a statement, and returns its index.
    fn begin(&mut self) -> usize {
        self.statements.push(Vec::new());
        self.statements.len() - 1
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.rest.take(1).error("commands are nested too deeply"));
        }
        self.depth += 1;
        let outcome = parse(self);
        self.depth -= 1;
        outcome
    }

    /// Parses `part` as if it were all that is left, then goes on from where it was.
    fn within<T>(&mut self, part: Stretch<'a>, parse: impl FnOnce(&mut Self) -> T) -> T {
        let rest = std::mem::replace(&mut self.rest, part);
        let pending = std::mem::take(&mut self.pending);
        let outcome = parse(self);
        (self.rest, self.pending) = (rest, pending);
        outcome
    }
}

fn unmatched(opening: Stretch, closing: char) -> ParseError {
    let message = format!("unexpected EOF while looking for matching `{closing}'");
    opening.first_line().error(message)
}
