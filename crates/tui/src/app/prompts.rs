//! What typing in a line of input does.

use std::path::Path;
use std::sync::Arc;

use super::purpose::{Assignment, Purpose};
use super::{App, Overlay};
use crate::action::{Action, Direction, Slot};
use crate::overlays::Prompt;
use crate::sandbox::{Burst, Role, assign, inline, text_of, typed_value};
use crate::task::Request;
use helmloupe_analysis::MASK;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Layer, Origin, SourceFile, ValuePath};

impl App {
    pub(super) fn prompt(&mut self, label: impl Into<String>, text: &str, purpose: Purpose) {
        let mut prompt = Box::new(Prompt::new(label, text));
        prompt.is_selected = matches!(purpose, Purpose::Assign(_) | Purpose::Revision);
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
            Action::Undo => {
                prompt.clear();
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
                    None => self.complain("This cannot be set here. Edit the file itself."),
                }
            }
            Purpose::Expression(_) => self.ask(Request::Evaluate(prompt.text().into())),
            Purpose::SaveAs | Purpose::Revision => {}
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
            Purpose::Revision => self.compare(Some(text.trim().into())),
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
            Purpose::Expression(_) | Purpose::Revision => {}
        }
    }

    pub(super) fn start_search(&mut self) {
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

    pub(super) fn edit_in_tree(&mut self) {
        if let Some((path, node)) = self.panes.tree.enter(&self.model) {
            self.start_assigning(path, Some(&node));
        }
    }

    /// Opens the file that a new value belongs in: the one that sets it now, or else the top one.
    /// Tells whether a file can set it at all.
    pub(super) fn open_layer_for(&mut self, path: &ValuePath) -> bool {
        let yours = self.set_at(path).filter(|(_, layer)| *layer == Layer::User);
        let sandbox = &mut self.model.sandbox;
        let layer = match yours.as_ref().map(|(span, _)| span.file.name()) {
            Some(name) => sandbox
                .position(name)
                .filter(|at| sandbox.buffers[*at].role == Role::Values)
                .ok_or(name),
            None => Ok(sandbox.top_layer()),
        };
        match layer {
            Ok(layer) => sandbox.open = layer,
            Err(flag) => self.complain(format!("{flag} sets {path}, and wins over every file.")),
        }
        layer.is_ok()
    }

    pub(super) fn start_assigning(&mut self, path: ValuePath, node: Option<&Node>) {
        let Some(merged) = self.model.scene.values().cloned() else { return };
        if !self.open_layer_for(&path) {
            return;
        }
        let stays_string = node.is_some_and(|node| node.kind() == Some(Type::String));
        let text = match node {
            Some(node) if stays_string => node.text().to_str().into_owned(),
            Some(node) if !node.is_null() => inline(node, Style::Plain),
            _ => String::new(),
        };
        if let Some(node) = node.filter(|_| text.contains('\n')) {
            return self.edit_in_file(&path, node, &merged);
        }
        let secrets = self.model.scene.analysis.secrets();
        let is_secret = secrets.expects_secret_at(&path)
            || node
                .and_then(Node::origin)
                .and_then(Origin::value)
                .is_some_and(|it| it.password_like)
            || node.is_some_and(|node| secrets.show_config(node.text()).contains(MASK));
        let label =
            if node.is_some() { String::new() } else { format!(" {}: ", self.model.name(&path)) };
        let before = Arc::clone(self.model.sandbox.buffer().file());
        self.prompt(
            label,
            &text,
            Purpose::Assign(Assignment { path, before, merged, stays_string, is_secret }),
        );
    }

    /// The text of one of the release's files with a value set in it, if there is a safe way.
    pub(super) fn assign(
        &self,
        file: &Arc<SourceFile>,
        path: &ValuePath,
        value: &Node,
        merged: &Node,
    ) -> Option<String> {
        assign(file, path, value, merged, &|file| {
            self.workbench.values_in(self.job.environment, file)
        })
    }

    /// A text of several lines needs the editor, so a default is first copied to the file.
    fn edit_in_file(&mut self, path: &ValuePath, node: &Node, merged: &Node) {
        match self.set_at(path).filter(|(_, layer)| *layer == Layer::User) {
            Some((span, _)) => self.model.open(&span),
            None => {
                let Some(text) =
                    self.assign(self.model.sandbox.buffer().file(), path, node, merged)
                else {
                    return self.complain("This cannot be set here. Edit the file itself.");
                };
                self.model.sandbox.buffer_mut().replace_and_follow(&text);
            }
        }
        self.panes.shows_tree = false;
        self.start_editing();
    }
}
