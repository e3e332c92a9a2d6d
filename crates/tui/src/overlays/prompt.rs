//! One line of input.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Position, Rect};
use ratatui::text::Span;
use ratatui_textarea::{CursorMove, TextArea};

use crate::action::{Action, Direction, Editing};
use crate::keys::{Keymap, key};
use crate::paint::{Canvas, Spelling, theme};

pub const PROMPTING: Keymap = Keymap {
    title: "In a prompt",
    bindings: &[
        key("Enter", Action::Accept, "Done").hint("done"),
        key("Esc", Action::Back, "Cancel").hint("cancel"),
        key("Tab", Action::Editing(Editing::Complete), "Complete a word, or take the next choice")
            .hint("complete"),
        key("↓", Action::SearchAgain(Direction::Forward), "Next match of a search"),
        key("↑", Action::SearchAgain(Direction::Backward), "Previous match of a search"),
        key("Ctrl-U", Action::Undo, "Clear the line"),
        key("Ctrl-R", Action::Reveal, "Reveal or mask secrets").hint("show it"),
    ],
};

pub struct Prompt {
    pub label: String,
    /// Whether typing replaces the whole text. A key that moves the cursor keeps it.
    pub is_selected: bool,
    /// Whole texts that Tab goes through.
    pub choices: Vec<String>,
    /// What the last word may become, and how many of its bytes are typed.
    words: (usize, Vec<String>),
    input: TextArea<'static>,
}

impl Prompt {
    pub fn new(label: impl Into<String>, text: &str) -> Self {
        let mut input = TextArea::new(vec![text.to_owned()]);
        input.move_cursor(CursorMove::End);
        Self {
            label: label.into(),
            is_selected: false,
            choices: Vec::new(),
            words: Default::default(),
            input,
        }
    }

    pub fn text(&self) -> &str {
        &self.input.lines()[0]
    }

    /// Tells whether the text changed.
    pub fn type_key(&mut self, key: KeyEvent) -> bool {
        let is_text = matches!(key.code, KeyCode::Char(_))
            && !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
        let replaces = is_text || matches!(key.code, KeyCode::Backspace | KeyCode::Delete);
        let was_cleared = std::mem::take(&mut self.is_selected) && replaces && self.input.clear();
        let has_changed = self.input.input(key) || was_cleared;
        // Ctrl-M is a line break too.
        has_changed && (self.input.lines().len() == 1 || !self.input.undo())
    }

    pub fn paste(&mut self, text: &str) {
        if self.is_selected {
            self.clear();
        }
        self.input.insert_str(text.trim_end_matches(['\r', '\n']).replace(['\r', '\n'], " "));
    }

    pub fn offer(&mut self, typed: usize, words: Vec<String>) {
        self.words = (typed, words);
    }

    pub fn words(&self) -> &[String] {
        &self.words.1
    }

    pub fn can_complete(&self) -> bool {
        !self.choices.is_empty() || !self.words().is_empty()
    }

    /// Takes the next choice, or adds as much as all the words share, or else the first of them.
    pub fn complete(&mut self) {
        if !self.choices.is_empty() {
            let now = self.choices.iter().position(|it| it == self.text());
            let next = self.choices[now.map_or(0, |at| (at + 1) % self.choices.len())].clone();
            self.clear();
            self.input.insert_str(next);
        } else if let (typed, Some(first)) = (self.words.0, self.words.1.first()) {
            let is_shared = |end: &usize| {
                self.words()
                    .iter()
                    .all(|it| first.get(..*end).is_some_and(|start| it.starts_with(start)))
            };
            let end = (typed + 1..=first.len()).rfind(is_shared).unwrap_or(first.len());
            self.input.move_cursor(CursorMove::End);
            self.input.insert_str(&first[typed..end]);
        }
    }

    pub fn clear(&mut self) {
        self.is_selected = false;
        self.input.clear();
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, row: Rect, is_masked: bool) {
        canvas.clear(row);
        let row = canvas.row(row, 0, Span::styled(self.label.clone(), theme::ACCENT.bold()));
        let text = self.text();
        let hidden = Vec::from_iter(is_masked.then_some(0..text.len()));
        let spelling =
            Spelling { keeps_length: true, ..Spelling::new(text.as_bytes(), &hidden, false) };
        let before = text.chars().take(self.input.cursor().1).map(char::len_utf8).sum();
        let (column, width) = (spelling.width(0..before), usize::from(row.width));
        let left = (column + 1).saturating_sub(width);
        let style = if self.is_selected { theme::SELECTED } else { theme::PLAIN };
        canvas.row(row, 0, spelling.line(0..text.len(), left..left + width, |_| style));
        let x = u16::try_from(column.saturating_sub(left)).unwrap_or_default();
        canvas.cursor = (!row.is_empty()).then_some(Position::new(row.x + x, row.y));
    }
}
