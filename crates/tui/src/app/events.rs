//! Keys, clicks and pastes become actions.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::{App, Overlay};
use crate::action::{Action, Motion, Slot};
use crate::keys::{self, EVERYWHERE, Keymap, MOVING};
use crate::overlays::PROMPTING;
use crate::paint::Canvas;
use crate::panes::editor::TYPING;

const ROWS_A_NOTCH: isize = 3;

impl App {
    pub(super) fn on_terminal(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            Event::Mouse(mouse) => self.on_mouse(mouse),
            Event::Paste(text) => self.on_paste(&text),
            _ => {}
        }
    }

    /// The keys that work now. Of two keymaps that bind one key, the first wins.
    pub(super) fn keymaps(&mut self) -> Vec<&'static Keymap> {
        let own = self.panes.at(self.focus).keys();
        match &self.overlay {
            Some(Overlay::Picker(picker)) => vec![picker.keys, &MOVING],
            Some(Overlay::Question(question)) => vec![question.answers],
            Some(Overlay::Prompt(..)) => vec![&PROMPTING],
            None if own.title == TYPING.title || self.panes.shows_releases => vec![own],
            None if self.panes.editor.is_editing => vec![own, &TYPING],
            None => vec![own, &EVERYWHERE, &MOVING],
        }
    }

    fn on_key(&mut self, key: KeyEvent) {
        self.notice = None;
        let name = keys::name(key);
        let bound = self.keymaps().into_iter().find_map(|keymap| keymap.action(&name));
        match (bound, &mut self.overlay) {
            (Some(action), _) => self.act(action),
            _ if name == "Ctrl-C" => self.act(Action::Quit),
            // Esc and a quick key after it arrive as one. Alt-B and Alt-F move by words.
            _ if key.modifiers.contains(KeyModifiers::ALT)
                && matches!(key.code, KeyCode::Char(it) if !"bf".contains(it)) =>
            {
                self.act(Action::Back);
                self.on_key(KeyEvent::new(key.code, key.modifiers - KeyModifiers::ALT));
            }
            (None, Some(Overlay::Prompt(prompt, _))) => {
                if prompt.type_key(key) {
                    self.prompt_changed();
                }
            }
            (None, None) if self.panes.editor.is_editing => {
                self.panes.editor.type_key(key, &mut self.model)
            }
            (None, _) => {}
        }
    }

    fn on_paste(&mut self, text: &str) {
        if let Some(Overlay::Prompt(prompt, _)) = &mut self.overlay {
            prompt.paste(text);
            self.prompt_changed();
        } else if self.overlay.is_none() && self.is_in_editor() && self.start_editing() {
            self.panes.editor.paste(text, &mut self.model);
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.on_wheel(at, ROWS_A_NOTCH),
            MouseEventKind::ScrollUp => self.on_wheel(at, -ROWS_A_NOTCH),
            MouseEventKind::Down(MouseButton::Left) => self.on_click(at),
            MouseEventKind::Up(_) => self.dragged = None,
            MouseEventKind::Drag(MouseButton::Left) => {
                if let Some((divider, from)) = &mut self.dragged {
                    return self.split.drag(*divider, std::mem::replace(from, at), at);
                }
                let inside = within(self.areas.of(Slot::Values), at);
                if let Some(at) = inside.filter(|_| self.is_in_editor() && self.overlay.is_none()) {
                    self.panes.editor.drag(at, &mut self.model);
                }
            }
            _ => {}
        }
    }

    fn on_wheel(&mut self, at: Position, rows: isize) {
        match (&mut self.overlay, self.areas.slot_at(at)) {
            (Some(Overlay::Picker(picker)), _) => picker.step(Motion::Scroll(rows)),
            (Some(_), _) => {}
            (None, Some(slot)) => {
                self.panes.at(slot).step(Motion::Scroll(rows), &mut self.model);
                self.moved_in(slot);
            }
            (None, None) => self.details.scroll(rows),
        }
    }

    fn on_click(&mut self, at: Position) {
        self.notice = None;
        let button = self.buttons.iter().rfind(|(area, _)| area.contains(at));
        let is_free = button.is_none() && self.overlay.is_none();
        self.dragged = self.areas.divider_at(at).filter(|_| is_free).map(|divider| (divider, at));
        match (button, self.areas.slot_at(at)) {
            (Some((_, action)), _) => self.act(*action),
            _ if self.overlay.is_some() => self.act(Action::Back),
            _ if self.dragged.is_some() => {}
            (None, Some(slot)) => {
                self.focus_on(slot);
                if let Some(at) = within(self.areas.of(slot), at) {
                    self.panes.at(slot).click(at, &mut self.model);
                    self.moved_in(slot);
                }
            }
            (None, None) => {}
        }
    }
}

/// A position from the corner of the inside of a pane.
fn within(pane: Rect, at: Position) -> Option<Position> {
    let inside = Canvas::inside(pane);
    inside.contains(at).then(|| Position::new(at.x - inside.x, at.y - inside.y))
}
