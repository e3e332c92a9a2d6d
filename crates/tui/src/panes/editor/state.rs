//! What the editor remembers between keys, and its list of completions.

use ratatui::layout::Rect;

use super::completion::Completion;
use crate::action::Action;
use crate::model::Model;
use crate::paint::{Canvas, Scroller};

#[derive(Default)]
pub struct Editor {
    pub is_editing: bool,
    pub(super) scroller: Scroller,
    pub(super) bookmark: (Scroller, usize),
    /// The first column on the screen.
    pub(super) left: usize,
    /// Where the user last sent the cursor along a line. Outside editing, only that scrolls sideways.
    pub(super) sought: Option<usize>,
    pub(super) completion: Option<Completion>,
    pub(super) clipboard: String,
}

impl Editor {
    pub fn is_completing(&self) -> bool {
        self.completion.is_some()
    }

    /// Carries out an action if the list of completions is open and has a use for it.
    pub fn complete(&mut self, action: Action, model: &mut Model) -> bool {
        let Some(mut completion) = self.completion.take() else { return false };
        match action {
            Action::Move(motion) => {
                completion.step(motion);
                self.completion = Some(completion);
            }
            Action::Accept => {
                let is_key = completion.write(false, model);
                self.completion = is_key.then(|| Completion::at_cursor(model, None)).flatten();
            }
            Action::InsertExample => _ = completion.write(true, model),
            _ => {}
        }
        matches!(action, Action::Move(_) | Action::Accept | Action::Back)
    }

    pub fn draw_completion(&mut self, canvas: &mut Canvas<'_>, screen: Rect, model: &Model) {
        if let Some(completion) = &mut self.completion {
            completion.draw(canvas, screen, model);
        }
    }
}
