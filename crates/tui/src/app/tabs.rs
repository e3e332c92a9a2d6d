//! The tabs of each pane.

use super::{App, List};
use crate::action::{Direction, Slot};
use crate::model::Target;
use crate::panes::output::View;
use crate::sandbox::Role;
use helmloupe_text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ValuesTab {
    File(usize),
    Merged,
    /// The chart's `values.yaml`, which gets a buffer when it is first opened.
    Defaults,
}

impl App {
    /// All of them, and the open one.
    fn values_tabs(&self) -> (Vec<ValuesTab>, ValuesTab) {
        let sandbox = &self.model.sandbox;
        let defaults = self.model.defaults_file().filter(|it| !sandbox.has_values_file(it.name()));
        let tab = |at: usize| match defaults.and_then(|it| sandbox.position(it.name())) {
            Some(own) if own == at => ValuesTab::Defaults,
            _ => ValuesTab::File(at),
        };
        let files = (0..sandbox.buffers.len()).map(tab).filter(|it| *it != ValuesTab::Defaults);
        let all = files.chain([ValuesTab::Merged]).chain(defaults.map(|_| ValuesTab::Defaults));
        (all.collect(), if self.panes.shows_tree { ValuesTab::Merged } else { tab(sandbox.open) })
    }

    fn name_of(&self, tab: ValuesTab) -> String {
        let sandbox = &self.model.sandbox;
        let (name, buffer) = match tab {
            ValuesTab::Merged => ("merged", None),
            ValuesTab::Defaults => (
                "chart's values.yaml",
                self.model.defaults_file().and_then(|it| sandbox.position(it.name())),
            ),
            ValuesTab::File(at) => {
                let buffer = &sandbox.buffers[at];
                let mut names = buffer.file().name().rsplit('/');
                let (own, folder) = (names.next().unwrap_or_default(), names.next());
                match folder.filter(|_| buffer.role == Role::Idle && self.has_list()) {
                    Some(folder) => return self.model.name(format!("{folder}/{own}*")),
                    None => (own, Some(at)),
                }
            }
        };
        let is_edited = buffer.is_some_and(|at| sandbox.buffers[at].is_edited());
        self.model.name(format!("{name}{}", if is_edited { "*" } else { "" }))
    }

    /// The names of a pane's tabs, and which is open.
    pub(super) fn tabs(&self, slot: Slot) -> (Vec<String>, usize) {
        match slot {
            Slot::Values => {
                let (all, open) = self.values_tabs();
                let at = all.iter().position(|tab| *tab == open).unwrap_or(0);
                (all.into_iter().map(|tab| self.name_of(tab)).collect(), at)
            }
            Slot::Resources => (Vec::new(), 0),
            Slot::Findings => {
                let landings = self.panes.landings.value.as_ref().map(|_| "landings");
                let names = ["findings", "fallbacks"].into_iter().chain(landings);
                (names.map(Into::into).collect(), self.panes.list as usize)
            }
            Slot::Output => (
                View::ALL.map(|(_, name)| name.into()).into(),
                self.panes.output.view(&self.model.scene) as usize,
            ),
        }
    }

    /// Tells whether the tab has anything to show.
    pub(super) fn open_tab(&mut self, slot: Slot, tab: usize) -> bool {
        self.panes.editor.stop_editing(&mut self.model);
        match slot {
            Slot::Values => {
                let tab = self.values_tabs().0.get(tab).copied();
                self.open_values_tab(tab.unwrap_or(ValuesTab::Merged));
            }
            Slot::Resources => {}
            Slot::Findings => {
                self.panes.list = [List::Findings, List::Fallbacks, List::Landings][tab]
            }
            Slot::Output if !self.panes.output.set_view(View::ALL[tab].0, &self.model.scene) => {
                return false;
            }
            Slot::Output => {}
        }
        self.focus_on(slot);
        true
    }

    /// The merged values and the chart's open at the value under the cursor.
    fn open_values_tab(&mut self, tab: ValuesTab) {
        self.panes.shows_tree = tab == ValuesTab::Merged;
        let value = if let Target::Value(path) = &self.target { Some(path) } else { None };
        match (tab, self.model.defaults_file().cloned()) {
            (ValuesTab::File(at), _) => self.model.sandbox.open = at,
            (ValuesTab::Defaults, Some(file)) => {
                let outwards = value.into_iter().flat_map(|path| path.ancestors());
                let mut keys = outwards.filter_map(|path| self.model.scene.catalog.note(path).key);
                let key = keys.find(|key| key.file.name() == file.name());
                self.model.open(&key.unwrap_or_else(|| Span::new(&file, 0..0)));
            }
            _ => _ = value.inspect(|path| self.panes.tree.go_to(path, &self.model)),
        }
    }

    pub(super) fn cycle_tab(&mut self, direction: Direction) {
        let (names, open) = self.tabs(self.focus);
        direction.round(open, names.len()).any(|tab| self.open_tab(self.focus, tab));
    }

    pub(super) fn open_list(&mut self, list: List) {
        self.open_tab(Slot::Findings, list as usize);
    }

    pub(super) fn find_value(&mut self) {
        self.panes.editor.stop_editing(&mut self.model);
        self.panes.shows_tree = true;
        self.focus_on(Slot::Values);
        self.start_search();
    }
}
