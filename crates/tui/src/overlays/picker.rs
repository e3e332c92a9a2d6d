//! A list in the middle of the screen, some of whose rows do something.

use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;

use crate::action::{Action, Motion};
use crate::keys::{Keymap, key};
use crate::paint::{Canvas, Heading, Scroller};

pub const PICKING: Keymap = Keymap {
    title: "In a list over the panes",
    bindings: &[
        key("Enter", Action::Accept, "Choose the row").hint("choose"),
        key("Esc q ?", Action::Back, "Close the list").hint("close"),
    ],
};

pub type PickerRow = (Line<'static>, Option<Action>);

pub struct Picker {
    pub keys: &'static Keymap,
    title: String,
    rows: Vec<PickerRow>,
    width: u16,
    scroller: Scroller,
}

impl Picker {
    pub fn new(title: impl Into<String>, rows: Vec<PickerRow>, at: usize) -> Self {
        let (title, mut scroller) = (title.into(), Scroller::default());
        let widest = rows.iter().map(|(line, _)| line.width()).chain([title.len() + 2]).max();
        let width = u16::try_from(widest.unwrap_or(0) + 4).unwrap_or(u16::MAX);
        scroller.at = at;
        Self { keys: &PICKING, title, rows, width, scroller }
    }

    pub fn with_keys(self, keys: &'static Keymap) -> Self {
        Self { keys, ..self }
    }

    pub fn step(&mut self, motion: Motion) {
        self.scroller.step(motion, self.rows.len());
    }

    pub fn chosen(&self) -> Option<Action> {
        self.rows.get(self.scroller.at)?.1
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, screen: Rect) {
        let height = u16::try_from(self.rows.len() + 2).unwrap_or(u16::MAX);
        let area = screen.centered(Constraint::Length(self.width), Constraint::Length(height));
        let inside = Canvas::inside(area);
        canvas.clear(area);
        for (at, row) in self.scroller.window(self.rows.len(), inside.height).zip(inside.rows()) {
            let (line, action) = &self.rows[at];
            let rest = canvas.row(row, 0, " ");
            canvas.row(rest, 0, line.clone());
            canvas.buttons.extend(action.map(|action| (row, action)));
            if at == self.scroller.at {
                canvas.select(row, 0, true);
            }
        }
        let is_cut = self.rows.len() > inside.height.into();
        let place = if is_cut { self.scroller.place(self.rows.len()) } else { String::new() };
        canvas.border(area, Heading { place, ..Heading::titled(self.title.clone()) }, true);
    }
}
