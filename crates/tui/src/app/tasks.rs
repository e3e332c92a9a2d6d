//! Asking for what takes a while (a probe, a fix, a diff), and taking in the answers.

use std::sync::Arc;

use super::purpose::Purpose;
use super::{App, Effect, List, Overlay};
use crate::action::Slot;
use crate::model::Target;
use crate::overlays::diff;
use crate::paint::theme;
use crate::sandbox::text_of;
use crate::task::{Answer, Before, Request, Task};
use helmloupe_lint::finding::{Counterexample, Fix};
use helmloupe_lint::fix;
use helmloupe_report::counted;
use helmloupe_text::ValuePath;

impl App {
    pub(super) fn ask(&mut self, request: Request) {
        let analysis = Arc::clone(&self.model.scene.analysis);
        let (serial, release, buffers) =
            (self.job.serial, self.job.environment, self.job.files.clone());
        self.effects.push(Effect::Ask(Task { serial, release, buffers, analysis, request }));
    }

    /// Asks only about a scene that shows the sandbox as it is.
    fn ask_about_scene(&mut self, request: Request, activity: String) {
        if self.model.is_stale || !self.model.scene.is_complete() {
            return self.complain("The chart must render first.");
        }
        self.say(activity, theme::DIM);
        match self.progress {
            super::Progress::Idle => self.ask(request),
            _ => self.postponed = Some(request),
        }
    }

    pub(super) fn probe(&mut self) {
        let Some(path) = self.target_value() else {
            return self.complain("Move to a value first.");
        };
        let activity = format!("Trying awkward values for {path}…");
        self.ask_about_scene(Request::Probe(path, self.model.scene.findings.clone()), activity);
    }

    pub(super) fn fix(&mut self) {
        if self.progress != super::Progress::Idle {
            return self.complain("The findings are not up to date yet. Try again in a moment.");
        }
        let Some(finding) = self.finding_to_fix() else {
            return self.complain("Move to a finding first; n does that.");
        };
        let finding = Box::new(self.model.findings[finding].clone());
        self.ask_about_scene(Request::Fix(finding), "Proving a fix…".into());
    }

    pub(super) fn compare(&mut self, revision: Option<String>) {
        if revision.is_none() && self.model.sandbox.edited().next().is_none() {
            return self.complain("The sandbox is as the disk. D compares it with a git revision.");
        }
        let (saved, reveals_secrets) =
            (self.model.sandbox.saved(), self.model.look.reveals_secrets);
        let before = Before { saved, revision, reveals_secrets };
        self.ask_about_scene(Request::Compare(before), "Comparing…".into());
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        self.notice = None;
        match answer {
            Answer::Evaluated(new) => {
                if let Some(Overlay::Prompt(prompt, Purpose::Expression(result))) =
                    &mut self.overlay
                {
                    *result = Some(new).filter(|_| !prompt.text().trim().is_empty());
                }
            }
            // The user has gone on to something else, which an answer must not take over.
            _ if self.overlay.is_some() || self.panes.editor.is_editing => {}
            Answer::Probed { path, findings, renders } if findings.is_empty() => {
                self.notify(format!(
                    "No awkward value spoils {path} ({}).",
                    counted(renders, "render")
                ));
            }
            Answer::Probed { findings, .. } => {
                let first = self.model.add_latent(findings);
                self.panes.findings.choose(first, &self.model);
                self.open_list(List::Findings);
            }
            Answer::Fixed(None) => self.complain("No fix could be proven for this finding."),
            Answer::Fixed(Some(fix)) => self.apply(&fix),
            Answer::Compared { with, comparison, new } => {
                match diff::of(
                    &with,
                    &comparison,
                    &new,
                    usize::from(self.areas.width()).saturating_sub(8),
                ) {
                    Some(picker) => self.overlay = Some(Overlay::Picker(picker)),
                    None => self.notify(format!("The output means the same as with {with}.")),
                }
            }
            Answer::Failed(reason) => self.complain(self.model.message(&reason)),
        }
    }

    fn apply(&mut self, fix: &Fix) {
        let files = fix::EditedFiles::of(&fix.edits).unwrap_or_default();
        let show = |app: &mut Self, file: &fix::EditedFile| {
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
        self.notify(format!("In the sandbox: {title}. Ctrl-S saves, u undoes."));
    }

    /// Writes the counterexample under the cursor into the top layer, as one step to undo.
    pub(super) fn try_counterexample(&mut self) {
        let Target::Finding(at) = self.target else { return };
        let (Some(Counterexample { value, settings, .. }), Some(merged)) =
            (self.model.findings[at].counterexample.clone(), self.model.scene.values().cloned())
        else {
            return;
        };
        if !settings.iter().all(|(path, _)| self.open_layer_for(path)) {
            return;
        }
        self.model.sandbox.open = self.model.sandbox.top_layer();
        let before = Arc::clone(self.model.sandbox.buffer().file());
        let set = |file: Arc<_>, (path, node): &(ValuePath, _)| {
            Some(before.edited(self.assign(&file, path, node, &merged)?))
        };
        let Some(file) = settings.iter().try_fold(Arc::clone(&before), set) else {
            return self.complain("This cannot be set here. Edit the file itself.");
        };
        self.model.sandbox.buffer_mut().replace_and_follow(&text_of(&file));
        self.panes.shows_tree = false;
        self.notify(format!("Trying `{value}` in the sandbox. u undoes."));
    }
}
