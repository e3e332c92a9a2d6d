//! HCL's grammar.

use super::lexer::{Kind, Lexer};
use super::syntax::Syntax;
use helmloupe_formats::Reading;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style, Type};
use helmloupe_text::text;

pub fn read(text: &Text, syntax: Syntax) -> Reading {
    let mut parser = Parser { lexer: Lexer::new(text, syntax), syntax };
    let entries = parser.body(1);
    if !parser.lexer.at_end() {
        parser.lexer.unexpected("expected: IDENT | STRING | ASSIGN | LBRACE got: ");
    }
    parser.lexer.finish(Node::map(entries, 0..text.len()))
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    syntax: Syntax,
}

impl Parser<'_> {
    fn has_expressions(&self) -> bool {
        self.syntax != Syntax::Literals
    }

    fn body(&mut self, depth: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        while let Some(key) = self.key(depth) {
            entries.push(self.item(key, depth));
            self.lexer.eat(b',');
        }
        entries
    }

    fn key(&mut self, depth: usize) -> Option<Node> {
        let key = match &self.lexer.token.kind {
            Kind::Word => self.lexer.token.spelling.node(),
            Kind::Literal(node) if node.as_scalar()?.style == Style::DoubleQuoted => node.clone(),
            Kind::Literal(node) if self.has_expressions() && depth > 1 => node.clone(),
            Kind::Sign(b'(') if depth > 1 => {
                let start = self.lexer.token.spelling.start;
                self.group(b')', depth);
                let source = self.lexer.token.spelling.source;
                return Some(Node::string(
                    source.slice(self.lexer.since(start)),
                    Style::Plain,
                    self.lexer.since(start),
                ));
            }
            _ => return None,
        };
        self.lexer.advance();
        Some(key)
    }

    fn item(&mut self, key: Node, depth: usize) -> Entry {
        let is_assigned = self.lexer.eat(b'=') || (depth > 1 && self.lexer.eat(b':'));
        let value = if is_assigned { self.expression(depth) } else { self.block(&key, depth) };
        Entry::new(key, value)
    }

    /// The labels and the body that follow `name`.
    fn block(&mut self, name: &Node, depth: usize) -> Node {
        let start = self.lexer.token.spelling.start;
        if self.lexer.sign() == Some(b'{') {
            return self.object(depth);
        }
        let depth = self.lexer.deeper(depth);
        let Some(label) = self.key(1) else {
            let place = Stretch::new(self.lexer.token.spelling.source, name.range());
            let problem = "' expected start of object ('{') or assignment ('=')";
            self.lexer.fail(place, text!["key '", name.text(), problem]);
            return Node::null(start..start);
        };
        let body = self.block(&label, depth);
        Node::map(vec![Entry::new(label, body)], self.lexer.since(start))
    }

    fn object(&mut self, depth: usize) -> Node {
        let (start, depth) = (self.lexer.token.spelling.start, self.lexer.deeper(depth));
        self.lexer.advance();
        if self.at_comprehension() {
            return self.operands(start, b'}', depth);
        }
        let entries = self.body(depth);
        if !self.lexer.eat(b'}') {
            self.lexer.unexpected("object expected closing RBRACE got: ");
        }
        Node::map(entries, self.lexer.since(start))
    }

    fn list(&mut self, depth: usize) -> Node {
        let (start, depth) = (self.lexer.token.spelling.start, self.lexer.deeper(depth));
        self.lexer.advance();
        if self.at_comprehension() {
            return self.operands(start, b']', depth);
        }
        let mut items = Vec::new();
        while !self.lexer.eat(b']') && self.lexer.error.is_none() {
            if self.lexer.eat(b',') {
                continue;
            }
            items.push(self.expression(depth));
            if !matches!(self.lexer.sign(), Some(b',' | b']')) {
                self.lexer.unexpected("error parsing list, expected comma or list end, got: ");
            }
        }
        Node::list(items, self.lexer.since(start))
    }

    /// Whether this is the `for` of `[for x in …]`, and not a key.
    fn at_comprehension(&self) -> bool {
        let word = self.lexer.token.spelling;
        let after = word.source.as_bytes()[word.end..].trim_ascii_start();
        self.has_expressions()
            && word.bytes() == b"for"
            && after.first().is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
    }

    fn group(&mut self, close: u8, depth: usize) -> Node {
        let (start, depth) = (self.lexer.token.spelling.start, self.lexer.deeper(depth));
        self.lexer.advance();
        self.operands(start, close, depth)
    }

    /// Arguments, an index or a comprehension, of which only the brackets are checked.
    fn operands(&mut self, start: usize, close: u8, depth: usize) -> Node {
        let mut operands = Vec::new();
        while !self.lexer.eat(close) && self.lexer.error.is_none() {
            match self.lexer.sign() {
                Some(sign) if !b"()[]{}".contains(&sign) => self.lexer.advance(),
                _ => operands.push(self.operand(depth)),
            }
        }
        Node::list(operands, self.lexer.since(start))
    }

    fn expression(&mut self, depth: usize) -> Node {
        if !self.has_expressions() {
            return self.operand(depth);
        }
        let (start, mut operands) = (self.lexer.token.spelling.start, Vec::new());
        loop {
            while self.lexer.eat(b'!') || self.lexer.eat(b'-') {}
            operands.push(self.operand(depth + 1));
            while let Some(open @ (b'(' | b'[')) = self.continuing_sign() {
                operands.push(self.group(if open == b'(' { b')' } else { b']' }, depth + 1));
            }
            if self.lexer.error.is_some() || !self.operator() {
                break;
            }
        }
        match operands.as_slice() {
            [only] if only.range().start == start => only.clone(),
            _ => Node::list(operands, self.lexer.since(start)),
        }
    }

    fn continuing_sign(&self) -> Option<u8> {
        self.lexer.sign().filter(|_| !self.lexer.token.starts_line)
    }

    /// Moves past an operator, and tells whether another operand follows.
    fn operator(&mut self) -> bool {
        let is_operator = |sign: u8| b":.?!+-*/%^<>&|=".contains(&sign);
        if !self.lexer.sign().is_some_and(is_operator) {
            // The lexer takes the `-` in `a -1` and the `.` in `a[0].1` for part of the number.
            let token = &self.lexer.token;
            return !token.starts_line && matches!(token.spelling.first(), Some(b'-' | b'.'));
        }
        while self.lexer.sign().is_some_and(is_operator) {
            self.lexer.advance();
        }
        true
    }

    fn operand(&mut self, depth: usize) -> Node {
        let spelling = self.lexer.token.spelling;
        let word = |kind| Node::scalar(spelling.text(), kind, Style::Plain, spelling.range());
        let node = match (&self.lexer.token.kind, spelling.bytes()) {
            (Kind::Sign(b'{'), _) => return self.object(depth),
            (Kind::Sign(b'['), _) => return self.list(depth),
            (Kind::Sign(b'('), _) => return self.group(b')', depth),
            (Kind::Literal(node), [b'"' | b'<' | b'`', ..]) => node.clone(),
            (Kind::Literal(node), _) if node.kind() != Some(Type::String) => node.clone(),
            (Kind::Word, b"true") => word(Type::Bool(true)),
            (Kind::Word, b"false") => word(Type::Bool(false)),
            (Kind::Word, b"null") if self.has_expressions() => word(Type::Null),
            (Kind::Word | Kind::Literal(_), _) if self.has_expressions() => spelling.node(),
            _ => {
                self.lexer.unexpected("Unknown token: ");
                Node::null(spelling.range())
            }
        };
        self.lexer.advance();
        node
    }
}
