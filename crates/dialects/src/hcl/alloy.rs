//! Grafana Alloy's grammar. As in Go, a line break after a name, a literal or a closing bracket
//! ends the statement, so a list that goes on needs a comma.

use super::lexer::{Kind, Lexer};
use super::syntax::Syntax;
use helmloupe_formats::Reading;
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style, Type};

/// The longer ones first.
const OPERATORS: [&str; 14] =
    ["||", "&&", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "^"];

pub fn read(text: &Text) -> Reading {
    let mut parser = Parser { lexer: Lexer::new(text, Syntax::Alloy) };
    let entries = parser.body(1);
    if !parser.lexer.at_end() {
        parser.lexer.unexpected("expected identifier, got ");
    }
    parser.lexer.finish(Node::map(entries, 0..text.len()))
}

struct Parser<'a> {
    lexer: Lexer<'a>,
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Parser<'_> {
    fn start(&self) -> usize {
        self.lexer.token.spelling.start
    }

    fn eat_on_this_line(&mut self, sign: u8) -> bool {
        !self.lexer.token.starts_line && self.lexer.eat(sign)
    }

    fn expect(&mut self, sign: u8) {
        if !self.eat_on_this_line(sign) {
            self.lexer.unexpected(&format!("expected {} on this line, got ", char::from(sign)));
        }
    }

    /// Takes a name or a string.
    fn name(&mut self) -> Option<Node> {
        let token = &self.lexer.token;
        let name = match &token.kind {
            Kind::Word => token.spelling.node(),
            Kind::Literal(node) if matches!(token.spelling.first(), Some(b'"' | b'`')) => {
                node.clone()
            }
            _ => return None,
        };
        self.lexer.advance();
        Some(name)
    }

    fn body(&mut self, depth: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        while matches!(self.lexer.token.kind, Kind::Word) {
            entries.push(self.statement(depth));
            let lexer = &mut self.lexer;
            if !(lexer.token.starts_line || lexer.at_end() || lexer.sign() == Some(b'}')) {
                lexer.unexpected("expected TERMINATOR, got ");
            }
        }
        entries
    }

    fn statement(&mut self, depth: usize) -> Entry {
        let name = self.lexer.token.spelling;
        self.lexer.advance();
        if self.eat_on_this_line(b'=') {
            if name.bytes().contains(&b'.') {
                self.lexer.fail(name, "an attribute's name may not have a \".\"");
            }
            return Entry::new(name.node(), self.expression(depth));
        }
        let token = self.lexer.token.clone();
        let has_label = token.spelling.starts_with("\"") && !token.starts_line;
        let Some(label) = has_label.then(|| self.name()).flatten() else {
            return Entry::new(name.node(), self.block(depth));
        };
        if !label.text().is_empty() && !is_identifier(&label.text().to_str()) {
            self.lexer.fail(token.spelling, "expected block label to be a valid identifier");
        }
        let labelled = vec![Entry::new(label, self.block(depth + 1))];
        Entry::new(name.node(), Node::map(labelled, self.lexer.since(token.spelling.start)))
    }

    fn block(&mut self, depth: usize) -> Node {
        let (start, depth) = (self.start(), self.lexer.deeper(depth));
        self.expect(b'{');
        let entries = self.body(depth);
        if !self.lexer.eat(b'}') {
            self.lexer.unexpected("expected }, got ");
        }
        Node::map(entries, self.lexer.since(start))
    }

    /// From an opening bracket to `close`.
    fn sequence<T>(&mut self, close: u8, depth: usize, item: fn(&mut Self, usize) -> T) -> Vec<T> {
        let (depth, mut items) = (self.lexer.deeper(depth), Vec::new());
        self.lexer.advance();
        while !self.lexer.eat(close) && self.lexer.error.is_none() {
            items.push(item(self, depth));
            if self.eat_on_this_line(close) {
                break;
            }
            if !self.eat_on_this_line(b',') {
                self.lexer.unexpected("missing ',' before ");
            }
        }
        items
    }

    fn field(&mut self, depth: usize) -> Entry {
        let spelling = self.lexer.token.spelling;
        let is_one_name =
            !matches!(self.lexer.token.kind, Kind::Word) || !spelling.bytes().contains(&b'.');
        let name = is_one_name.then(|| self.name()).flatten().unwrap_or_else(|| {
            self.lexer.unexpected("expected field name (string or identifier), got ");
            spelling.node()
        });
        self.expect(b'=');
        Entry::new(name, self.expression(depth))
    }

    fn expression(&mut self, depth: usize) -> Node {
        let (start, mut operands) = (self.start(), Vec::new());
        loop {
            while self.lexer.eat(b'!') || self.lexer.eat(b'-') {}
            operands.push(self.operand(depth + 1));
            while let Some(part) = self.suffix(depth + 1) {
                operands.push(part);
            }
            if !self.operator() {
                break;
            }
        }
        match operands.as_slice() {
            [only] if only.range().start == start => only.clone(),
            _ => Node::list(operands, self.lexer.since(start)),
        }
    }

    /// Arguments, an index or a field's name.
    fn suffix(&mut self, depth: usize) -> Option<Node> {
        match self.lexer.sign().filter(|_| !self.lexer.token.starts_line)? {
            b'(' => Some(self.list(b')', depth)),
            b'[' => Some(self.enclosed(b']', depth)),
            b'.' => {
                self.lexer.advance();
                Some(self.operand(depth))
            }
            _ => None,
        }
    }

    /// Moves past an operator, and tells whether another operand follows.
    fn operator(&mut self) -> bool {
        let token = self.lexer.token.clone();
        let rest = &token.spelling.source.as_bytes()[token.spelling.start..];
        let found = OPERATORS.iter().find(|it| rest.starts_with(it.as_bytes()));
        let Some(operator) = found.filter(|_| !token.starts_line && !self.lexer.at_end()) else {
            return false;
        };
        // The lexer takes the `-` in `a -1` for part of the number.
        if self.lexer.sign().is_some() {
            operator.bytes().for_each(|_| self.lexer.advance());
        }
        true
    }

    fn list(&mut self, close: u8, depth: usize) -> Node {
        let start = self.start();
        let items = self.sequence(close, depth, Self::expression);
        Node::list(items, self.lexer.since(start))
    }

    fn enclosed(&mut self, close: u8, depth: usize) -> Node {
        let (start, depth) = (self.start(), self.lexer.deeper(depth));
        self.lexer.advance();
        let inner = self.expression(depth);
        self.expect(close);
        Node::list(vec![inner], self.lexer.since(start))
    }

    fn operand(&mut self, depth: usize) -> Node {
        let spelling = self.lexer.token.spelling;
        let word = |kind| Node::scalar(spelling.text(), kind, Style::Plain, spelling.range());
        let node = match (&self.lexer.token.kind, spelling.bytes()) {
            (Kind::Sign(b'{'), _) => {
                let fields = self.sequence(b'}', depth, Self::field);
                return Node::map(fields, self.lexer.since(spelling.start));
            }
            (Kind::Sign(b'['), _) => return self.list(b']', depth),
            (Kind::Sign(b'('), _) => return self.enclosed(b')', depth),
            (Kind::Word, b"true") => word(Type::Bool(true)),
            (Kind::Word, b"false") => word(Type::Bool(false)),
            (Kind::Word, b"null") => word(Type::Null),
            (Kind::Word, _) => spelling.node(),
            // It has no hexadecimal numbers.
            (Kind::Literal(node), bytes) if !matches!(bytes, [b'0', b'x' | b'X', ..]) => {
                node.clone()
            }
            _ => {
                self.lexer.unexpected("expected expression, got ");
                Node::null(spelling.range())
            }
        };
        self.lexer.advance();
        node
    }
}
