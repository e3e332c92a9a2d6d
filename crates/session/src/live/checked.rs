//! One release under the buffers, with its findings, and what can be asked about it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashSet;

use super::index::Index;
use crate::diff::Pair;
use crate::examination::{Examination, move_to_users_files};
use crate::fixing::Readers;
use crate::relisting::relisted;
use crate::target::View;
use helmloupe_analysis::Analysis;
use helmloupe_editing::{Catalog, Holding};
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::fix;
use helmloupe_project::{Aim, Problem, ProblemKind, Project, Release, Survey};
use helmloupe_report::{Mask, Report};
use helmloupe_text::{Origin, SourceFile, Span};

pub struct Checked {
    pub release: Release,
    /// `None` if it could not be loaded. The findings say why.
    pub analysis: Option<Analysis>,
    /// What `--check` would report, without a baseline.
    pub findings: Vec<Finding>,
    pub catalog: Arc<Catalog>,
    pub(super) identity: String,
    pub(super) index: Arc<Index>,
    /// Under the buffers.
    pub(super) project: Project,
}

/// Rendered, and waiting for what the other releases read.
pub(super) struct Unjudged {
    checked: Checked,
    is_judged: bool,
}

impl Unjudged {
    pub fn of(
        (index, project): (&Arc<Index>, &Project),
        release: Release,
        earlier: Option<&Checked>,
        cancel: &Arc<AtomicBool>,
    ) -> Self {
        let mut loaded = project.load(&release, Aim::Install);
        project.introduce(&index.survey, &release, &mut loaded);
        loaded.input.iter_mut().for_each(|input| input.options.cancel = Arc::clone(cancel));
        let Examination { analysis, obstacle, mut findings } =
            Examination::after(earlier.and_then(|it| it.analysis.as_ref()), &release, loaded);
        let unusable = obstacle.iter().filter(|it| it.problem.kind == ProblemKind::Unusable);
        findings.extend(unusable.map(|it| it.problem.finding()));
        let chart = analysis.as_ref().and_then(|it| it.input.chart());
        let catalog = earlier.map(|it| &it.catalog).filter(|it| it.is_of(chart));
        let catalog = catalog.map_or_else(|| Arc::new(Catalog::of(chart)), Arc::clone);
        let (identity, index, project) =
            (project.identity(&release), Arc::clone(index), project.clone());
        let checked = Checked { release, analysis, findings, catalog, identity, index, project };
        Self { checked, is_judged: obstacle.is_none() }
    }

    pub fn keys_read(&self) -> Vec<Span> {
        self.checked.release.keys_read(self.checked.analysis.as_ref())
    }

    pub fn judged(self, keys_read: &FxHashSet<Span>) -> Checked {
        let Self { mut checked, is_judged } = self;
        let policy = checked.project.policy();
        checked.findings = policy.apply(checked.findings).findings;
        if let Some(analysis) = checked.analysis.as_mut().filter(|_| is_judged) {
            if !keys_read.is_empty() {
                Arc::make_mut(&mut analysis.input.neighbours.keys_read)
                    .extend(keys_read.iter().cloned());
            }
            checked.findings.extend(policy.check(analysis));
        }
        move_to_users_files(&checked.release, checked.analysis.as_ref(), &mut checked.findings);
        checked
    }
}

impl Checked {
    pub fn has_chart(&self) -> bool {
        self.analysis.as_ref().is_some_and(|it| it.input.chart().is_some())
    }

    pub fn renders(&self) -> bool {
        self.analysis.as_ref().is_some_and(Analysis::renders)
    }

    pub fn mask(&self) -> Mask<'_> {
        View::default().mask_for(&self.release, self.analysis.as_ref())
    }

    /// A file that a tool hands on, as a generator does, has the values' keys at its own top.
    pub(super) fn holding_of(&self, file: &SourceFile) -> Holding {
        let input = self.analysis.iter().map(|it| &it.input);
        let layers = input.flat_map(|it| {
            it.values()
                .into_iter()
                .flat_map(|values| values.layers())
                .map(|layer| layer.tree(it.options.helm))
        });
        let values = layers
            .flat_map(|tree| tree.entries())
            .filter_map(|it| it.value.origin().and_then(Origin::value));
        let mut keys = values.filter_map(|it| it.key_span.as_ref());
        match keys.any(|key| key.file.name() == file.name() && key.start().column == 1) {
            true => Holding::Whole,
            false => Holding::Inline,
        }
    }

    /// The fix of a finding, proven for every release that reads the files that it edits.
    pub fn fix(&self, finding: &Finding) -> Option<Fix> {
        let analysis = self.analysis.as_ref()?;
        // Its own experiments would count as cancelled from the next keystroke on.
        let mut input = analysis.input.clone();
        input.options.cancel = Arc::default();
        let relist = |project: &Project, release: &Release| relisted(project, &[], release);
        let no_findings = |_: &Analysis| Vec::new();
        let selected = std::slice::from_ref(&self.release);
        let readers =
            Readers::new((&self.project, &self.index.survey), selected, &relist, &no_findings);
        fix::prove(&readers, 0, &analysis.again(input), finding)
    }

    /// What `diff --before-ref` says of it.
    pub fn changes_since(&self, revision: &str) -> Result<Report, Problem> {
        let near = self.release.home().or(self.release.local_path()).unwrap_or(Path::new("."));
        let past = self.project.at_revision(near, revision)?;
        let is_it = |it: &Release| it.description() == self.release.description();
        let before = match self.release.local_path().filter(|_| !self.release.is_deployed()) {
            Some(chart) if self.release.environment.is_none() => {
                let values = self
                    .release
                    .given
                    .iter()
                    .filter_map(|it| it.disk_path())
                    .map(Into::into)
                    .collect();
                let request = helmloupe_project::Request {
                    values,
                    has_only_own_values: true,
                    ..past.request().clone()
                };
                past.with_request(request).releases_of(chart).into_iter().flatten().find(is_it)
            }
            _ => {
                let all = past.list_all(&past.top_of(near))?;
                let listed = all.iter().find(|it| is_it(it)).cloned();
                listed.or_else(|| past.survey(all, Vec::new()).releases.into_iter().find(is_it))
            }
        };
        let examine =
            |project, release| Examination::of(project, &Survey::default(), release, Aim::Install);
        let target = Pair { project: &self.project, view: View::default(), is_alone: true }
            .compare(
                || before.as_ref().map(|it| (it, examine(&past, it))),
                || Some((&self.release, examine(&self.project, &self.release))),
            );
        Ok(Report::of(Vec::from_iter(target)))
    }
}
