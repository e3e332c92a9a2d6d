//! Asking for what takes a while (a probe, a diff), and taking in the answers.

use std::sync::Arc;

use super::assigning::CANNOT;
use super::purpose::Purpose;
use super::{App, Effect, List, Overlay, Progress};
use crate::model::Target;
use crate::overlays::diff;
use crate::paint::theme;
use crate::sandbox::text_of;
use crate::task::{Answer, Before, Request, Task};
use helmloupe_lint::finding::{Counterexample, Finding};
use helmloupe_report::counted;
use helmloupe_text::ValuePath;

impl App {
    pub(super) fn task(&self, request: Request) -> Task {
        let analysis = Arc::clone(&self.model.scene.analysis);
        let (serial, release, buffers) =
            (self.job.serial, self.job.environment, self.job.files.clone());
        Task { serial, release, buffers, analysis, request }
    }

    pub(super) fn ask(&mut self, request: Request) {
        self.effects.push(Effect::Ask(self.task(request)));
    }

    /// Whether the newest render that has ended ran every template.
    pub(super) fn has_current_render(&self) -> bool {
        let model = &self.model;
        !model.is_stale && model.scene.is_complete() && !model.scene.outline.is_empty()
    }

    /// Asks only about a scene that shows the sandbox as it is.
    pub(super) fn ask_about_scene(&mut self, request: Request, activity: String) {
        if self.progress != Progress::Idle {
            self.postponed = Some((request, activity.clone()));
        } else if self.has_current_render() {
            self.asked = Some((request.clone(), activity.clone()));
            self.ask(request);
        } else {
            return self.complain("The chart does not render. Fix that first.");
        }
        self.say(activity, theme::DIM);
    }

    pub(super) fn probe(&mut self) {
        let Some(path) = self.target_value() else {
            return self.complain("Move to a value first.");
        };
        let activity = format!("Testing {path} with special characters…");
        self.ask_about_scene(Request::Probe(path, self.model.scene.findings.clone()), activity);
    }

    pub(super) fn has_unsaved(&self) -> bool {
        self.model.sandbox.edited().next().is_some()
    }

    /// With the saved files, or with the start if the editor has nothing else.
    pub(super) fn diff(&mut self) {
        match self.has_unsaved() || self.model.sandbox.version.is_some() {
            true => self.compare(Before::Saved(self.model.sandbox.saved())),
            false => self.diff_with_start(),
        }
    }

    pub(super) fn diff_with_start(&mut self) {
        match self.starts.get(&self.job.environment) {
            Some(start) => self.compare(Before::Start(Arc::clone(start))),
            None => self.complain("The chart does not render. Fix that first."),
        }
    }

    pub(super) fn compare(&mut self, before: Before) {
        self.ask_about_scene(Request::Compare(before, self.model.look), "Comparing…".into());
    }

    /// Tells where in the list of findings they are.
    fn list_probed(&mut self, findings: Vec<Finding>) -> usize {
        self.background.forget();
        self.background.is_probe_due = false;
        self.background.probed.take_if(|_| findings.is_empty());
        self.model.add_latent(findings)
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        if !matches!(answer, Answer::Checked(..) | Answer::Fixed(..) | Answer::ProbedAgain(_)) {
            (self.notice, self.asked) = (None, None);
        }
        match answer {
            Answer::Checked(release, verdict) => self.take_verdict(release, verdict),
            Answer::Fixed(at, offer) => self.take_offer(at, offer),
            Answer::ProbedAgain(findings) if self.background.is_probe_due => {
                self.list_probed(findings);
            }
            Answer::ProbedAgain(_) => {}
            Answer::Evaluated(new) => {
                if let Some(Overlay::Prompt(prompt, Purpose::Expression(result))) =
                    &mut self.overlay
                {
                    *result = Some(new).filter(|_| !prompt.text().trim().is_empty());
                }
            }
            // The user has gone on to something else, which an answer must not take over.
            _ if self.overlay.is_some()
                || self.panes.editor.is_editing
                || self.panes.shows_releases => {}
            Answer::Probed { path, findings, renders } if findings.is_empty() => {
                self.notify(format!(
                    "{path} arrives intact with special characters ({}).",
                    counted(renders, "render")
                ));
            }
            Answer::Probed { path, findings, .. } => {
                self.background.probed = Some(path);
                let first = self.list_probed(findings);
                self.panes.findings.choose(first, &self.model);
                self.open_list(List::Findings);
            }
            Answer::Compared { with, comparison, new } => {
                match diff::of(
                    &with,
                    &comparison,
                    &new,
                    usize::from(self.areas.width()).saturating_sub(8),
                ) {
                    Some(picker) => self.overlay = Some(Overlay::Picker(picker)),
                    None => self.notify(format!("Nothing differs from {with}.")),
                }
            }
            Answer::Failed(reason) => self.complain(self.model.message(&reason)),
        }
    }

    /// Writes the counterexample under the cursor into the top layer, as one step to undo.
    pub(super) fn try_counterexample(&mut self) {
        let Target::Finding(at) = self.target else { return };
        let (Some(Counterexample { value, settings, .. }), Some(merged)) =
            (self.model.findings[at].counterexample.clone(), self.model.values().cloned())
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
            return self.complain(CANNOT);
        };
        self.model.sandbox.buffer_mut().replace_and_follow(&text_of(&file));
        self.panes.shows_tree = false;
        self.notify(format!("Trying `{value}`. u undoes."));
    }
}
