//! Putting the details together from prose, named fields and lines of source.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::model::Model;
use crate::paint::theme::{self, Mark};
use crate::paint::{Spelling, tail, wrapped};
use helmloupe_lint::finding::Finding;

/// The room for the name of a field.
const NAME_WIDTH: usize = 10;

pub struct Writer<'a> {
    pub model: &'a Model,
    /// Without the margins.
    width: usize,
    /// How many lines of source to show on either side of a place.
    context: usize,
    lines: Vec<Line<'static>>,
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model, area: Rect) -> Self {
        let context = (usize::from(area.height).saturating_sub(8) / 4).min(3);
        Self { model, width: usize::from(area.width).saturating_sub(2), context, lines: Vec::new() }
    }

    pub fn finish(self) -> Vec<Line<'static>> {
        self.lines
    }

    fn push(&mut self, mut line: Line<'static>) {
        line.spans.insert(0, " ".into());
        self.lines.push(line);
    }

    pub fn gap(&mut self) {
        self.lines.push(Line::default());
    }

    pub fn prose(&mut self, spans: Vec<Span<'static>>) {
        wrapped(spans, self.width, 0).into_iter().for_each(|line| self.push(line));
    }

    pub fn field(&mut self, name: &str, mut spans: Vec<Span<'static>>) {
        spans.insert(0, Span::styled(format!("{name:NAME_WIDTH$}"), theme::DIM));
        wrapped(spans, self.width, NAME_WIDTH).into_iter().for_each(|line| self.push(line));
    }

    /// A finding in one sentence.
    pub fn mention(&mut self, finding: &Finding) {
        let message =
            Span::styled(self.model.message(&finding.message), theme::severity(finding.severity));
        self.prose(vec![Mark::of(finding.severity).sign(), " ".into(), message]);
    }

    /// A field that names a place, on one row.
    pub fn place(&mut self, name: &str, place: &str) {
        self.field(name, vec![self.fitted(place).into()]);
    }

    /// As much of the end of a place as one row of a field holds.
    pub fn fitted(&self, place: &str) -> String {
        tail(place, self.width.saturating_sub(NAME_WIDTH))
    }

    /// The lines around a span, with its bytes in `style`. They are cut, never wrapped.
    pub fn source(&mut self, span: &helmloupe_text::Span, style: Style, label: Option<String>) {
        let (file, line, marked) = (&span.file, span.start().line, span.range());
        let hidden = self.model.hidden_in_file(file);
        let spelling = Spelling::new(file.bytes(), &hidden, self.model.look.shows_invisibles);
        let last = file.position(file.bytes().len().saturating_sub(1)).line.max(line);
        let numbers = line.saturating_sub(self.context).max(1)..=last.min(line + self.context);
        let digits = numbers.end().to_string().len();
        let own = file.line_range(line);
        let column = |at: usize| spelling.width(own.start..at.min(own.end));
        let (from, to) = (column(marked.start), column(marked.end));
        let room = self.width.saturating_sub(digits + 2);
        let left = (to + 1).saturating_sub(room).min(from.saturating_sub(2));
        let style_of =
            |glyph: &Range<usize>| match marked.start < glyph.end && glyph.start < marked.end {
                true => style,
                false if own.contains(&glyph.start) => theme::PLAIN,
                false => theme::DIM,
            };
        self.push(Line::styled(tail(&self.model.place(span), self.width), theme::ACCENT));
        for number in numbers {
            let gutter = format!("{number:>digits$}│{}", if left > 0 { '‹' } else { ' ' });
            let mut row = Line::from(Span::styled(gutter, theme::DIM));
            row.extend(spelling.line(file.line_range(number), left..left + room + 8, style_of));
            self.push(row);
            if let Some(label) = label.as_ref().filter(|_| number == line) {
                let indent =
                    (digits + 2 + from - left).min(self.width.saturating_sub(label.len() + 2));
                self.prose(vec![
                    " ".repeat(indent).into(),
                    Span::styled(format!("^ {label}"), style.not_underlined()),
                ]);
            }
        }
    }
}
