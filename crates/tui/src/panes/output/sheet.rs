//! The text of one config, broken into rows of the screen.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::marks::Marks;
use crate::model::Model;
use crate::paint::Spelling;
use crate::paint::theme::{self, Mark, Provenance};
use crate::search;
use helmloupe_text::{Text, overlaps};

pub struct Row {
    pub range: Range<usize>,
    /// `None` where a line goes on: a number there would make it look like a line of the file.
    number: Option<usize>,
}

pub struct Sheet {
    pub text: Text,
    pub hidden: Vec<Range<usize>>,
    pub marks: Marks,
    pub rows: Vec<Row>,
    pub lines: usize,
    shows_invisibles: bool,
}

impl Sheet {
    pub fn new(text: Text, marks: Marks, model: &Model, width: usize) -> Self {
        let body = text.as_bytes().strip_suffix(b"\n").unwrap_or(text.as_bytes());
        let ends = Vec::from_iter(memchr::memchr_iter(b'\n', body).chain([body.len()]));
        let (hidden, shows_invisibles) = (model.hidden_in(&text), model.look.shows_invisibles);
        let mut sheet =
            Self { text, hidden, marks, rows: Vec::new(), lines: ends.len(), shows_invisibles };
        let width = width.saturating_sub(sheet.gutter_width()).max(1);
        let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
        let lines = starts.zip(&ends).zip(1..);
        sheet.rows = lines
            .flat_map(|((start, end), number)| sheet.wrapped(start..*end, number, width))
            .collect();
        sheet
    }

    fn wrapped(
        &self,
        line: Range<usize>,
        number: usize,
        width: usize,
    ) -> impl Iterator<Item = Row> {
        let rows = self.spelling().rows(line, width).into_iter().enumerate();
        rows.map(move |(nth, range)| Row { range, number: (nth == 0).then_some(number) })
    }

    pub fn spelling(&self) -> Spelling<'_> {
        Spelling::new(self.text.as_bytes(), &self.hidden, self.shows_invisibles)
    }

    /// A sign, the number, the mark of the last edit.
    pub fn gutter_width(&self) -> usize {
        self.lines.to_string().len().max(2) + 2
    }

    pub fn row_at(&self, at: usize) -> usize {
        self.rows.partition_point(|row| row.range.start <= at).saturating_sub(1)
    }

    pub fn line_of(&self, row: usize) -> usize {
        self.rows[..=row].iter().rev().find_map(|row| row.number).unwrap_or(1)
    }

    /// The bytes around `at` on its line that have one origin, without white space at the ends.
    pub fn piece_at(&self, at: usize) -> Range<usize> {
        let row = &self.rows[self.row_at(at)].range;
        let run = self.text.runs_in(at..at + 1).first().map_or(at..at + 1, |run| run.range());
        let start = run.start.clamp(row.start, row.end);
        let bytes = &self.text.as_bytes()[start..run.end.clamp(start, row.end)];
        let start = start + bytes.len() - bytes.trim_ascii_start().len();
        start..start + bytes.trim_ascii().len()
    }

    /// Where each piece of a row starts.
    pub fn pieces(&self, row: usize) -> impl DoubleEndedIterator<Item = usize> {
        let row = self.rows[row].range.clone();
        let runs = self.text.runs_in(row.clone()).iter();
        let pieces = runs.map(move |run| self.piece_at(run.range().start.max(row.start)));
        pieces.filter(|piece| !piece.is_empty()).map(|piece| piece.start)
    }

    /// The piece of a row that a user most likely asks about: the last that a value decided.
    pub fn main_piece(&self, row: usize) -> usize {
        let rank = |at: &usize| match self.text.origin_at(*at) {
            Some(origin) if Provenance::of(Some(origin)) != Provenance::Template => 2,
            Some(origin) if origin.file().is_none() => 1,
            _ => 0,
        };
        let best = self.pieces(row).filter(|at| rank(at) > 0).max_by_key(rank);
        best.or(self.pieces(row).next()).unwrap_or(self.rows[row].range.start)
    }

    /// `lit` are the bytes to point out: the cursor's piece, or where the traced value lands.
    pub fn draw_row(
        &self,
        row: usize,
        model: &Model,
        lit: &[Range<usize>],
        number_style: Style,
    ) -> Line<'static> {
        let Row { range, number } = &self.rows[row];
        let with_break = range.start
            ..range.end + usize::from(self.text.as_bytes().get(range.end) == Some(&b'\n'));
        let marks = Vec::from_iter(self.marks.on(&with_break));
        let sign = marks
            .iter()
            .rfind(|mark| **mark != Mark::Changed)
            .map_or(" ".into(), |mark| mark.sign());
        let number = number.map_or("↪".into(), |number| number.to_string());
        let number = Span::styled(format!("{number:>0$}", self.gutter_width() - 2), number_style);
        let changed =
            if marks.contains(&Mark::Changed) { Mark::Changed.sign() } else { " ".into() };
        let matches =
            search::matches(&model.query, self.text.as_bytes(), range.clone(), &self.hidden);
        let style = |glyph: &Range<usize>| {
            let style = match model.look.colours_origins {
                true => Provenance::of(self.text.origin_at(glyph.start)).style(),
                false => self.marks.style(glyph),
            };
            match overlaps(lit, glyph) {
                _ if overlaps(&matches, glyph) => style.patch(theme::MATCH),
                true => style.patch(theme::SELECTED),
                false => style,
            }
        };
        let mut line = Line::from(vec![sign, number, changed]);
        line.extend(self.spelling().line(range.clone(), 0..usize::MAX, style));
        line
    }
}
