//! One config made ready for the screen, as text or as a table.

use ratatui::layout::Rect;

use super::marks::Marks;
use super::reading::Table;
use super::sheet::Sheet;
use crate::model::{Model, Version};
use crate::paint::{Canvas, Scroller, theme};
use crate::scene::{ancestors, projected};
use helmloupe_analysis::arrivals;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_formats::Dialect;
use helmloupe_text::joined;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PageKey {
    pub version: Version,
    pub config: ConfigId,
    pub trial: Option<&'static Dialect>,
    pub is_table: bool,
    pub width: u16,
}

pub struct Page {
    config: ConfigId,
    dialect: Option<&'static Dialect>,
    pub sheet: Sheet,
    table: Option<Table>,
}

impl Page {
    pub fn of(model: &Model, key: PageKey) -> Self {
        let analysis = &model.scene.analysis;
        let tried = key.trial.map(|dialect| analysis.configs[key.config].read_as(dialect));
        let config = tried.as_ref().unwrap_or(&analysis.configs[key.config]);
        let marks = Marks::of(&model.scene, key.config, config);
        let sheet = Sheet::new(config.text.clone(), marks, model, key.width.into());
        let arrivals = || arrivals(config, analysis.passed_on(key.config), |_, _| true);
        let table = key.is_table.then(|| Table::of(config, &arrivals(), &sheet.hidden));
        Self { config: key.config, dialect: config.dialect(), sheet, table }
    }

    pub fn consumer(&self) -> Option<&'static str> {
        self.dialect.map(|dialect| dialect.name)
    }

    pub fn rows(&self) -> usize {
        self.table.as_ref().map_or(self.sheet.rows.len(), |table| table.settings.len())
    }

    pub fn row_at(&self, at: usize) -> usize {
        self.table.as_ref().map_or_else(|| self.sheet.row_at(at), |table| table.row_at(at))
    }

    pub fn main_piece(&self, row: usize) -> usize {
        let Some(table) = &self.table else { return self.sheet.main_piece(row) };
        let written = table.settings.get(row).map(|it| it.written.clone()).unwrap_or_default();
        let mut runs = self.sheet.text.runs_in(written.clone()).iter();
        runs.find(|run| run.origin.file().is_none())
            .map_or(0, |run| run.range().start)
            .max(written.start)
    }

    /// The byte that is drawn at a column of a row of text.
    pub fn byte_at(&self, row: usize, x: usize) -> Option<usize> {
        let column = x.checked_sub(self.sheet.gutter_width()).filter(|_| self.table.is_none())?;
        let row = self.sheet.rows[row].range.clone();
        Some(self.sheet.spelling().byte_at(row.clone(), column)).filter(|at| *at < row.end)
    }

    pub fn place(&self, scroller: &Scroller) -> String {
        match self.table {
            Some(_) => scroller.place(self.rows()),
            None => format!("line {} of {}", self.sheet.line_of(scroller.at), self.sheet.lines),
        }
    }

    /// `cursor` is there if the pane has the focus. Returns the area of the rows that scroll.
    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        scroller: &mut Scroller,
        cursor: Option<usize>,
    ) -> Rect {
        match &self.table {
            Some(_) if self.dialect.is_none() => {
                canvas.placeholder(area, "It is not known which program reads this, so it is not checked. In this pane, c tries a parser on it.");
            }
            Some(table) => {
                let rows = table.draw_head(canvas, area, model);
                table.draw(canvas, rows, (&self.sheet, model), scroller, cursor.is_some());
                return rows;
            }
            None => self.draw_text(canvas, area, model, scroller, cursor),
        }
        area
    }

    fn draw_text(
        &self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        scroller: &mut Scroller,
        cursor: Option<usize>,
    ) {
        let lit = match cursor {
            Some(at) => std::iter::once(self.sheet.piece_at(at)).collect(),
            None => self.landings(model),
        };
        let window = scroller.window(self.rows(), area.height);
        let number_style = |row| match (row == scroller.at, cursor) {
            (true, Some(_)) => theme::ACCENT.reversed(),
            (true, None) => theme::BOLD,
            (false, _) => theme::DIM,
        };
        canvas
            .rows(area, window.map(|row| self.sheet.draw_row(row, model, &lit, number_style(row))));
    }

    /// Where the traced value lands here.
    fn landings(&self, model: &Model) -> Vec<std::ops::Range<usize>> {
        let analysis = &model.scene.analysis;
        let landings = model.traced.as_ref().map_or(&[][..], |(_, landings)| landings);
        let by_config = landings.chunk_by(|a, b| a.config == b.config);
        let inside = by_config
            .filter(|it| ancestors(analysis, it[0].config).any(|outer| outer == self.config));
        let ranges = inside.flat_map(|landings| {
            let ranges = landings.iter().filter(|it| !it.is_derived()).map(|it| it.range.clone());
            projected(analysis, landings[0].config, self.config, ranges.collect(), true)
        });
        joined(ranges.collect())
    }

    /// One row's line or setting, or all of them.
    pub fn copy(&self, model: &Model, row: Option<usize>) -> Option<String> {
        let (sheet, text) = (&self.sheet, &self.sheet.text);
        let Some(table) = &self.table else {
            let line = row.map(|row| text.line_around(sheet.rows[row].range.start));
            return Some(sheet.spelling().masked(line.unwrap_or(0..text.len())));
        };
        let chosen =
            table.settings.iter().enumerate().filter(|(at, _)| row.is_none_or(|row| row == *at));
        chosen.map(|(_, it)| it.text(sheet, model)).reduce(|lines, line| lines + "\n" + &line)
    }
}
