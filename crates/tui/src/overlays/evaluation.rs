//! The box above the expression prompt, with what the expression prints.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::model::Model;
use crate::paint::theme::{self, Provenance};
use crate::paint::{Canvas, Heading, Spelling, wrapped};
use helmloupe_text::Text;

const MOST_WORD_ROWS: usize = 3;
const ADVICE: &str = "Type a pipeline such as .Values.image | toYaml, or any text with {{ }} in it. \
                      The chart's own templates can be included.";

pub fn draw(
    canvas: &mut Canvas<'_>,
    screen: Rect,
    result: Option<&Result<Text, Text>>,
    words: &[String],
    model: &Model,
) {
    let (width, most) =
        (usize::from(screen.width).saturating_sub(4), usize::from(screen.height) * 2 / 3);
    let mut lines = match result {
        None => wrapped(vec![Span::styled(ADVICE, theme::DIM)], width, 0),
        Some(Err(error)) => {
            wrapped(vec![Span::styled(format!("✗ {}", model.message(error)), theme::BAD)], width, 2)
        }
        Some(Ok(text)) if text.is_empty() => vec![Line::styled("It prints nothing.", theme::DIM)],
        Some(Ok(text)) => printed(text, model, width, most + 1),
    };
    let place = if lines.len() > most { "cut short".into() } else { String::new() };
    lines.truncate(most);
    if !words.is_empty() {
        let words = Span::styled(model.name(words.join("  ")), theme::KEY);
        let words = wrapped(vec![Span::styled("Tab  ", theme::ACCENT.bold()), words], width, 5);
        lines.extend([Line::default()].into_iter().chain(words.into_iter().take(MOST_WORD_ROWS)));
    }
    let height = u16::try_from(lines.len() + 2).unwrap_or(u16::MAX).min(screen.height);
    let area = Rect { y: screen.bottom() - height, height, ..screen };
    canvas.clear(area);
    canvas.rows(area.inner(ratatui::layout::Margin::new(2, 1)), lines);
    canvas.border(area, Heading { place, ..Heading::titled("Result") }, true);
}

fn printed(text: &Text, model: &Model, width: usize, most: usize) -> Vec<Line<'static>> {
    let hidden = model.hidden_in(text);
    let spelling = Spelling::new(text.as_bytes(), &hidden, model.look.shows_invisibles);
    let style = |glyph: &std::ops::Range<usize>| match Provenance::of(text.origin_at(glyph.start)) {
        origin if model.look.colours_origins => origin.style(),
        _ => theme::PLAIN,
    };
    let next = |line: &std::ops::Range<usize>| {
        (line.end + 1 < text.len()).then(|| text.line_around(line.end + 1))
    };
    let lines = std::iter::successors(Some(text.line_around(0)), next);
    let rows =
        lines.flat_map(|line| spelling.rows(line, width.saturating_sub(1)).into_iter().enumerate());
    let row = |(nth, range)| {
        let mut row = Line::from(Span::styled(if nth > 0 { "↪" } else { "" }, theme::DIM));
        row.extend(spelling.line(range, 0..usize::MAX, style));
        row
    };
    rows.take(most).map(row).collect()
}
