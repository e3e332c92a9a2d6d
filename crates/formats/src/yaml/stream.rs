//! Reading the documents of a text, one after another.

use super::Flavor;
use super::cursor::Cursor;
use super::encoding::Unreadable;
use super::lexer::Lexer;
use super::parser::Parser;
use crate::Reading;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FirstDocument,
    /// The first document, with its deep strings checked and then left out.
    Outline,
    Stream,
}

/// Most programs load their config with `Unmarshal`, so a fault after the first document harms
/// nobody. Later documents are still given if they are sound, for the programs that do read on.
pub fn read_config(text: &Text, flavor: Flavor) -> Reading {
    let stream = parse(text, flavor, Extent::Stream);
    if stream.error.is_none() { stream } else { parse(text, flavor, Extent::FirstDocument) }
}

pub fn parse(text: &Text, flavor: Flavor, extent: Extent) -> Reading {
    let unreadable = Unreadable::first_in(text.as_bytes());
    let length = unreadable.as_ref().map_or(text.len(), |unreadable| unreadable.at);
    let mut parser = Parser::new(Lexer::new(Cursor::new(text, length), flavor), flavor);
    parser.blank =
        (extent == Extent::Outline).then(|| Node::string(Text::EMPTY, Style::Plain, 0..0));
    let mut documents = Vec::new();
    while let Some(root) = parser.document(documents.is_empty()) {
        if extent == Extent::Outline && parser.needs_whole_tree() {
            return parse(text, flavor, Extent::FirstDocument);
        }
        parser.meaning.finish_document(&root);
        documents.push(root);
        let failed = parser.lexer.fault.is_some() || parser.meaning.error.is_some();
        if failed || extent != Extent::Stream {
            break;
        }
    }
    let Parser { lexer, meaning, .. } = parser;
    let fault = unreadable.and_then(|byte| byte.met_by(lexer.cursor.at)).or(lexer.fault);
    let error = fault.map(|fault| fault.into_error(flavor)).or(meaning.error);
    Reading { documents, comments: lexer.comments, expansions: Vec::new(), error }
}
