//! Completing a key from the chart's values and schema.

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::Editor;
use crate::action::{Action, Motion};
use crate::keys::{Keymap, key};
use crate::model::Model;
use crate::paint::{Canvas, Heading, Scroller, theme, with_bullets, wrapped};
use crate::sandbox::{Burst, Role};
use helmloupe_editing::{Candidate, YamlLine, enclosing_path};
use helmloupe_text::{Text, ValuePath};

const MOST_ROWS: u16 = 6;
const MOST_COMMENT_ROWS: usize = 3;
const WIDTH: u16 = 60;

pub const COMPLETING: Keymap = Keymap {
    title: "While completing",
    bindings: &[
        key("Tab Enter", Action::Accept, "Take the key").hint("take"),
        key("↓", Action::Move(Motion::Down), "Next key").hint("next"),
        key("↑", Action::Move(Motion::Up), "Previous key"),
        key("Esc", Action::Back, "Close the list").hint("close"),
    ],
};

pub struct Completion {
    map: ValuePath,
    all: Vec<Candidate>,
    typed: String,
    /// Positions in `all`: those that start with what was typed, then those that hold it.
    fitting: Vec<usize>,
    scroller: Scroller,
}

impl Completion {
    /// `None` unless the cursor ends a line that may become a key.
    pub fn at_cursor(model: &Model, earlier: Option<Self>) -> Option<Self> {
        let buffer = model.sandbox.buffer();
        let line = YamlLine::of(buffer.file(), buffer.line());
        let is_open =
            line.key.is_none() && line.comment.is_none() && buffer.cursor() == line.range.end;
        let map = enclosing_path(buffer.file(), buffer.line())
            .filter(|_| is_open && buffer.role == Role::Values)?;
        let all = earlier.filter(|earlier| earlier.map == map).map(|earlier| earlier.all);
        let all = all.unwrap_or_else(|| model.scene.catalog.keys(&map, &model.scene.analysis));
        let typed =
            String::from_utf8_lossy(&buffer.file().bytes()[line.content_start..line.range.end])
                .into_owned();
        let found =
            |at: usize| Some((all[at].name.to_lowercase().find(&typed.to_lowercase())? > 0, at));
        let mut fitting = Vec::from_iter((0..all.len()).filter_map(found));
        fitting.sort_unstable();
        let fitting = Vec::from_iter(fitting.into_iter().map(|(_, at)| at));
        (!fitting.is_empty()).then_some(Self {
            map,
            all,
            typed,
            fitting,
            scroller: Scroller::default(),
        })
    }

    pub fn is_begun(&self) -> bool {
        !self.typed.is_empty()
    }

    fn chosen(&self) -> &Candidate {
        &self.all[self.fitting[self.scroller.at]]
    }

    /// Below the cursor, or above it where there is more room.
    fn area(&self, screen: Rect, cursor: Position, height: u16) -> Rect {
        let typed = u16::try_from(self.typed.len()).unwrap_or_default();
        let is_above = cursor.y + height >= screen.bottom() && cursor.y >= height;
        let y = if is_above { cursor.y - height } else { cursor.y + 1 };
        Rect::new(cursor.x.saturating_sub(typed + 2), y, WIDTH, height).clamp(screen)
    }
}

impl Editor {
    /// Carries out an action if the list of keys is open and has a use for it.
    pub fn complete(&mut self, action: Action, model: &mut Model) -> bool {
        let Some(mut completion) = self.completion.take() else { return false };
        match action {
            Action::Move(motion) => {
                completion.scroller.step(motion, completion.fitting.len());
                self.completion = Some(completion);
            }
            Action::Accept => {
                let (Candidate { name, default, .. }, buffer) =
                    (completion.chosen(), model.sandbox.buffer_mut());
                let line = YamlLine::of(buffer.file(), buffer.line());
                let is_map = default.as_ref().is_some_and(|default| !default.entries().is_empty());
                let rest = if is_map {
                    format!("\n{:1$}", "", line.content_column() + 2)
                } else {
                    " ".into()
                };
                buffer.move_to(line.content_start);
                buffer.select_to(line.range.end);
                buffer.change(Burst::Single, |area| area.insert_str(format!("{name}:{rest}")));
                self.completion = is_map.then(|| Completion::at_cursor(model, None)).flatten();
            }
            _ => return action == Action::Back,
        }
        true
    }

    pub fn draw_completion(&mut self, canvas: &mut Canvas<'_>, screen: Rect, model: &Model) {
        let Some((completion, cursor)) = self.completion.as_mut().zip(canvas.cursor) else {
            return;
        };
        let comment = with_bullets(
            &model.secrets().show_config(&Text::plain(&completion.chosen().note.text)),
        );
        let comment = Span::styled(comment.replace('\n', " "), theme::DIM.italic());
        let mut comment = wrapped(
            vec![" ".into(), comment],
            usize::from(WIDTH.min(screen.width)).saturating_sub(3),
            1,
        );
        comment.truncate(if completion.chosen().note.text.is_empty() {
            0
        } else {
            MOST_COMMENT_ROWS
        });
        let rows = u16::try_from(completion.fitting.len()).unwrap_or(u16::MAX).min(MOST_ROWS);
        let area = completion.area(
            screen,
            cursor,
            rows + 2 + u16::try_from(comment.len()).unwrap_or_default(),
        );
        let window = completion.scroller.window(completion.fitting.len(), rows);
        let row = |at: &usize| {
            let Candidate { name, default, .. } = &completion.all[*at];
            let default = default.as_ref().map(|node| model.summary(node)).unwrap_or_default();
            Line::from(vec![
                Span::styled(format!(" {name}  "), theme::KEY),
                Span::styled(default, theme::DIM),
            ])
        };
        canvas.clear(area);
        canvas.rows(
            Canvas::inside(area),
            completion.fitting[window.clone()].iter().map(row).chain(comment),
        );
        canvas.select(Canvas::inside(area), completion.scroller.at - window.start, true);
        let place = completion.scroller.place(completion.fitting.len());
        canvas.border(
            area,
            Heading { place, ..Heading::titled(model.name(&completion.map)) },
            false,
        );
    }
}
