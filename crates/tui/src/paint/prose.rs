//! Fitting messages and names into a width.

use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use helmloupe_analysis::MASK;
use helmloupe_report::inert;

/// Stands for a secret. The reports' asterisks would be mistaken for what a user types.
pub const BULLETS: &str = "••••••••";

pub fn with_bullets(masked: &str) -> String {
    masked.replace(MASK, BULLETS)
}

/// A masked value or message for one row, with its line breaks and tabs as signs.
pub fn on_one_line(masked: &str) -> String {
    const LONGEST: usize = 2000;
    let start = &masked[..masked.floor_char_boundary(LONGEST)];
    with_bullets(&inert(start)).replace('\n', "↵").replace('\t', "→")
}

/// The longest start of `text` that fits.
fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    let is_beyond = |(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used > width
    };
    text.char_indices().find(is_beyond).map_or(text, |(at, _)| &text[..at])
}

/// The end of a name, which is the part that tells paths apart.
pub fn tail(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let backwards: String = text.chars().rev().collect();
    head(&backwards, width.saturating_sub(1)).chars().chain(['…']).rev().collect()
}

/// The line, ending in `…` if it does not fit.
pub fn clipped(mut line: Line<'static>, width: usize) -> Line<'static> {
    if line.width() <= width {
        return line;
    }
    let mut room = width.saturating_sub(1);
    for span in std::mem::take(&mut line.spans) {
        if span.width() > room {
            line.push_span(Span::styled(format!("{}…", head(&span.content, room)), span.style));
            break;
        }
        room -= span.width();
        line.push_span(span);
    }
    line
}

/// Breaks at spaces, and inside a word only if it fills a row. Later rows start at `indent`.
pub fn wrapped(spans: Vec<Span<'static>>, width: usize, indent: usize) -> Vec<Line<'static>> {
    let width = width.max(4);
    let indent = indent.min(width / 2);
    let (mut rows, mut row) = (Vec::new(), Line::default());
    let mut end_row = |row: &mut Line<'static>| {
        rows.push(std::mem::replace(row, Line::from(" ".repeat(indent))));
    };
    for span in spans {
        for word in span.content.replace('\t', "  ").split_inclusive([' ', '\n']) {
            let mut rest = word.trim_end_matches('\n');
            while row.width() + rest.trim_end().width() > width {
                if rest.trim_end().width() > width - indent {
                    let fits = head(rest, width.saturating_sub(row.width()));
                    row.push_span(Span::styled(fits.to_owned(), span.style));
                    rest = &rest[fits.len()..];
                }
                end_row(&mut row);
            }
            // A space past the edge would make the row look cut.
            let rest = if row.width() + rest.width() > width { rest.trim_end() } else { rest };
            row.push_span(Span::styled(rest.to_owned(), span.style));
            if word.ends_with('\n') {
                end_row(&mut row);
            }
        }
    }
    end_row(&mut row);
    rows
}

#[cfg(test)]
mod tests {
    use super::{clipped, tail, wrapped};

    #[test]
    fn wide_characters_are_never_cut_in_half() {
        assert_eq!(clipped("日本語です".into(), 6).to_string(), "日本…");
        assert_eq!(tail("日本語です", 6), "…です");
    }

    #[test]
    fn rows_break_at_spaces_and_inside_words_that_fill_one() {
        let rows = wrapped(vec!["see a/very/long/path now\nthen".into()], 10, 2);
        let rows: Vec<_> = rows.iter().map(|row| row.to_string().trim_end().to_owned()).collect();
        assert_eq!(rows, ["see a/very", "  /long/pa", "  th now", "  then"]);
        assert_eq!(wrapped(vec!["just full next".into()], 9, 0)[0].to_string(), "just full");
    }
}
