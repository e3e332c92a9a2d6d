//! Respells a Go pattern for the regex crate, and refuses what Go refuses.
//!
//! The two differ in that Go's `\d`, `\w`, `\s` and `\b` are ASCII; `{`, and `[`, `&&` and `--` in a
//! class, may be literal; `\<` is no assertion; and `\Q…\E` and octal escapes exist.

use std::fmt::Write;

/// Go's wording, and the part of the pattern that it is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("error parsing regexp: {problem}: `{part}`")]
pub struct PatternError {
    pub problem: &'static str,
    pub part: String,
    /// Go may accept the pattern.
    pub is_unsupported: bool,
}

const MOST_REPEATS: u32 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

pub struct Translation {
    pub pattern: String,
    pub names: Vec<(String, usize)>,
}

pub fn translate(source: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator { source, ..Translator::default() };
    while let Some(character) = translator.next() {
        translator.token(character)?;
    }
    if translator.depth > 0 {
        return Err(translator.error("missing closing )", 0));
    }
    Ok(Translation { pattern: translator.output, names: translator.names })
}

/// What a repetition operator would apply to.
#[derive(Clone, Copy, Default)]
enum Last {
    #[default]
    Nothing,
    Atom,
    /// A group that only sets flags. Go would repeat what came before it.
    Flags,
    RepetitionAt(usize),
}

#[derive(Default)]
struct Translator<'a> {
    source: &'a str,
    at: usize,
    output: String,
    last: Last,
    depth: usize,
    groups: usize,
    names: Vec<(String, usize)>,
}

type Outcome<T = ()> = Result<T, PatternError>;

impl<'a> Translator<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// The text up to `end`, which is passed too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (front, _) = self.rest().split_once(end)?;
        self.at += front.len() + end.len();
        Some(front)
    }

    fn error(&self, problem: &'static str, from: usize) -> PatternError {
        PatternError { problem, part: self.source[from..self.at].into(), is_unsupported: false }
    }

    fn error_to_end(&self, problem: &'static str, from: usize) -> PatternError {
        PatternError { problem, part: self.source[from..].into(), is_unsupported: false }
    }

    fn literal(&mut self, character: char) {
        if character.is_alphanumeric() {
            self.output.push(character);
        } else {
            let _ = write!(self.output, r"\x{{{:x}}}", u32::from(character));
        }
    }

    fn token(&mut self, character: char) -> Outcome {
        let start = self.at - character.len_utf8();
        match character {
            '*' | '+' | '?' => return self.repetition(start),
            '{' if self.counts(start)? => return self.repetition(start),
            '(' => return self.group(start),
            '|' => {
                self.output.push('|');
                self.last = Last::Nothing;
                return Ok(());
            }
            ')' => {
                let outer = self.depth.checked_sub(1);
                self.depth = outer.ok_or_else(|| self.error_to_end("unexpected )", 0))?;
                self.output.push(')');
            }
            '[' => self.class(start)?,
            '\\' => self.escape(start)?,
            '.' | '^' | '$' => self.output.push(character),
            _ => self.literal(character),
        }
        self.last = Last::Atom;
        Ok(())
    }

    /// Passes the rest of `{2}`, `{2,}` or `{2,5}`, if that is what the brace starts.
    fn counts(&mut self, start: usize) -> Outcome<bool> {
        let number = |digits: &str| {
            let is_digits = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
            (is_digits && (digits == "0" || !digits.starts_with('0')))
                .then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let Some((inside, _)) = self.rest().split_once('}') else { return Ok(false) };
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        let most = if most.is_empty() { least } else { most };
        let (Some(least), Some(most)) = (number(least), number(most)) else { return Ok(false) };
        self.at += inside.len() + 1;
        if least > most || most > MOST_REPEATS {
            return Err(self.error("invalid repeat count", start));
        }
        Ok(true)
    }

    fn repetition(&mut self, start: usize) -> Outcome {
        self.eat("?");
        match std::mem::replace(&mut self.last, Last::RepetitionAt(start)) {
            Last::Nothing => Err(self.error("missing argument to repetition operator", start)),
            Last::Flags => Err(PatternError {
                is_unsupported: true,
                ..self.error("helmloupe cannot repeat across a group of flags", start)
            }),
            Last::RepetitionAt(first) => {
                Err(self.error("invalid nested repetition operator", first))
            }
            Last::Atom => {
                self.output.push_str(&self.source[start..self.at]);
                Ok(())
            }
        }
    }

    fn group(&mut self, start: usize) -> Outcome {
        let before = std::mem::take(&mut self.last);
        if self.eat("?P<") || self.eat("?<") {
            const PROBLEM: &str = "invalid named capture";
            let name = self.until(">").ok_or_else(|| self.error_to_end(PROBLEM, start))?;
            if name.is_empty() || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
                return Err(self.error(PROBLEM, start));
            }
            self.names.push((name.into(), self.groups + 1));
        } else if self.eat("?") {
            let depth = self.depth;
            self.flags(start)?;
            if self.depth == depth && !matches!(before, Last::Nothing) {
                self.last = Last::Flags;
            }
            return Ok(());
        }
        self.groups += 1;
        self.depth += 1;
        self.output.push('(');
        Ok(())
    }

    /// The rest of `(?i)` or `(?i-s:`.
    fn flags(&mut self, start: usize) -> Outcome {
        let mut flags = String::new();
        loop {
            match self.next() {
                Some(flag @ ('i' | 'm' | 's' | 'U')) => {
                    flags.retain(|earlier| earlier != flag);
                    flags.push(flag);
                }
                Some('-') if !flags.contains('-') => flags.push('-'),
                Some(')') if flags.is_empty() => return Ok(()),
                Some(end @ (':' | ')')) if !flags.ends_with('-') => {
                    self.depth += usize::from(end == ':');
                    let _ = write!(self.output, "(?{flags}{end}");
                    return Ok(());
                }
                _ => return Err(self.error("invalid or unsupported Perl syntax", start)),
            }
        }
    }

    fn escape(&mut self, start: usize) -> Outcome {
        let assertions = [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, spelling)) = assertions.iter().find(|(letter, _)| self.eat(letter)) {
            self.output.push_str(spelling);
        } else if self.eat("Q") {
            while let Some(character) = (!self.eat(r"\E")).then(|| self.next()).flatten() {
                self.literal(character);
            }
        } else if !self.class_escape(start, false)? {
            let character = self.character_escape(start)?;
            self.literal(character);
        }
        Ok(())
    }

    /// Translates `\d`, `\pL` and their kin, if one of them follows the backslash.
    fn class_escape(&mut self, start: usize, is_in_class: bool) -> Outcome<bool> {
        let Some(letter) = self.rest().chars().next().filter(|c| "dDwWsSpP".contains(*c)) else {
            return Ok(false);
        };
        self.at += 1;
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".into(),
            'w' => "0-9A-Za-z_".into(),
            's' => r"\t\n\f\r ".into(),
            _ => self.unicode_class(start)?,
        };
        let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
        let _ = match is_in_class && negation.is_empty() {
            true => write!(self.output, "{members}"),
            false => write!(self.output, "[{negation}{members}]"),
        };
        Ok(true)
    }

    fn unicode_class(&mut self, start: usize) -> Outcome<String> {
        let name = if self.eat("{") {
            self.until("}").map(String::from)
        } else {
            self.next().map(String::from)
        };
        let name = name.unwrap_or_default();
        let class = match name.strip_prefix('^') {
            Some(name) => format!(r"\P{{{name}}}"),
            None => format!(r"\p{{{name}}}"),
        };
        match regex::Regex::new(&class) {
            Ok(_) => Ok(class),
            Err(_) => Err(self.error("invalid character class range", start)),
        }
    }

    fn character_escape(&mut self, start: usize) -> Outcome<char> {
        let Some(letter) = self.next() else {
            return Err(self.error("trailing backslash at end of expression", self.at));
        };
        let character = match letter {
            '0'..='7' => self.octal(letter),
            'x' => self.hexadecimal(),
            'a' => Some('\x07'),
            'f' => Some('\x0c'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'v' => Some('\x0b'),
            _ => (letter.is_ascii() && !letter.is_ascii_alphanumeric()).then_some(letter),
        };
        character.ok_or_else(|| self.error("invalid escape sequence", start))
    }

    /// A lone digit other than zero would be a back reference, which Go does not have.
    fn octal(&mut self, first: char) -> Option<char> {
        let more = self.rest().chars().take(2).take_while(|c| c.is_digit(8)).count();
        let digits = &self.source[self.at - 1..self.at + more];
        self.at += more;
        char::from_u32(u32::from_str_radix(digits, 8).ok().filter(|_| first == '0' || more > 0)?)
    }

    fn hexadecimal(&mut self) -> Option<char> {
        let digits = if self.eat("{") {
            self.until("}")?.into()
        } else {
            String::from_iter([self.next()?, self.next()?])
        };
        char::from_u32(u32::from_str_radix(&digits, 16).ok().filter(|_| !digits.starts_with('+'))?)
    }

    fn class(&mut self, start: usize) -> Outcome {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.output.push_str(opening);
        loop {
            self.class_member(start)?;
            if self.eat("]") {
                self.output.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self, class_start: usize) -> Outcome {
        let start = self.at;
        if self.rest().strip_prefix("[:").is_some_and(|rest| rest.contains(":]")) {
            self.at += 2;
            let name = self.until(":]").unwrap_or_default();
            if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
                return Err(self.error("invalid character class range", start));
            }
            self.output.push_str(&self.source[start..self.at]);
            return Ok(());
        }
        if self.eat("\\") && self.class_escape(start, true)? {
            return Ok(());
        }
        self.at = start;
        let low = self.class_character(class_start)?;
        self.literal(low);
        if self.rest() != "-" && !self.rest().starts_with("-]") && self.eat("-") {
            let high = self.class_character(class_start)?;
            if high < low {
                return Err(self.error("invalid character class range", start));
            }
            self.output.push('-');
            self.literal(high);
        }
        Ok(())
    }

    fn class_character(&mut self, class_start: usize) -> Outcome<char> {
        match self.next() {
            Some('\\') => self.character_escape(self.at - 1),
            Some(character) => Ok(character),
            None => Err(self.error("missing closing ]", class_start)),
        }
    }
}
