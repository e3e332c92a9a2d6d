//! Drawing one frame. Its cost depends on the size of the screen, not of the chart.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

use super::layout::{Areas, Wishes};
use super::purpose::Purpose;
use super::{App, List, Overlay};
use crate::action::{Action, Slot};
use crate::overlays::evaluation;
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Tab, on_one_line};

/// Beside a prompt.
const HINTS_WIDTH: usize = 24;
const MORE_HINTS_WIDTH: usize = 40;

impl App {
    pub fn draw(&mut self, frame: &mut Frame<'_>, has_colour: bool) {
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [header, body, footer] = Layout::vertical(rows).areas(frame.area());
        let mut canvas = Canvas::new(frame.buffer_mut());
        let (panes, model) = (&mut self.panes, &self.model);
        let (is_zoomed, is_editing) =
            (self.is_zoomed || panes.shows_releases, panes.editor.is_editing);
        let list = &mut |width| match panes.list {
            List::Findings => panes.findings.height(model, width),
            List::Fallbacks | List::Landings => u16::MAX,
        };
        let wishes = Wishes { focus: self.focus, is_zoomed, is_editing, list };
        self.areas = Areas::new(body, wishes, &mut self.split);
        self.draw_header(&mut canvas, header);
        for slot in Slot::ALL {
            self.draw_pane(&mut canvas, slot);
        }
        if !self.areas.details.is_empty() {
            let inside = Canvas::inside(self.areas.details);
            let heading = self.details.draw(&mut canvas, inside, &self.model, &self.described);
            canvas.border(self.areas.details, heading, false);
        }
        let footer = self.draw_overlay(&mut canvas, body, footer);
        self.draw_footer(&mut canvas, footer);
        canvas.finish(has_colour);
        let Canvas { cursor, buttons, .. } = canvas;
        self.buttons = buttons;
        cursor.inspect(|cursor| frame.set_cursor_position(*cursor));
    }

    fn draw_pane(&mut self, canvas: &mut Canvas<'_>, slot: Slot) {
        let (area, has_focus) = (self.areas.of(slot), slot == self.focus);
        if area.is_empty() {
            return;
        }
        let mut heading =
            self.panes.at(slot).draw(canvas, Canvas::inside(area), &self.model, has_focus);
        if self.panes.shows_releases {
            return canvas.border(area, heading, true);
        }
        // Without room for the list, the worst finding stays in view here.
        let is_unlisted = slot == Slot::Values && self.areas.of(Slot::Findings).is_empty();
        // A key that is half typed is no fault yet.
        let is_unlisted = is_unlisted && !self.panes.editor.is_completing();
        if let Some(worst) = self.model.findings.first().filter(|it| is_unlisted && it.is_loud()) {
            let message = format!(" {}", on_one_line(&self.model.message(&worst.message)));
            let gap = if heading.note.width() > 0 { "  " } else { "" };
            let message = Span::styled(message, theme::severity(worst.severity).not_bold());
            heading.note.extend([gap.into(), Mark::of(worst.severity).sign(), message]);
        }
        let (names, open) = self.tabs(slot);
        let tab = |(at, name)| Tab { name, is_open: at == open, action: Action::OpenTab(slot, at) };
        heading.tabs = names.into_iter().enumerate().map(tab).collect();
        heading.title = match slot {
            Slot::Values => "1 Values",
            Slot::Resources => "2 Resources",
            Slot::Findings => "3",
            Slot::Output => "4 Output",
        }
        .into();
        canvas.border(area, heading, has_focus);
    }

    /// Returns what is left of the footer.
    fn draw_overlay(&mut self, canvas: &mut Canvas<'_>, body: Rect, footer: Rect) -> Rect {
        let Some(overlay) = &mut self.overlay else {
            self.panes.editor.draw_completion(canvas, body, &self.model);
            return footer;
        };
        canvas.cursor = None;
        canvas.buttons.clear();
        match overlay {
            Overlay::Picker(picker) => {
                canvas.restyle(body, theme::FADED);
                picker.draw(canvas, body);
            }
            Overlay::Question(question) => {
                canvas.restyle(body, theme::FADED);
                question.draw(canvas, body);
            }
            Overlay::Prompt(prompt, purpose) => {
                let is_masked = purpose.is_secret() && !self.model.look.reveals_secrets;
                if prompt.label.is_empty() {
                    let rest = self.panes.tree.draw_key_to_edit(canvas, &self.model);
                    prompt.draw(canvas, rest, is_masked);
                    return footer;
                }
                if let Purpose::Expression(result) = purpose {
                    evaluation::draw(canvas, body, result.as_ref(), prompt.words(), &self.model);
                }
                let hints =
                    if is_masked || prompt.can_complete() { MORE_HINTS_WIDTH } else { HINTS_WIDTH };
                let room = self.notice.as_ref().map_or(hints, |notice| notice.width() + 2);
                let room = u16::try_from(room).unwrap_or(u16::MAX).min(footer.width * 2 / 3);
                let [input, rest] =
                    Layout::horizontal([Constraint::Fill(1), Constraint::Length(room)])
                        .areas(footer);
                prompt.draw(canvas, input, is_masked);
                return rest;
            }
        }
        footer
    }
}
