//! Work that nobody asked for: checking the listed releases, keeping a probe up to date, and
//! looking for the fix of the finding at hand.

use rustc_hash::FxHashMap;

use super::{App, Effect, Progress};
use crate::task::{Offer, Request};
use helmloupe_session::Verdict;
use helmloupe_text::ValuePath;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Check(usize),
    Probe,
    Fix(usize),
}

#[derive(Default)]
pub struct Background {
    under_way: Option<Work>,
    /// The value whose probe has findings in the list.
    pub probed: Option<ValuePath>,
    pub is_probe_due: bool,
    /// By the finding's place in the list. `None` where there is no fix.
    pub offers: FxHashMap<usize, Option<Offer>>,
    /// The finding whose fix is to be shown as soon as it is known.
    pub awaited: Option<usize>,
}

impl Background {
    /// The findings are about to change.
    pub fn forget(&mut self) {
        (self.under_way, self.awaited, self.is_probe_due) = (None, None, true);
        self.offers.clear();
    }
}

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
        if self.progress != Progress::Idle {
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
