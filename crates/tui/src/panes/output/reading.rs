//! What the consumer reads, as a table: the key, the value written, the value read.

use std::ops::Range;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::sheet::Sheet;
use crate::model::Model;
use crate::paint::theme::{self, Mark};
use crate::paint::{BULLETS, Canvas, Scroller, on_one_line, tail, wrapped};
use helmloupe_analysis::Arrival;
use helmloupe_analysis::consumer::Config;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Segment, Text, ValuePath, overlaps};

pub struct Setting {
    key: String,
    /// What spells it, and all of each value that did not arrive.
    pub written: Range<usize>,
    node: Node,
    is_mismatch: bool,
}

#[derive(Default)]
pub struct Table {
    pub settings: Vec<Setting>,
    /// In the consumer's words, and on which line.
    error: Option<(Text, usize)>,
    longest_key: usize,
}

impl Table {
    pub fn of(config: &Config, arrivals: &[Arrival], hidden: &[Range<usize>]) -> Self {
        let Some(dialect) = config.dialect() else { return Self::default() };
        let damaged = Vec::from_iter(arrivals.iter().filter(|arrival| arrival.fate.is_damage()));
        // A secret that breaks out of its place can become a key.
        let mut secret_keys = Vec::new();
        for document in &config.reading.documents {
            document.walk(&mut |key, _| {
                secret_keys.extend(key.filter(|it| overlaps(hidden, &it.range())))
            });
        }
        let masked = |segment: Segment| match &segment {
            Segment::Key(name)
                if secret_keys.iter().any(|it| it.text().to_str().eq_ignore_ascii_case(name)) =>
            {
                Segment::Key(BULLETS.into())
            }
            _ => segment,
        };
        let setting = |helmloupe_dialects::Setting { path, node }: helmloupe_dialects::Setting<
            '_,
        >| {
            let own = node.range();
            let touching =
                damaged.iter().filter(|it| it.range.start <= own.end && own.start <= it.range.end);
            let written = touching.clone().fold(own.clone(), |all, it| {
                all.start.min(it.range.start)..all.end.max(it.range.end)
            });
            let key =
                path.into_iter().map(masked).collect::<ValuePath>().to_string().replace("\\.", ".");
            Setting { key, written, node: node.clone(), is_mismatch: touching.count() > 0 }
        };
        let settings = config
            .reading
            .documents
            .iter()
            .flat_map(|document| helmloupe_dialects::settings(dialect, document));
        let settings = Vec::from_iter(settings.map(setting));
        let error = config.reading.error.as_ref();
        Self {
            longest_key: settings.iter().map(|setting| setting.key.width()).max().unwrap_or(0),
            error: error.map(|it| (it.message.clone(), config.text.line_at(it.range.start))),
            settings,
        }
    }

    /// The row of the setting at a byte, or of the one that starts nearest to it.
    pub fn row_at(&self, at: usize) -> usize {
        let distance = |it: &Setting| {
            if it.written.contains(&at) { 0 } else { 1 + it.written.start.abs_diff(at) }
        };
        (0..self.settings.len()).min_by_key(|row| distance(&self.settings[*row])).unwrap_or(0)
    }

    /// Draws the consumer's error and the titles, and returns the room that is left.
    pub fn draw_head(&self, canvas: &mut Canvas<'_>, area: Rect, model: &Model) -> Rect {
        let mut head = Vec::new();
        if let Some((message, line)) = &self.error {
            let message = model.message(message);
            let refusal = Span::styled(format!(" ✗ refused at line {line}: "), theme::BAD.bold());
            head = wrapped(vec![refusal, Span::styled(message, theme::BAD)], area.width.into(), 3);
            head.truncate(usize::from(area.height) / 2);
        }
        let height = u16::try_from(head.len()).unwrap_or_default();
        let parts = [Constraint::Length(height), Constraint::Length(1), Constraint::Fill(1)];
        let [error, titles, rest] = Layout::vertical(parts).areas(area);
        canvas.rows(error, head);
        let read = if self.error.is_some() { "read until then" } else { "read" };
        for (cell, title) in self.cells(titles).into_iter().zip(["", "key", "written", "", read]) {
            canvas.row(cell, 0, Span::styled(title, theme::DIM.underlined()));
        }
        rest
    }

    fn cells(&self, row: Rect) -> [Rect; 5] {
        let key =
            u16::try_from(self.longest_key + 1).unwrap_or(u16::MAX).min(row.width * 2 / 5).max(4);
        let widths = [
            Constraint::Length(3),
            Constraint::Length(key),
            Constraint::Fill(1),
            Constraint::Length(3),
            Constraint::Fill(1),
        ];
        Layout::horizontal(widths).areas(row)
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        (sheet, model): (&Sheet, &Model),
        scroller: &mut Scroller,
        has_focus: bool,
    ) {
        for (at, row) in scroller.window(self.settings.len(), area.height).zip(area.rows()) {
            let (setting, [sign, key, written, unequal, read]) =
                (&self.settings[at], self.cells(row));
            let mark = sheet.marks.on(&setting.written).rfind(|mark| *mark != Mark::Comment);
            let style = mark.map_or(theme::PLAIN, Mark::style);
            canvas.row(sign, 0, vec![" ".into(), mark.map_or(" ".into(), Mark::sign)]);
            canvas.row(
                key,
                0,
                Span::styled(
                    tail(&on_one_line(&setting.key), usize::from(key.width).saturating_sub(1)),
                    theme::KEY,
                ),
            );
            let typed = setting.as_typed(sheet, model);
            let is_mismatch = setting.is_mismatch || typed.is_some();
            let text = typed.unwrap_or_else(|| setting.as_written(sheet));
            canvas.row(written, 0, Span::styled(text, style));
            if is_mismatch {
                canvas.row(unequal, 0, Span::styled(" ≠", theme::BAD.bold()));
            }
            let style = if is_mismatch { theme::BAD.bold() } else { theme::PLAIN };
            let kind = Span::styled(setting.kind(), theme::DIM);
            canvas.row(
                read,
                0,
                Line::from(vec![Span::styled(setting.as_read(sheet, model), style), kind]),
            );
            if at == scroller.at {
                canvas.select(row, 0, has_focus);
            }
        }
    }
}

impl Setting {
    /// What the user typed, if the setting is one value and Helm already loaded it as another.
    fn as_typed(&self, sheet: &Sheet, model: &Model) -> Option<String> {
        let runs = sheet.text.runs_in(self.written.clone()).iter();
        let mut paths = runs.filter_map(|run| run.origin.value()).map(|value| &value.path);
        let path = paths.next().filter(|first| paths.all(|other| other == *first))?;
        let typed = model.typed_otherwise(path)?;
        match overlaps(&sheet.hidden, &self.written) {
            true => Some(BULLETS.into()),
            false => Some(typed).filter(|typed| *self.node.text().to_str() != **typed),
        }
    }

    fn as_written(&self, sheet: &Sheet) -> String {
        const LONGEST: usize = 400;
        let Range { start, end } = self.written;
        on_one_line(&sheet.spelling().masked(start..end.min(start + LONGEST).min(sheet.text.len())))
    }

    fn as_read(&self, sheet: &Sheet, model: &Model) -> String {
        match self.node.kind() {
            _ if overlaps(&sheet.hidden, &self.written) => {
                let read = model.shown(self.node.text());
                if read.contains(BULLETS) { read } else { BULLETS.into() }
            }
            Some(Type::String) => model.shown(self.node.text()),
            _ => helmloupe_dialects::Setting { path: Vec::new(), node: &self.node }
                .json_value()
                .to_string(),
        }
    }

    fn kind(&self) -> &'static str {
        match self.node.kind() {
            Some(Type::Bool(_)) => " bool",
            Some(Type::Int(_) | Type::Uint(_) | Type::Float(_)) => " number",
            Some(Type::String) if self.node.text().is_empty() => "empty",
            _ => "",
        }
    }

    pub fn text(&self, sheet: &Sheet, model: &Model) -> String {
        format!("{} = {}", self.key, self.as_read(sheet, model))
    }
}
