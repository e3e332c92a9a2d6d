//! What typing in a line of input does.

use std::path::Path;

use super::assigning::CANNOT;
use super::purpose::{Assignment, Purpose};
use super::{App, Overlay};
use crate::action::{Action, Direction, Editing, Slot};
use crate::overlays::Prompt;
use crate::sandbox::{Burst, text_of, typed_value};
use crate::task::{Before, Request};
use helmloupe_editing::program_paths;
use helmloupe_editing::template::words_at;
use helmloupe_text::SourceFile;

impl App {
    pub(super) fn prompt(&mut self, label: impl Into<String>, text: &str, purpose: Purpose) {
        let mut prompt = Box::new(Prompt::new(label, text));
        prompt.is_selected =
            matches!(purpose, Purpose::Assign(_) | Purpose::Revision | Purpose::Version);
        self.overlay = Some(Overlay::Prompt(prompt, purpose));
    }

    pub(super) fn act_on_prompt(
        &mut self,
        mut prompt: Box<Prompt>,
        purpose: Purpose,
        action: Action,
    ) -> Option<Action> {
        match action {
            Action::Accept => self.finish_prompt(prompt.text(), purpose),
            Action::Back => self.cancel_prompt(purpose),
            Action::Editing(Editing::Complete) if !prompt.can_complete() => {
                self.overlay = Some(Overlay::Prompt(prompt, purpose));
            }
            Action::Undo | Action::Editing(Editing::Complete) => {
                if action == Action::Undo {
                    prompt.clear()
                } else {
                    prompt.complete()
                }
                self.overlay = Some(Overlay::Prompt(prompt, purpose));
                self.prompt_changed();
            }
            Action::Reveal | Action::SearchAgain(_) => {
                let applies = action == Action::Reveal || matches!(purpose, Purpose::Search { .. });
                self.overlay = Some(Overlay::Prompt(prompt, purpose));
                return applies.then_some(action);
            }
            _ => return Some(action),
        }
        None
    }

    pub(super) fn prompt_changed(&mut self) {
        let Some(Overlay::Prompt(prompt, purpose)) = &self.overlay else { return };
        match purpose {
            Purpose::Search { .. } => self.search_afresh(prompt.text().into()),
            Purpose::Assign(Assignment { path, before, merged, stays_string, .. }) => {
                match self.assign(before, path, &typed_value(prompt.text(), *stays_string), merged)
                {
                    Some(text) => self.model.sandbox.buffer_mut().replace(Burst::Assigning, &text),
                    None => self.complain(CANNOT),
                }
            }
            Purpose::Expression(_) => {
                self.ask(Request::Evaluate(prompt.text().into()));
                self.offer_words();
            }
            Purpose::SaveAs | Purpose::Revision | Purpose::Version => {}
        }
    }

    fn finish_prompt(&mut self, text: &str, purpose: Purpose) {
        match purpose {
            Purpose::Search { has_failed: true } => {
                self.cancel_prompt(purpose);
                self.complain(format!("No match for `{text}`."));
            }
            Purpose::Search { .. } if self.focus == Slot::Output => {
                self.panes.output.settle_on_value(&self.model)
            }
            Purpose::Search { .. } => {}
            Purpose::Assign(assignment) => {
                self.model.sandbox.buffer_mut().end_burst();
                self.panes.tree.go_to(&assignment.path, &self.model);
            }
            Purpose::SaveAs => self.save_as(Path::new(text.trim())),
            // It was evaluated as it was typed, and Enter should not take the result away.
            Purpose::Expression(_) => self.prompt(" : ", text, purpose),
            Purpose::Revision => self.compare(Before::Revision(text.trim().into())),
            Purpose::Version => self.try_version(text.trim()),
        }
    }

    fn cancel_prompt(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Search { .. } => {
                self.model.query.clear();
                self.go_to_bookmarks();
                self.panes.at(self.focus).clear_filter();
            }
            Purpose::Assign(Assignment { before, .. }) => {
                let buffer = self.model.sandbox.buffer_mut();
                buffer.replace(Burst::Assigning, &text_of(&before));
                buffer.end_burst();
            }
            Purpose::SaveAs => self.quits_when_saved = false,
            Purpose::Expression(_) | Purpose::Revision | Purpose::Version => {}
        }
    }

    /// One that began before the first render had nothing to look in.
    pub(super) fn resume_search(&mut self) {
        if let Some(Overlay::Prompt(_, Purpose::Search { .. })) = &self.overlay {
            self.notice = None;
            self.list_settings();
            self.prompt_changed();
        }
    }

    fn list_settings(&mut self) {
        if self.focus == Slot::Values && self.panes.shows_tree && !self.panes.shows_releases {
            self.model.settings = program_paths(&self.model.scene.analysis);
        }
    }

    pub(super) fn start_search(&mut self) {
        self.list_settings();
        self.model.query.clear();
        self.set_bookmarks();
        self.prompt(" /", "", Purpose::Search { has_failed: false });
    }

    /// The output follows whichever pane is searched, so it has its way back too.
    pub(super) fn set_bookmarks(&mut self) {
        for slot in [self.focus, Slot::Output] {
            self.panes.at(slot).set_bookmark(&self.model);
        }
    }

    fn go_to_bookmarks(&mut self) {
        for slot in [self.focus, Slot::Output] {
            self.panes.at(slot).go_to_bookmark(&mut self.model);
        }
    }

    /// From where the search began, and not from where the first letters of `query` led.
    fn search_afresh(&mut self, query: String) {
        self.go_to_bookmarks();
        self.model.query = query;
        let is_found = self.search(Direction::Here);
        if let Some(Overlay::Prompt(prompt, Purpose::Search { has_failed })) = &mut self.overlay {
            *has_failed = !is_found && !prompt.text().is_empty();
        }
    }

    /// Tells whether there is a match.
    pub(super) fn search(&mut self, direction: Direction) -> bool {
        let is_found = self.panes.at(self.focus).search(direction, &mut self.model);
        if is_found {
            self.moved_in(self.focus);
        } else if !self.model.query.is_empty() {
            self.complain("No match.");
        }
        is_found
    }

    /// Works out what Tab would complete an expression with.
    fn offer_words(&mut self) {
        let Some(Overlay::Prompt(prompt, _)) = &mut self.overlay else { return };
        let (scene, typed) = (&self.model.scene, prompt.text());
        let text = if typed.contains("{{") { typed.into() } else { format!("{{{{ {typed}") };
        let file = SourceFile::new("expression", text.as_str());
        let found = scene
            .analysis
            .input
            .chart()
            .and_then(|chart| words_at(&file, text.len(), chart, &scene.catalog));
        let (range, words) = found.filter(|_| !typed.is_empty()).unwrap_or_default();
        let start = &text[range];
        let words = words.into_iter().map(|it| it.text).filter(|it| it.starts_with(start));
        prompt.offer(start.len(), words.collect());
    }
}
