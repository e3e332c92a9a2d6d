//! What each action does.

use ratatui::text::Line;

use super::purpose::Purpose;
use super::{App, Effect, List, Overlay};
use crate::action::{Action, Editing, Slot};
use crate::overlays::{Picker, help};
use crate::panes::editor::Editor;
use crate::sandbox::Buffer;
use helmloupe_formats::Dialect;
use helmloupe_report::counted;

impl App {
    pub(super) fn act(&mut self, action: Action) {
        let action = match self.overlay.take() {
            Some(overlay) => self.act_on_overlay(overlay, action),
            None => (!self.panes.editor.complete(action, &mut self.model)).then_some(action),
        };
        if let Some(action) = action {
            self.act_on_panes(action);
        }
    }

    /// Puts the overlay back if it stays, and returns what is left to do.
    fn act_on_overlay(&mut self, overlay: Overlay, action: Action) -> Option<Action> {
        match (overlay, action) {
            (Overlay::Prompt(prompt, purpose), _) => {
                return self.act_on_prompt(prompt, purpose, action);
            }
            (_, Action::Back) => self.quits_when_saved = false,
            (Overlay::Picker(mut picker), Action::Move(motion)) => {
                picker.step(motion);
                self.overlay = Some(Overlay::Picker(picker));
            }
            (Overlay::Picker(picker), Action::Accept) => return picker.chosen(),
            (overlay, Action::Focus(_) | Action::CycleFocus(_) | Action::CycleTab(_))
                if self.panes.shows_releases =>
            {
                self.overlay = Some(overlay)
            }
            _ => return Some(action),
        }
        None
    }

    fn act_on_panes(&mut self, action: Action) {
        let look = &mut self.model.look;
        match action {
            Action::Move(motion) => {
                self.panes.at(self.focus).step(motion, &mut self.model);
                self.moved_in(self.focus);
            }
            Action::Focus(slot) => self.focus_on(slot),
            Action::CycleFocus(way) => {
                self.focus_on(Slot::ALL[way.next(self.focus as usize, Slot::ALL.len())])
            }
            Action::OpenTab(slot, tab) => {
                if !self.open_tab(slot, tab) {
                    self.complain("This resource holds no file.");
                }
            }
            Action::CycleTab(direction) => self.cycle_tab(direction),
            Action::ScrollDetails(rows) => self.details.scroll(rows),
            Action::Fold => self.panes.findings.toggle_fold(&self.model),
            Action::Zoom => self.is_zoomed ^= true,
            Action::Resize(columns, rows) => self.split.shift(columns, rows),
            Action::Releases => self.show_releases(),
            Action::FindValue => self.find_value(),
            Action::Back => self.back(),
            Action::Accept if self.panes.shows_releases => {
                self.panes.releases.chosen().inspect(|it| self.use_environment(*it));
            }
            Action::Accept => {}
            Action::Search => self.start_search(),
            Action::SearchAgain(direction) => _ = self.search(direction),
            Action::CycleFinding(direction) => self.cycle_finding(direction),
            Action::Fallbacks => self.open_list(List::Fallbacks),
            Action::Landings => self.list_landings(),
            Action::GoToValue => self.go_to_value(),
            Action::GoToTemplate => self.go_to_template(),
            Action::Help => self.overlay = Some(Overlay::Picker(help::of(&self.keymaps()))),
            Action::Reveal => look.reveals_secrets ^= true,
            Action::Origins => look.colours_origins ^= true,
            Action::Invisibles => look.shows_invisibles ^= true,
            Action::Dialects => self.pick_dialect(),
            Action::TryDialect(dialect) => {
                self.panes.output.try_dialect(dialect, &self.model.scene)
            }
            Action::Environments => self.pick_environment(),
            Action::UseEnvironment(environment) => self.use_environment(environment),
            Action::Copy | Action::CopyAll => self.copy(action == Action::CopyAll),
            Action::Expression => self.prompt(" : ", "", Purpose::Expression(None)),
            Action::Probe => self.probe(),
            Action::TryCounterexample => self.try_counterexample(),
            Action::Fix => self.fix(),
            Action::ApplyFix => self.apply_fix(),
            Action::TryVersion => self.ask_for_version(),
            Action::Diff => self.diff(),
            Action::DiffStart => self.diff_with_start(),
            Action::InsertExample => self.insert_example(),
            Action::DiffRevision => {
                self.prompt(" Compare with revision: ", "HEAD", Purpose::Revision)
            }
            Action::Edit if self.panes.shows_tree => self.edit_in_tree(),
            Action::Edit => _ = self.start_editing(),
            Action::Append if self.panes.shows_tree => self.add_in_file(),
            Action::Append => {
                Editor::go_to_value(self.model.sandbox.buffer_mut(), true);
                self.start_editing();
            }
            Action::Editing(editing) => {
                if matches!(editing, Editing::Copy | Editing::Cut) {
                    self.copy(false);
                }
                self.panes.editor.edit(editing, &mut self.model);
            }
            Action::Undo => self.travel(Buffer::undo, "Nothing to undo."),
            Action::Redo => self.travel(Buffer::redo, "Nothing to redo."),
            Action::ExternalEditor => self.open_externally(),
            Action::Save | Action::SaveAndQuit => {
                self.quits_when_saved = action == Action::SaveAndQuit;
                self.save();
            }
            Action::Resolve(resolution) => self.resolve(resolution),
            Action::Quit => self.quit(),
            Action::Discard => self.effects.push(Effect::Quit),
        }
    }

    pub(super) fn focus_on(&mut self, slot: Slot) {
        if slot != self.focus {
            self.panes.editor.stop_editing(&mut self.model);
            self.focus = slot;
        }
        if slot == Slot::Findings {
            self.moved_in(slot);
        }
    }

    /// Undoes the most recent kind of narrowing.
    fn back(&mut self) {
        if self.panes.editor.is_editing {
            return self.panes.editor.stop_editing(&mut self.model);
        }
        let was_searching = !std::mem::take(&mut self.model.query).is_empty();
        if !was_searching
            && !self.panes.at(self.focus).clear_filter()
            && !std::mem::take(&mut self.is_zoomed)
        {
            self.panes.list = List::Findings;
        }
    }

    /// Tells whether the open file can be edited.
    pub(super) fn start_editing(&mut self) -> bool {
        let lock = self.model.sandbox.buffer().lock();
        self.panes.editor.is_editing = lock.is_none();
        lock.inspect(|reason| self.complain(format!("This file cannot be edited: {reason}.")))
            .is_none()
    }

    fn travel(&mut self, step: fn(&mut Buffer) -> bool, otherwise: &str) {
        if !step(self.model.sandbox.buffer_mut()) {
            self.complain(otherwise);
        }
    }

    fn copy(&mut self, all: bool) {
        let Some(text) = self.panes.at(self.focus).copy(&self.model, all) else { return };
        self.notify(format!("Copied {}, as shown.", counted(text.lines().count(), "line")));
        self.effects.push(Effect::Copy(text));
    }

    fn pick_dialect(&mut self) {
        let own = (Line::from("its own parser"), Some(Action::TryDialect(None)));
        let row = |it: &&'static Dialect| (it.name.into(), Some(Action::TryDialect(Some(it))));
        let rows = std::iter::once(own).chain(helmloupe_dialects::ALL.iter().map(row));
        self.overlay = Some(Overlay::Picker(Picker::new("Read it as", rows.collect(), 0)));
    }
}
