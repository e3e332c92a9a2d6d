//! Checks some releases, each on its own and all at once.

use std::path::{Path, PathBuf};

use super::ignores::IgnoreUse;
use super::options::Options;
use crate::examination::{Examination, move_to_users_files};
use crate::fixing::load_under;
use crate::relisting::relisted;
use crate::snapshot::Snapshots;
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::Sifted;
use helmloupe_lint::finding::Severity;
use helmloupe_lint::fix::{self, EditedFiles};
use helmloupe_lint::probe::Coverage;
use helmloupe_lint::rules::NotChecked;
use helmloupe_project::{Aim, ChartRef, DeclaredBy, Project, Release, Survey, map_by_chart};
use helmloupe_report::{Place, ProbeCoverage, ShownDocument, Status, Target};

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub project: &'a Project,
    pub survey: &'a Survey,
    pub snapshots: &'a Snapshots,
    pub options: &'a Options<'a>,
    pub inputs: &'a [PathBuf],
}

pub struct CheckedRelease {
    pub target: Target,
    pub ignores: IgnoreUse,
}

impl Pass<'_> {
    /// The outcomes come back in the order of the releases, whichever ends first.
    pub fn run(&self, releases: &[Release]) -> Vec<CheckedRelease> {
        if let [only] = releases {
            return vec![self.check(only, releases)];
        }
        self.project.prefetch(releases.iter());
        let step = self.options.watcher.begin("checking", releases.len());
        map_by_chart(releases, Some, |release| {
            let outcome = self.check(release, releases);
            step();
            outcome
        })
    }

    fn check(&self, release: &Release, all: &[Release]) -> CheckedRelease {
        let Self { project, options, .. } = *self;
        let mut examination = Examination::of(project, self.survey, release, Aim::Install);
        let mut findings = std::mem::take(&mut examination.findings);
        let analysis = examination.analysis.as_ref();
        let mask = options.view.mask_for(release, analysis);
        let mut target = examination.target(project, release, &mask);
        if examination.obstacle.is_some() && self.has_other_values(release) {
            let lacks = findings.iter_mut().filter(|it| it.rule() == NotChecked::PAGE.name);
            lacks.filter(|_| analysis.is_some()).for_each(|it| it.severity = Severity::Note);
        }
        let mut judged = examination.judged();
        if let Some(status) = judged.and_then(|it| emptiness(release, it, all.len() == 1)) {
            (target, judged) =
                (target.with_status(status, "it holds no Kubernetes object".into()), None);
        }
        if let Some(analysis) = judged {
            let (found, coverage) = options.findings(analysis, all.len() == 1);
            findings.extend(found);
            target.probe = coverage.as_ref().map(shown);
            match self.snapshots.check(project, release, analysis, &mut target, &mask) {
                Ok(drift) => findings.extend(drift),
                Err(error) => {
                    target = target.with_status(Status::Failed, mask.name(&error.to_string()))
                }
            }
        }
        let mut sifted = project.policy().apply(findings);
        if let Some(analysis) = judged {
            self.attach_fixes(release, analysis, &mut sifted);
            if options.view.shows_output {
                target.output =
                    ShownDocument::all_in(analysis, &sifted.findings, all.len() == 1, &mask);
            }
            target = target.with_configs(analysis, &mask);
        }
        move_to_users_files(release, analysis, &mut sifted.findings);
        let target = target.with_findings(&sifted.findings, &mask);
        let if_unused = analysis.map(|it| {
            project
                .policy()
                .comments_if_unused(&it.input, Severity::Warning, |family| options.runs(family))
        });
        let ignores = IgnoreUse::of(sifted, &if_unused.unwrap_or_default(), &mask);
        let ignores =
            if judged.is_some_and(Analysis::renders) { ignores } else { ignores.in_doubt() };
        drop(mask);
        if all.len() == 1 && self.options.changes.is_none() {
            // The process ends now, and freeing its trees would be wasted time.
            std::mem::forget(examination);
        }
        CheckedRelease { target, ignores }
    }

    /// Whether these are the bare defaults of a chart that its `ci/` files give values to.
    fn has_other_values(&self, release: &Release) -> bool {
        let is_with_values = |other: &Release| other.declared.kind == DeclaredBy::CiFile;
        release.declared.kind == DeclaredBy::Search
            && (release.local_path().and_then(|it| self.project.releases_of(it).ok()))
                .is_some_and(|all| all.iter().any(is_with_values))
    }

    fn attach_fixes(&self, release: &Release, analysis: &Analysis, sifted: &mut Sifted) {
        let relist = |project: &Project, release: &Release| {
            // Listing a whole repository again for each preview would cost more than the check.
            (!release.is_deployed()).then(|| relisted(project, self.inputs, release))?
        };
        let reload =
            |files: &EditedFiles| load_under((self.project, self.survey), release, files, &relist);
        fix::attach(analysis, &mut sifted.findings, &reload);
    }
}

/// A command that failed upstream leaves nothing, or its error. That must not pass.
fn emptiness(release: &Release, analysis: &Analysis, is_alone: bool) -> Option<Status> {
    let ChartRef::File(path) = &release.chart else { return None };
    let has_object = analysis.resources.iter().any(|it| !it.kind().is_empty());
    match is_alone || path == Path::new("-") {
        _ if has_object || !analysis.renders() => None,
        true => Some(Status::Failed),
        false => analysis.resources.is_empty().then_some(Status::NotChecked),
    }
}

fn shown(coverage: &Coverage) -> ProbeCoverage {
    let Coverage { values, probed, safe, unconfirmed, renders, budget, branches, .. } = *coverage;
    let unreached = coverage.unreached.iter().map(Place::of).collect();
    ProbeCoverage { values, probed, safe, unconfirmed, renders, budget, branches, unreached }
}
