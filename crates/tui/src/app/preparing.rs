//! Starting the background work that is of most use, and taking in its results.

use super::background::Work;
use super::{App, Effect, Progress};
use crate::task::{Offer, Request};
use helmloupe_session::Verdict;

impl App {
    /// After every event: starts on what is of most use now.
    pub(super) fn prepare(&mut self) {
        let Some(work) = self.most_useful() else { return };
        if self.background.under_way.replace(work) == Some(work) {
            return;
        }
        let request = match (work, self.background.probed.clone()) {
            (Work::Check(release), _) => Request::Check(release, self.model.sandbox.edits()),
            (Work::Fix(at), _) => Request::Fix(at, Box::new(self.model.findings[at].clone())),
            (Work::Probe, path) => {
                Request::ProbeAgain(path.unwrap_or_default(), self.model.scene.findings.clone())
            }
        };
        self.effects.push(Effect::Prepare(self.task(request)));
    }

    fn most_useful(&self) -> Option<Work> {
        let background = &self.background;
        if self.progress != Progress::Idle || (self.is_surveying && self.panes.shows_releases) {
            None
        } else if self.panes.shows_releases {
            let next = self.panes.releases.unchecked(self.job.serial).map(Work::Check);
            let is_kept = |work: &Work| matches!(work, Work::Check(_));
            background.under_way.filter(is_kept).or(next)
        } else if !self.has_current_render() || self.panes.editor.is_editing {
            None
        } else if background.is_probe_due && background.probed.is_some() {
            Some(Work::Probe)
        } else {
            let finding = background.awaited.or_else(|| self.finding_to_fix());
            finding.filter(|at| !background.offers.contains_key(at)).map(Work::Fix)
        }
    }

    pub(super) fn take_verdict(&mut self, release: usize, verdict: Verdict) {
        self.background.under_way.take_if(|work| *work == Work::Check(release));
        self.panes.releases.set_verdict(release, self.job.serial, verdict);
    }

    /// An answer about a list of findings that has changed since is dropped.
    pub(super) fn take_offer(&mut self, at: usize, offer: Option<Offer>) {
        if self.background.under_way.take_if(|work| *work == Work::Fix(at)).is_some() {
            self.background.offers.insert(at, offer);
            if self.background.awaited.take_if(|awaited| *awaited == at).is_some() {
                self.preview_fix(at);
            }
        }
    }

    /// After a failure, which would only happen again.
    pub(super) fn give_up_background(&mut self) {
        match self.background.under_way {
            Some(Work::Check(release)) => self.take_verdict(release, Verdict::default()),
            Some(Work::Fix(at)) => self.take_offer(at, None),
            Some(Work::Probe) => (self.background.under_way, self.background.probed) = (None, None),
            None => {}
        }
    }
}
