//! `--fix`: repairs each chart before it is checked.

use std::path::Path;

use super::examine::ExamineFlags;
use super::plan::{Job, Plan};
use crate::cli::report_flags::ReportFlags;
use crate::cli::setup::Setup;
use helmloupe_analysis::{Analysis, Input};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::fix;
use helmloupe_report::{Mask, ShownFinding, Target};
use helmloupe_text::SourceFile;

/// What was repaired, each with the target that had it.
#[derive(Default)]
pub struct Repairs(Vec<(Target, ShownFinding)>);

struct Brief<'a> {
    flags: &'a ExamineFlags,
    setup: &'a Setup,
    /// With several charts, a values file outside one of them may serve the others too.
    only_inside: Option<&'a Path>,
    inputs: Vec<Input>,
}

impl fix::Releases for Brief<'_> {
    fn load(&self, release: usize, edited: &fix::EditedFiles) -> Option<Input> {
        edited.applied_to(&self.inputs[release])
    }

    fn findings(&self, _: usize, analysis: &Analysis) -> Vec<Finding> {
        self.setup.policy().apply(self.flags.findings(analysis, false).0).findings
    }

    fn readers(&self, file: &SourceFile) -> Option<Vec<usize>> {
        let real = |path: &Path| path.canonicalize().ok();
        let is_inside = |folder| {
            file.disk_path()
                .and_then(real)
                .zip(real(folder))
                .is_some_and(|(it, top)| it.starts_with(top))
        };
        self.only_inside.is_none_or(is_inside).then(|| (0..self.inputs.len()).collect())
    }
}

impl Repairs {
    /// One job after another, since two charts may share a file.
    pub fn make(
        plan: &Plan,
        flags: &ExamineFlags,
        setup: &mut Setup,
        report: &ReportFlags,
    ) -> anyhow::Result<Self> {
        let mut repairs = Self::default();
        for job in plan.jobs.iter().filter(|job| flags.fix && job.path != Path::new("-")) {
            let only_inside = (plan.jobs.len() > 1).then_some(job.path.as_path());
            let Some(inputs) = inputs(job, setup) else { continue };
            let all = Vec::from_iter(0..inputs.len());
            let fixes = fix::fix_all(&Brief { flags, setup, only_inside, inputs }, &all);
            fixes.files.save()?;
            fixes.files.iter().for_each(|file| setup.note_saved(&file.after));
            for repaired in fixes.fixed {
                let mask = if report.show_secrets {
                    report.mask(None)
                } else {
                    Mask::new(repaired.secrets)
                };
                let target = job.target(&job.environments[repaired.release]);
                repairs.0.push((target, ShownFinding::of(&repaired.finding, &mask)));
            }
        }
        Ok(repairs)
    }

    pub fn report_in(self, targets: &mut [Target]) {
        for (owner, finding) in self.0 {
            let is_it =
                |it: &&mut Target| (&it.path, &it.environment) == (&owner.path, &owner.environment);
            if let Some(target) = targets.iter_mut().find(is_it) {
                target.fixed.push(finding);
            }
        }
    }
}

/// `None` if the chart or one of its sets of values does not load, which the check then reports.
fn inputs(job: &Job, setup: &Setup) -> Option<Vec<Input>> {
    let loaded = setup.load(&job.path).ok()?;
    job.environments.iter().map(|it| setup.input(&loaded, it).ok()).collect()
}
