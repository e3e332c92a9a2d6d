//! A question whose answers are keys.

use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::text::{Line, Span};

use crate::action::{Action, Resolution};
use crate::keys::{Keymap, key};
use crate::paint::{Canvas, Heading, theme, wrapped};

const WIDTH: u16 = 68;

const UNSAVED: Keymap = Keymap {
    title: "Unsaved edits",
    bindings: &[
        key("s Ctrl-S", Action::SaveAndQuit, "Save and quit"),
        key("d Ctrl-C", Action::Discard, "Discard the edits and quit"),
        key("Esc c", Action::Back, "Go on editing").hint("cancel"),
    ],
};

const CONFLICT: Keymap = Keymap {
    title: "Changed on disk",
    bindings: &[
        key("m", Action::Resolve(Resolution::Merge), "Merge both versions in the editor"),
        key(
            "k",
            Action::Resolve(Resolution::KeepMine),
            "Save yours, and keep a copy of the one on disk",
        ),
        key(
            "t",
            Action::Resolve(Resolution::TakeDisk),
            "Load the one on disk; undo brings yours back",
        ),
        key("Esc c", Action::Back, "Decide later").hint("cancel"),
    ],
};

pub struct Question {
    text: String,
    pub answers: &'static Keymap,
}

impl Question {
    pub fn unsaved(names: &[String]) -> Self {
        Self {
            text: format!("Your edits to {} are not saved.", names.join(" and ")),
            answers: &UNSAVED,
        }
    }

    pub fn conflict(name: &str) -> Self {
        Self {
            text: format!("{name} changed on disk while you were editing it."),
            answers: &CONFLICT,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, screen: Rect) {
        let width = WIDTH.min(screen.width);
        let mut lines =
            wrapped(vec![self.text.clone().into()], usize::from(width).saturating_sub(6), 0);
        lines.push(Line::default());
        let height =
            u16::try_from(lines.len() + self.answers.bindings.len() + 4).unwrap_or(u16::MAX);
        let area = screen.centered(Constraint::Length(width), Constraint::Length(height));
        let inside = area.inner(Margin::new(3, 2));
        canvas.clear(area);
        for (answer, row) in self.answers.bindings.iter().zip(inside.rows().skip(lines.len())) {
            let key = Span::styled(format!("{:5}", answer.first_key()), theme::ACCENT.bold());
            canvas.button(row, vec![key, answer.help.into()], answer.action);
        }
        canvas.rows(inside, lines);
        canvas.border(area, Heading::titled(self.answers.title), true);
    }
}
