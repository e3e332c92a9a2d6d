//! One frame under way: its cells, its cursor, and what a click on it does.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{BorderType, Clear, Widget};

use super::{clipped, theme, wrapped};
use crate::action::Action;
use helmloupe_report::inert;

pub struct Canvas<'a> {
    cells: &'a mut Buffer,
    pub cursor: Option<Position>,
    /// Later ones lie on top.
    pub buttons: Vec<(Rect, Action)>,
}

pub struct Tab {
    pub name: String,
    pub is_open: bool,
    pub action: Action,
}

/// What is written on a pane's border.
#[derive(Default)]
pub struct Heading {
    pub title: Line<'static>,
    pub tabs: Vec<Tab>,
    /// At the bottom left.
    pub note: Line<'static>,
    /// At the bottom right: where the cursor is.
    pub place: String,
}

impl Heading {
    pub fn titled(title: impl Into<Line<'static>>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn of_list(filter: &str, place: String) -> Self {
        let note = if filter.is_empty() { String::new() } else { format!("/{filter}") };
        Self { note: Line::styled(note, theme::CAUTION), place, ..Self::default() }
    }
}

impl<'a> Canvas<'a> {
    pub fn new(cells: &'a mut Buffer) -> Self {
        Self { cells, cursor: None, buttons: Vec::new() }
    }

    /// Draws one row of an area, cut to fit, and returns what is left of the row.
    pub fn row(&mut self, area: Rect, y: usize, line: impl Into<Line<'static>>) -> Rect {
        let Some(mut row) = self.row_of(area, y) else { return Rect::default() };
        let line = clipped(line.into(), row.width.into());
        let (end, _) = self.cells.set_line(row.x, row.y, &line, row.width);
        (row.width, row.x) = (row.right().saturating_sub(end), end);
        row
    }

    fn row_of(&self, area: Rect, y: usize) -> Option<Rect> {
        area.intersection(self.cells.area).rows().nth(y).filter(|row| !row.is_empty())
    }

    /// Draws at the right end of a row, if it fits, and returns what is left of the row.
    pub fn row_end(&mut self, area: Rect, y: usize, line: impl Into<Line<'static>>) -> Rect {
        let (line, row) = (line.into(), self.row_of(area, y).unwrap_or_default());
        let width = u16::try_from(line.width()).unwrap_or(u16::MAX);
        let Some(rest) = row.width.checked_sub(width) else { return row };
        self.row(Rect { x: row.x + rest, width, ..row }, 0, line);
        Rect { width: rest, ..row }
    }

    /// Draws something to click at the start of a row, and returns what is left of the row.
    pub fn button(&mut self, row: Rect, line: impl Into<Line<'static>>, action: Action) -> Rect {
        let rest = self.row(row, 0, line);
        self.buttons.push((Rect { width: row.width - rest.width, height: 1, ..row }, action));
        rest
    }

    pub fn rows(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'static>>) {
        for (y, line) in lines.into_iter().take(area.height.into()).enumerate() {
            self.row(area, y, line);
        }
    }

    /// Says why a pane is empty.
    pub fn placeholder(&mut self, area: Rect, text: impl Into<String>) {
        let area = area.inner(Margin::new(1, 0));
        self.rows(area, wrapped(vec![Span::styled(text.into(), theme::DIM)], area.width.into(), 0));
    }

    /// Shows a row of a list as the chosen one.
    pub fn select(&mut self, area: Rect, y: usize, has_focus: bool) {
        let Some(row) = self.row_of(area, y) else { return };
        self.row(row, 0, Span::styled("▌", theme::ACCENT.not_dim()));
        let bar = Style::new().fg(Color::Reset).not_dim().reversed();
        let rest = Rect { x: row.x + 1, width: row.width - 1, ..row };
        self.cells.set_style(rest, if has_focus { bar } else { theme::BOLD });
    }

    pub fn restyle(&mut self, area: Rect, style: Style) {
        self.cells.set_style(area, style);
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area.intersection(self.cells.area), self.cells);
    }

    /// The area inside the border of a pane.
    pub fn inside(area: Rect) -> Rect {
        area.inner(Margin::new(1, 1))
    }

    pub fn border(&mut self, area: Rect, heading: Heading, has_focus: bool) {
        let (kind, style) = match has_focus {
            true => (BorderType::Thick, theme::ACCENT),
            false => (BorderType::Rounded, theme::DIM),
        };
        self.frame(area, kind, style);
        let (edges, bottom) = (area.inner(Margin::new(1, 0)), area.height.saturating_sub(1).into());
        let title = if has_focus { theme::ACCENT.bold() } else { theme::BOLD };
        let rest = self.row(edges, 0, padded(heading.title).patch_style(title));
        self.tabs(rest, heading.tabs);
        let rest = self.row(edges, bottom, padded(heading.note));
        self.row_end(rest, 0, padded(heading.place.into()).patch_style(theme::DIM));
    }

    /// ratatui's `Block` would visit every cell inside too, which was a quarter of a frame's time.
    fn frame(&mut self, area: Rect, kind: BorderType, style: Style) {
        let (area, lines) = (area.intersection(self.cells.area), kind.to_border_set());
        if area.is_empty() {
            return;
        }
        let (left, top, right, bottom) = (area.x, area.y, area.right() - 1, area.bottom() - 1);
        let across = (left..right)
            .flat_map(|x| [(x, top, lines.horizontal_top), (x, bottom, lines.horizontal_bottom)]);
        let down = (top..bottom)
            .flat_map(|y| [(left, y, lines.vertical_left), (right, y, lines.vertical_right)]);
        let corners = [
            (right, bottom, lines.bottom_right),
            (right, top, lines.top_right),
            (left, bottom, lines.bottom_left),
            (left, top, lines.top_left),
        ];
        for (x, y, symbol) in across.chain(down).chain(corners) {
            self.cells[(x, y)].set_symbol(symbol).set_style(style);
        }
    }

    /// Leaves out the first tabs, if the open one would not fit otherwise.
    fn tabs(&mut self, mut row: Rect, tabs: Vec<Tab>) {
        let label = |tab: &Tab| match tab.is_open {
            true => Line::styled(format!("[{}]", tab.name), upright().bold()),
            false => Line::styled(format!(" {} ", tab.name), upright().dim()),
        };
        let open = tabs.iter().position(|tab| tab.is_open).unwrap_or(0);
        let width =
            |from: usize| tabs[from..=open].iter().map(|it| label(it).width()).sum::<usize>();
        let first = (0..open).find(|from| width(*from) <= row.width.into()).unwrap_or(open);
        for tab in &tabs[first..] {
            if !tab.is_open && label(tab).width() > row.width.into() {
                break;
            }
            row = self.button(row, label(tab), tab.action);
        }
    }

    /// The last word on every cell, whichever pane drew it.
    pub fn finish(&mut self, has_colour: bool) {
        for cell in &mut self.cells.content {
            if !has_colour {
                cell.set_fg(Color::Reset);
            }
            let is_ascii = matches!(cell.symbol().as_bytes(), [b' '..=b'~']);
            if !is_ascii && inert(cell.symbol()) != cell.symbol() {
                cell.set_char(char::REPLACEMENT_CHARACTER);
            }
        }
    }
}

/// Undoes the style of the border underneath.
fn upright() -> Style {
    Style::new().fg(Color::Reset).not_dim()
}

fn padded(mut line: Line<'static>) -> Line<'static> {
    if line.width() > 0 {
        line.spans.insert(0, " ".into());
        line.push_span(" ");
    }
    line.style = upright().patch(line.style);
    line
}
