//! The header, which says how things stand, and the footer, which says what the keys do.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{App, Overlay, Progress};
use crate::action::{Action, Direction};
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
        let name = match self.model.scene.analysis.input.chart() {
            Some(chart) => chart.name().to_owned(),
            None => tail(&helmloupe_text::typed_name(self.workbench.path()), 30),
        };
        let row =
            canvas.row(row, 0, Span::styled(format!(" {} ", self.model.name(name)), theme::BOLD));
        if let environments @ [_, _, ..] = self.workbench.names() {
            let name = tail(&self.model.name(&environments[self.job.environment]), 24);
            let line = vec![Span::styled("  E ", theme::ACCENT.bold()), name.into()];
            canvas.button(row, line, Action::Environments);
        }
    }

    fn state(&self) -> Line<'static> {
        let (model, mut line) = (&self.model, Line::default());
        let flags = [
            (self.progress == Progress::Slow, "rendering…", theme::DIM),
            (model.is_stale, "stale", theme::CAUTION.bold()),
            (model.look.reveals_secrets, "secrets shown", theme::CAUTION.bold()),
            (model.sandbox.edited().next().is_some(), "* unsaved", theme::CAUTION),
            (model.has_rendered && model.findings.is_empty(), "✓ no findings", theme::GOOD),
        ];
        for (_, text, style) in flags.into_iter().filter(|(is_set, ..)| *is_set) {
            line.push_span(Span::styled(format!(" {text} "), style));
        }
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let count = model.findings.iter().filter(|it| it.severity == severity).count();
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
        let has_edits = self.model.sandbox.edited().next().is_some();
        let save = general(Action::Save).filter(|_| has_edits).map(|binding| (binding, "save"));
        let hinted = keymaps
            .iter()
            .flat_map(|keymap| keymap.hinted())
            .filter(|it| self.is_of_use(it.action));
        let mut hinted = Vec::from_iter(hinted);
        hinted.sort_by_key(|binding| rank(binding));
        let mut shown = Vec::new();
        for (binding, word) in save.into_iter().chain(hinted.into_iter().map(|it| (it, it.hint))) {
            let line = hint(binding, word);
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
            Action::Fix => {
                self.finding_to_fix().is_some_and(|at| self.model.findings[at].is_loud())
            }
            Action::CycleFocus(_) => self.overlay.is_none(),
            Action::Accept => {
                !matches!(&self.overlay, Some(Overlay::Picker(it)) if it.chosen().is_none())
            }
            Action::Probe => matches!(self.described, Target::Value(_)),
            Action::Diff => self.model.sandbox.edited().next().is_some(),
            _ => true,
        }
    }
}

/// A narrow footer keeps the pane's main key, the way out of the pane, and what is at hand.
fn rank(binding: &Binding) -> u8 {
    match binding.action {
        _ if ["Enter", "Esc"].contains(&binding.first_key()) => 0,
        Action::CycleFocus(_) | Action::Fix | Action::Diff => 1,
        _ => 2,
    }
}

fn hint(binding: &Binding, word: &str) -> Line<'static> {
    let key = Span::styled(format!(" {}", binding.first_key()), theme::ACCENT.bold());
    vec![key, format!(" {word} ").into()].into()
}
