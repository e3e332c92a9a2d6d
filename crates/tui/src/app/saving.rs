//! Between the sandbox and the disk: watching, saving, `$EDITOR` and quitting.

use std::path::{Path, PathBuf};

use super::purpose::Purpose;
use super::{App, Effect, Overlay};
use crate::action::Resolution;
use crate::model::Target;
use crate::overlays::Question;
use crate::sandbox::Buffer;
use helmloupe_report::counted;
use helmloupe_text::typed_name;

impl App {
    pub(super) fn watch(&mut self) {
        let files =
            self.model.sandbox.buffers.iter().filter_map(|buffer| buffer.file().disk_path());
        let paths = files.chain([self.workbench.path()]).map(Path::to_path_buf);
        self.effects.push(Effect::Watch(paths.chain(self.workbench.settings_file()).collect()));
    }

    pub(super) fn reload(&mut self) {
        let mut clash = None;
        for buffer in &mut self.model.sandbox.buffers {
            let was_in_conflict = buffer.is_in_conflict();
            buffer.refresh();
            if buffer.is_in_conflict() && !was_in_conflict {
                clash = Some(buffer.file().name().to_owned());
            }
        }
        // A value that is being edited in place would be set in the file as it was before.
        let is_outdated = matches!(&self.overlay, Some(Overlay::Prompt(_, Purpose::Assign(_))));
        self.overlay.take_if(|_| is_outdated && !self.model.sandbox.files().is(&self.job.files));
        // Not a question yet: a key that was meant for the editor would answer it.
        if let Some(name) = clash {
            self.complain(format!(
                "{name} changed on disk. Your edits are kept; Ctrl-S asks what to do."
            ));
        }
        self.job.disk_changes += 1;
        self.render_again();
    }

    /// Saves one file after another, until one needs an answer.
    pub(super) fn save(&mut self) {
        let mut saved = Vec::new();
        for at in 0..self.model.sandbox.buffers.len() {
            let buffer = &mut self.model.sandbox.buffers[at];
            buffer.refresh();
            let name = buffer.file().name().to_owned();
            let is_missing = buffer.is_gone() || buffer.is_new();
            let is_due = buffer.is_edited() || (is_missing && at == self.model.sandbox.open);
            if !is_due {
                continue;
            } else if buffer.is_in_conflict() {
                self.model.sandbox.open = at;
                self.overlay = Some(Overlay::Question(Question::conflict(&name)));
                return;
            } else if buffer.file().disk_path().is_none() {
                self.model.sandbox.open = at;
                return self.prompt(" Save as: ", "my-values.yaml", Purpose::SaveAs);
            } else if let Err(error) = buffer.save() {
                self.quits_when_saved = false;
                return self.complain(format!("Cannot save {name}: {error}"));
            }
            saved.push(self.model.file_name(self.model.sandbox.buffers[at].file()));
        }
        match saved.as_slice() {
            _ if self.quits_when_saved => self.effects.push(Effect::Quit),
            [] if self.notice.is_some() => {}
            [] => self.notify("Nothing to save."),
            _ => self.notify(format!("Saved {}.", saved.join(" and "))),
        }
    }

    pub(super) fn save_as(&mut self, path: &Path) {
        let name = typed_name(path);
        if let Err(error) = self.model.sandbox.buffer_mut().save_as(path) {
            self.complain(format!("Cannot save {name}: {error}"));
            return self.prompt(" Save as: ", &name, Purpose::SaveAs);
        }
        self.notify(format!("Saved {name}. Give it to Helm with -f."));
        self.watch();
        self.save();
    }

    pub(super) fn resolve(&mut self, resolution: Resolution) {
        let buffer = self.model.sandbox.buffer_mut();
        match resolution {
            Resolution::TakeDisk => buffer.take_disk(),
            Resolution::Merge => match buffer.merge() {
                0 => self.notify("Merged. Ctrl-S saves."),
                clashes => self.complain(format!(
                    "Merged, with {} marked <<<<<<<.",
                    counted(clashes, "conflict")
                )),
            },
            Resolution::KeepMine => match buffer.overwrite() {
                Ok(copy) => {
                    self.notify(format!("Saved. The disk's version is now {}", typed_name(&copy)))
                }
                Err(error) => self.complain(format!("Cannot save: {error}")),
            },
        }
        // Each of these leaves something to look at or to read.
        (self.quits_when_saved, self.panes.shows_tree) = (false, false);
    }

    pub(super) fn quit(&mut self) {
        let names =
            Vec::from_iter(self.model.sandbox.edited().map(|it| self.model.file_name(it.file())));
        if names.is_empty() {
            self.effects.push(Effect::Quit);
        } else {
            self.overlay = Some(Overlay::Question(Question::unsaved(&names)));
        }
    }

    /// Writes each unsaved file somewhere safe, and tells where.
    pub fn rescue(&self) -> Vec<(String, PathBuf)> {
        let rescue =
            |buffer: &Buffer| Some((buffer.file().name().to_owned(), buffer.rescue().ok()?));
        self.model.sandbox.edited().filter_map(rescue).collect()
    }

    pub(super) fn open_externally(&mut self) {
        let buffer = self.model.sandbox.buffer();
        let span = match &self.target {
            Target::Value(path) => self.set_at(path).map(|(span, _)| span),
            _ => self.target_template(),
        };
        let (file, line) = match &span {
            _ if self.is_in_editor() => (buffer.file(), buffer.line()),
            Some(span) => (&span.file, span.start().line),
            None => return self.complain("This does not come from a file."),
        };
        match file.disk_path() {
            Some(path) => self.effects.push(Effect::Edit(path.into(), line)),
            None => self.complain(format!("{} is not a file on disk.", file.name())),
        }
    }
}
