//! Going to another release, environment or version of the chart.

use std::sync::Arc;

use super::purpose::Purpose;
use super::{App, Overlay, Panes};
use crate::action::{Action, Slot};
use crate::overlays::Picker;
use crate::sandbox::SCRATCH;
use crate::task::Before;
use helmloupe_session::Buffers;
use helmloupe_text::SourceFile;

impl App {
    pub(super) fn has_list(&self) -> bool {
        !self.workbench.listed().is_empty()
    }

    pub(super) fn start(&mut self) {
        if self.has_list() {
            self.panes.shows_releases = true;
            self.watch();
        } else {
            self.use_environment(0);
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

    /// A declaration may hold much besides its values.
    fn go_to_values(&mut self) {
        let Some(declared) = self.model.declared.clone() else { return };
        let (holding, buffer) = (self.model.holding(), self.model.sandbox.buffer_mut());
        let file = Arc::clone(buffer.file());
        if file.name() == declared.file.name() && buffer.cursor() == 0 {
            let mut lines = declared.start().line..=buffer.lines();
            let first =
                lines.find(|line| holding.is_some_and(|it| it.value_at(&file, *line).is_some()));
            buffer.move_to(file.line_range(first.unwrap_or(declared.start().line)).start);
        }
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
