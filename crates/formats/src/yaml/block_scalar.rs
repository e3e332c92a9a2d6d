//! Scalars introduced by `|` or `>`.

use std::ops::Range;

use smallvec::SmallVec;

use super::cursor::{Break, Cursor, is_blank};
use super::fault::{Fault, Lexed};
use super::token::Token;
use helmloupe_text::{TextBuilder, leading_spaces};

struct Header {
    folds: bool,
    /// `-` drops the last line break, and `+` keeps the empty lines after it too.
    chomping: Option<u8>,
    indent: Option<usize>,
}

type Breaks = SmallVec<[Break; 4]>;

/// `parent` is the column of the collection that holds the scalar.
pub fn read(
    cursor: &mut Cursor,
    parent: Option<usize>,
    comments: &mut Vec<Range<usize>>,
    token: &mut Token,
    out: &mut TextBuilder,
) -> Lexed<()> {
    let header = header(cursor)?;
    token.range.end = cursor.at;
    cursor.finish_line(token.range.start, comments)?;

    let declared = header.indent.map(|indent| parent.unwrap_or(0) + indent);
    let mut empty_lines = Breaks::new();
    let widest = skip_empty_lines(cursor, declared, &mut empty_lines, token.line)?;
    let margin = declared.unwrap_or_else(|| widest.max(parent.unwrap_or(0) + 1));

    let source = cursor.text;
    let mut last_break: Option<Break> = None;
    let mut last_foldable = false;
    while cursor.column() == margin && cursor.byte() != 0 {
        let foldable = header.folds && !is_blank(cursor.byte());
        match last_break {
            Some(line_break) if line_break.is_separator || !(foldable && last_foldable) => {
                line_break.keep(out, source);
            }
            Some(line_break) if empty_lines.is_empty() => out.push_for(" ", source, line_break.at),
            _ => {}
        }
        empty_lines.drain(..).for_each(|line_break| line_break.keep(out, source));
        out.push_slice(source, cursor.eat_line());
        token.range.end = cursor.at;
        (last_break, last_foldable) = (cursor.eat_break(), foldable);
        skip_empty_lines(cursor, Some(margin), &mut empty_lines, token.line)?;
    }
    let kept = match header.chomping {
        Some(b'-') => 0,
        Some(_) => usize::MAX,
        None => usize::from(last_break.is_some()),
    };
    for line_break in last_break.into_iter().chain(empty_lines).take(kept) {
        line_break.keep(out, source);
    }
    token.text = out.take();
    Ok(())
}

fn header(cursor: &mut Cursor) -> Lexed<Header> {
    let mut header = Header { folds: cursor.byte() == b'>', chomping: None, indent: None };
    loop {
        cursor.at += 1;
        match cursor.byte() {
            sign @ (b'+' | b'-') if header.chomping.is_none() => header.chomping = Some(sign),
            b'0' if header.indent.is_none() => {
                return Err(cursor.fault("found an indentation indicator equal to 0"));
            }
            digit @ b'1'..=b'9' if header.indent.is_none() => {
                header.indent = Some(usize::from(digit - b'0'));
            }
            _ => return Ok(header),
        }
    }
}

/// Moves past the indentation of the next line that holds something. Gives the widest one seen.
fn skip_empty_lines(
    cursor: &mut Cursor,
    margin: Option<usize>,
    breaks: &mut Breaks,
    began: usize,
) -> Lexed<usize> {
    let (margin, mut widest) = (margin.unwrap_or(usize::MAX), 0);
    loop {
        cursor.at += leading_spaces(cursor.rest()).min(margin);
        widest = widest.max(cursor.column());
        if cursor.byte() == b'\t' && cursor.column() < margin {
            let problem = "found a tab character where an indentation space is expected";
            return Err(Fault::in_token(problem, cursor.character(), cursor.line, began));
        }
        match cursor.eat_break() {
            Some(line_break) => breaks.push(line_break),
            None => return Ok(widest),
        }
    }
}
