//! Going to another release, environment or version of the chart.

use std::sync::Arc;

use super::purpose::Purpose;
use super::{App, Effect, Overlay, Panes};
use crate::action::{Action, Slot};
use crate::overlays::Picker;
use crate::panes::editor::Editor;
use crate::sandbox::SCRATCH;
use crate::task::Before;
use helmloupe_editing::Holding;
use helmloupe_session::Buffers;
use helmloupe_text::SourceFile;

impl App {
    pub(super) fn has_list(&self) -> bool {
        self.workbench.has_list()
    }

    pub(super) fn start(&mut self) {
        if self.has_list() {
            self.panes.shows_releases = true;
            self.panes.releases.list(self.workbench.listed());
            self.effects.extend(self.is_surveying.then_some(Effect::Survey));
            self.watch();
        } else {
            self.use_environment(0);
        }
    }

    /// Takes in the releases that have come and gone.
    pub(super) fn relist(&mut self) {
        if self.has_list() {
            self.panes.releases.list(self.workbench.listed());
        }
    }

    /// What was rendered until now knew nothing of the other releases.
    pub(super) fn take_survey(&mut self) {
        self.is_surveying = false;
        self.relist();
        if !self.has_unsaved() && self.job.disk_changes == 0 {
            self.starts.clear();
        }
        if !self.panes.shows_releases {
            self.render_again();
        }
    }

    pub(super) fn show_releases(&mut self) {
        if !self.has_list() {
            return self.complain("There is no other release here.");
        }
        self.focus_on(Slot::Values);
        self.panes.editor.stop_editing(&mut self.model);
        self.model.query.clear();
        self.panes.shows_releases = true;
        self.relist();
    }

    pub(super) fn pick_environment(&mut self) {
        let environments = self.workbench.names();
        if self.has_list() {
            return self.show_releases();
        } else if environments.len() < 2 {
            return self.complain("There is no other environment. Name some in .helmloupe.yaml.");
        }
        let row = |(at, name)| (self.model.name(name).into(), Some(Action::UseEnvironment(at)));
        let rows = environments.iter().enumerate().map(row).collect();
        self.overlay =
            Some(Overlay::Picker(Picker::new("Environment", rows, self.job.environment)));
    }

    /// Opens a release of the list, or an environment of the chart.
    pub(super) fn use_environment(&mut self, number: usize) {
        let mut files = match self.workbench.values_files(number) {
            Ok(files) => files,
            Err(problem) => return self.complain(problem.to_string()),
        };
        if self.has_list() {
            let releases = std::mem::take(&mut self.panes.releases);
            self.panes = Panes { releases, ..Panes::default() };
            self.model.clear();
            self.model.sandbox.version = None;
            (self.background.probed, self.postponed) = (None, None);
        }
        self.panes.shows_tree = files.is_empty();
        if files.is_empty() && self.has_list() {
            // What is typed for one chart is not meant for the next.
            files
                .push(SourceFile::new(format!("{}/{SCRATCH}", self.workbench.names()[number]), ""));
        }
        self.model.sandbox.use_values(files);
        self.model.declared = self.workbench.declaration(number).map(|(span, _)| span);
        self.job.environment = number;
        self.go_to_values();
        self.watch();
        self.render();
    }

    /// A declaration holds much besides its values, and its file may hold other declarations.
    fn go_to_values(&mut self) {
        let is_inline = self.model.holding() == Some(Holding::Inline);
        let buffer = self.model.sandbox.buffer_mut();
        let file = Arc::clone(buffer.file());
        let declared = self.model.declared.as_ref().filter(|it| it.file.name() == file.name());
        if !is_inline || buffer.is_edited() {
            return;
        }
        let named = declared.map(|span| span.start().line);
        let starts_document =
            |line: &usize| file.bytes()[file.line_range(*line)].starts_with(b"---");
        let is_value = |line: &usize| Holding::Inline.value_at(&file, *line).is_some();
        let mut below = (named.unwrap_or(1)..=buffer.lines())
            .take_while(|it| named.is_none() || !starts_document(it));
        // `kubectl get` and kustomize put the name first, but people need not.
        let above = (1..named.unwrap_or(1)).rev().take_while(|it| !starts_document(it));
        let first = below.find(is_value).or_else(|| above.filter(is_value).last());
        buffer.move_to(file.line_range(first.or(named).unwrap_or(1)).start);
        Editor::go_to_value(buffer, false);
    }

    pub(super) fn ask_for_version(&mut self) {
        let tried = self.model.sandbox.version.clone().unwrap_or_default();
        self.prompt(" Chart version or path (empty to go back): ", &tried, Purpose::Version);
    }

    pub(super) fn try_version(&mut self, version: &str) {
        self.model.sandbox.version = Some(version.to_owned()).filter(|it| !it.is_empty());
        self.render();
        if !version.is_empty() {
            self.compare(Before::OwnVersion(Buffers { version: None, ..self.job.files.clone() }));
        }
    }
}
