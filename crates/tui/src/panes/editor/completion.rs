//! Completing a key or a value from what the chart, Kubernetes and the programs know.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use crate::action::{Action, Motion};
use crate::keys::{Keymap, key};
use crate::model::Model;
use crate::paint::{Canvas, Heading, Scroller, theme, wrapped};
use crate::sandbox::Burst;
use crate::scene::Scene;
use helmloupe_editing::{Candidate, Wanted, YamlLine};
use helmloupe_text::ValuePath;

const MOST_ROWS: u16 = 6;
const MOST_COMMENT_ROWS: usize = 3;
const WIDTH: u16 = 60;

pub const COMPLETING: Keymap = Keymap {
    title: "While completing",
    bindings: &[
        key("Tab Enter", Action::Accept, "Insert the entry").hint("insert"),
        key("↓", Action::Move(Motion::Down), "Next entry").hint("next"),
        key("↑", Action::Move(Motion::Up), "Previous entry"),
        key("Esc", Action::Back, "Close the list").hint("close"),
    ],
};

pub struct Completion {
    /// The map whose keys these are, or else the value whose choices.
    owner: ValuePath,
    is_key: bool,
    /// What an entry replaces.
    range: Range<usize>,
    all: Vec<Candidate>,
    typed: String,
    /// Positions in `all`: those that start with what was typed, then those that hold it.
    fitting: Vec<usize>,
    scroller: Scroller,
}

impl Completion {
    /// `None` unless the cursor ends a line, where a key or a value is being typed.
    pub fn at_cursor(model: &Model, earlier: Option<Self>) -> Option<Self> {
        let (buffer, Scene { catalog, analysis, .. }) = (model.sandbox.buffer(), &*model.scene);
        let (file, cursor) = (buffer.file(), buffer.cursor());
        let ends_line = cursor == file.line_range(buffer.line()).end;
        let (owner, range, is_key) =
            match model.holding().filter(|_| ends_line)?.wanted_at(file, cursor)? {
                Wanted::Key(map, range, false) => (map, range, true),
                Wanted::Value(path, range) if file.bytes()[range.start - 1] == b' ' => {
                    (path, range, false)
                }
                _ => return None,
            };
        let choice = |name| Candidate { name, ..Candidate::default() };
        let all = match earlier.filter(|it| it.owner == owner && it.is_key == is_key) {
            Some(earlier) => earlier.all,
            None if is_key => catalog.keys(&owner, analysis),
            None => catalog.choices(&owner, analysis).into_iter().map(choice).collect(),
        };
        let typed = String::from_utf8_lossy(&file.bytes()[range.clone()]).into_owned();
        let found = |at: usize| {
            let is_inside = all[at].name.to_lowercase().find(&typed.to_lowercase())? > 0;
            (is_key || !is_inside).then_some((all[at].name != typed, is_inside, at))
        };
        let mut fitting = Vec::from_iter((0..all.len()).filter_map(found));
        fitting.sort_unstable();
        let fitting = Vec::from_iter(fitting.into_iter().map(|(.., at)| at));
        let scroller = Scroller::default();
        (!fitting.is_empty()).then_some(Self {
            owner,
            is_key,
            range,
            all,
            typed,
            fitting,
            scroller,
        })
    }

    pub fn is_begun(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Whether a value is typed in full, so that Enter is meant to start a line.
    pub fn is_done(&self) -> bool {
        !self.is_key && self.chosen().name == self.typed
    }

    /// The value that the chosen entry is about.
    pub fn path(&self) -> ValuePath {
        if self.is_key { self.owner.key(&self.chosen().name) } else { self.owner.clone() }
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

    pub fn step(&mut self, motion: Motion) {
        self.scroller.step(motion, self.fitting.len());
    }

    /// Writes the chosen entry in the file, and tells whether it is a key. One that `is_bare` gets
    /// nothing after its colon.
    pub fn write(&self, is_bare: bool, model: &mut Model) -> bool {
        let (Candidate { name, default, is_map, .. }, buffer) =
            (self.chosen(), model.sandbox.buffer_mut());
        let line = YamlLine::of(buffer.file(), buffer.line());
        let below = format!(":\n{:1$}", "", line.content_column() + 2);
        let rest = match default {
            _ if !self.is_key => String::new(),
            _ if is_bare => ":".into(),
            _ if *is_map => below,
            Some(default) if default.is_list() => below + "- ",
            _ => ": ".into(),
        };
        buffer.move_to(self.range.start);
        buffer.select_to(self.range.end);
        buffer.change(Burst::Single, |area| area.insert_str(format!("{name}{rest}")));
        self.is_key
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, screen: Rect, model: &Model) {
        let Some(cursor) = canvas.cursor else { return };
        let comment = model.documentation(&self.chosen().note.text);
        let comment = Span::styled(comment.replace('\n', " "), theme::DIM.italic());
        let mut comment = wrapped(
            vec![" ".into(), comment],
            usize::from(WIDTH.min(screen.width)).saturating_sub(3),
            1,
        );
        comment.truncate(if self.chosen().note.text.is_empty() { 0 } else { MOST_COMMENT_ROWS });
        let rows = u16::try_from(self.fitting.len()).unwrap_or(u16::MAX).min(MOST_ROWS);
        let area =
            self.area(screen, cursor, rows + 2 + u16::try_from(comment.len()).unwrap_or_default());
        let window = self.scroller.window(self.fitting.len(), rows);
        let row = |at: &usize| {
            let Candidate { name, default, .. } = &self.all[*at];
            let default = default.as_ref().map(|node| model.summary(node)).unwrap_or_default();
            Line::from(vec![
                Span::styled(format!(" {}  ", model.name(name)), theme::KEY),
                Span::styled(default, theme::DIM),
            ])
        };
        canvas.clear(area);
        canvas.rows(
            Canvas::inside(area),
            self.fitting[window.clone()].iter().map(row).chain(comment),
        );
        canvas.select(Canvas::inside(area), self.scroller.at - window.start, true);
        let place = self.scroller.place(self.fitting.len());
        canvas.border(
            area,
            Heading {
                place,
                ..Heading::titled(model.value_name(&self.owner).replace("[0]", "[]"))
            },
            false,
        );
    }
}
