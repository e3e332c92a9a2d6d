//! Fixes: what one would change is shown first, and Enter makes the change in the editor.

use super::{App, Overlay, Progress};
use crate::action::Slot;
use crate::overlays::fix::preview;
use crate::paint::theme;
use crate::sandbox::text_of;
use crate::task::Offer;
use helmloupe_lint::fix::{EditedFile, EditedFiles};

impl App {
    /// For the finding at hand, if that is known to have one.
    pub(super) fn offer(&self) -> Option<&Offer> {
        self.background.offers.get(&self.finding_to_fix()?)?.as_ref()
    }

    pub(super) fn fix(&mut self) {
        if self.progress != Progress::Idle {
            return self.complain("The findings are not up to date yet. Try again in a moment.");
        }
        match self.finding_to_fix() {
            _ if !self.has_current_render() => {
                self.complain("The chart does not render. Fix that first.")
            }
            None => self.complain("Move to a finding first; n does that."),
            Some(at) if self.background.offers.contains_key(&at) => self.preview_fix(at),
            at => {
                self.background.awaited = at;
                self.say("Looking for a fix…", theme::DIM);
            }
        }
    }

    pub(super) fn preview_fix(&mut self, at: usize) {
        self.notice = None;
        match &self.background.offers[&at] {
            // The user has gone on to something else.
            _ if self.overlay.is_some() || self.finding_to_fix() != Some(at) => {}
            Some(offer) => self.overlay = Some(Overlay::Picker(preview(offer, &self.model))),
            None => self.complain("There is no automatic fix for this finding."),
        }
    }

    pub(super) fn apply_fix(&mut self) {
        let Some(Offer { fix, .. }) = self.offer().cloned() else {
            return self.complain("The files have changed. Press r again.");
        };
        let files = EditedFiles::of(&fix.edits).unwrap_or_default();
        let show = |app: &mut Self, file: &EditedFile| {
            let mut spans = fix.edits.iter().map(|edit| &edit.span);
            spans.find(|it| it.file.name() == file.before.name()).inspect(|it| app.point_at(it));
        };
        // Half of a fix is not proven.
        for file in files.iter() {
            show(self, file);
            if let Some(reason) = self.model.sandbox.buffer().lock() {
                return self
                    .complain(format!("{} cannot be edited: {reason}.", file.before.name()));
            }
        }
        for file in files.iter() {
            show(self, file);
            self.model.sandbox.buffer_mut().replace_and_follow(&text_of(&file.after));
        }
        self.focus_on(Slot::Values);
        let title = self.model.message(&fix.title);
        self.notify(format!("Done: {title}. Ctrl-S saves, u undoes."));
    }
}
