//! The header, which says how things stand, and the footer, which says what the keys do.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{App, Overlay, Progress};
use crate::action::{Action, Direction, Editing};
use crate::keys::{Binding, EVERYWHERE};
use crate::model::Target;
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, tail};
use helmloupe_lint::finding::Severity;
use helmloupe_report::counted;

impl App {
    pub(super) fn draw_header(&self, canvas: &mut Canvas<'_>, row: Rect) {
        let row = canvas.row_end(row, 0, self.state());
        let row = canvas.row(row, 0, Span::styled(" helmloupe ", theme::ACCENT.bold().reversed()));
        let (chart, names) = (self.model.scene.analysis.input.chart(), self.workbench.names());
        let name = match chart.filter(|_| !self.panes.shows_releases) {
            Some(chart) => format!("{} {}", chart.name(), chart.metadata().version),
            None => tail(&helmloupe_text::typed_name(self.workbench.path()), 30),
        };
        let row =
            canvas.row(row, 0, Span::styled(format!(" {} ", self.model.name(name)), theme::BOLD));
        if names.len() > 1 && !self.panes.shows_releases {
            let (key, room) = if self.has_list() { ("  R ", 40) } else { ("  E ", 24) };
            let title = self.panes.releases.name_of(self.job.environment);
            let name = tail(&self.model.name(title.unwrap_or(&names[self.job.environment])), room);
            let line = vec![Span::styled(key, theme::ACCENT.bold()), name.into()];
            canvas.button(row, line, Action::Environments);
        }
    }

    fn state(&self) -> Line<'static> {
        let (model, mut line) = (&self.model, Line::default());
        let is_open = !self.panes.shows_releases;
        let own =
            Vec::from_iter(model.findings.iter().filter(|it| is_open && !model.is_charts_note(it)));
        let trying = model
            .sandbox
            .version
            .as_ref()
            .map(|it| format!("trying {}", tail(&model.name(it), 16)));
        let flags = [
            (self.progress == Progress::Slow, "rendering…", theme::DIM),
            (self.is_surveying, "loading charts…", theme::DIM),
            (is_open && model.is_stale, "stale", theme::CAUTION.bold()),
            (is_open && trying.is_some(), trying.as_deref().unwrap_or_default(), theme::CAUTION),
            (model.look.reveals_secrets, "secrets shown", theme::CAUTION.bold()),
            (self.has_unsaved(), "* unsaved", theme::CAUTION),
            (
                is_open && !self.is_surveying && model.has_rendered && own.is_empty(),
                "✓ no problems",
                theme::GOOD,
            ),
        ];
        for (_, text, style) in flags.into_iter().filter(|(is_set, ..)| *is_set) {
            line.push_span(Span::styled(format!(" {text} "), style));
        }
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let count = own.iter().filter(|it| it.severity == severity).count();
            if count > 0 {
                let words = format!(" {} ", counted(count, &severity.to_string()));
                line.extend([
                    " ".into(),
                    Mark::of(severity).sign(),
                    Span::styled(words, theme::severity(severity)),
                ]);
            }
        }
        line
    }

    pub(super) fn draw_footer(&mut self, canvas: &mut Canvas<'_>, mut row: Rect) {
        if let Some(notice) = &self.notice {
            canvas.row(row, 0, vec![" ".into(), notice.clone()]);
            return;
        }
        let keymaps = self.keymaps();
        let is_in_pane = keymaps.iter().any(|keymap| keymap.title == EVERYWHERE.title);
        let general =
            |action| EVERYWHERE.bindings.iter().find(|it| is_in_pane && it.action == action);
        for (action, word) in [(Action::Quit, "quit"), (Action::Help, "help")] {
            if let Some(binding) = general(action) {
                let rest = canvas.row_end(row, 0, hint(binding, word));
                canvas
                    .buttons
                    .push((Rect { x: rest.right(), width: row.width - rest.width, ..row }, action));
                row = rest;
            }
        }
        let save =
            general(Action::Save).filter(|_| self.has_unsaved()).map(|binding| (binding, "save"));
        let hinted = keymaps
            .iter()
            .flat_map(|keymap| keymap.hinted())
            .filter(|it| self.is_of_use(it.action));
        let mut hinted = Vec::from_iter(hinted);
        hinted.sort_by_key(|binding| rank(binding));
        let mut shown = Vec::new();
        for (binding, word) in save.into_iter().chain(hinted.into_iter().map(|it| (it, it.hint))) {
            let guess = self.offer().filter(|it| it.is_guess && binding.action == Action::Fix);
            let line = match guess {
                Some(offer) => hint(binding, &self.model.message(&offer.fix.title)),
                None => hint(binding, word),
            };
            if line.width() <= row.width.into() && !shown.contains(&binding.first_key()) {
                row = canvas.button(row, line, binding.action);
                shown.push(binding.first_key());
            }
        }
    }

    fn is_of_use(&self, action: Action) -> bool {
        match action {
            Action::CycleFinding(Direction::Forward) => !self.model.findings.is_empty(),
            Action::GoToValue | Action::GoToTemplate | Action::Landings => {
                self.target != Target::Nothing
            }
            Action::Fix => self.offer().is_some(),
            Action::Append => self.target_node().is_some_and(|(_, it)| it.is_map() || it.is_list()),
            Action::InsertExample => self.has_example(),
            Action::Releases => self.has_list(),
            Action::Save => self.has_unsaved() || self.panes.editor.is_editing,
            Action::Editing(Editing::Complete) => {
                !matches!(&self.overlay, Some(Overlay::Prompt(it, _)) if !it.can_complete())
            }
            Action::CycleFocus(_) => self.overlay.is_none(),
            Action::Reveal => match &self.overlay {
                Some(Overlay::Prompt(_, purpose)) => {
                    purpose.is_secret() && !self.model.look.reveals_secrets
                }
                _ => true,
            },
            Action::Accept => {
                !matches!(&self.overlay, Some(Overlay::Picker(it)) if it.chosen().is_none())
            }
            Action::Probe => matches!(self.described, Target::Value(_)),
            Action::Diff => self.has_unsaved() || self.job.disk_changes > 0,
            _ => true,
        }
    }
}

/// A narrow footer keeps the pane's main key, the way out of the pane, and what is at hand.
fn rank(binding: &Binding) -> u8 {
    match binding.action {
        _ if ["Enter", "Esc"].contains(&binding.first_key()) => 0,
        Action::Fix | Action::InsertExample | Action::Append => 1,
        Action::Editing(Editing::Complete)
        | Action::FindValue
        | Action::CycleFocus(_)
        | Action::Diff
        | Action::Releases => 2,
        _ => 3,
    }
}

fn hint(binding: &Binding, word: &str) -> Line<'static> {
    let key = Span::styled(format!(" {}", binding.first_key()), theme::ACCENT.bold());
    vec![key, format!(" {word} ").into()].into()
}
