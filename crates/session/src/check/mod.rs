//! `--check`: from inputs to a report.

mod baseline;
mod ignores;
mod narrow;
mod options;
mod pass;
mod plan;
mod widen;

use std::path::PathBuf;

pub use baseline::BaselineUse;
pub use options::{Options, Shard, Watcher};

use crate::fixing::Readers;
use crate::relisting::Relisting;
use crate::snapshot::Snapshots;
use baseline::Accepted;
use helmloupe_analysis::Analysis;
use helmloupe_lint::finding::Finding;
use helmloupe_lint::fix;
use helmloupe_project::{Problem, Project, Release};
use helmloupe_report::{Mask, Report, ShownFinding, Status};
use helmloupe_text::cores;
use ignores::Tally;
use narrow::Narrowing;
use pass::Pass;
use plan::Plan;

pub struct Checked {
    pub report: Report,
    /// Lines for standard error.
    pub remarks: Vec<String>,
}

pub fn run(
    project: &Project,
    inputs: &[PathBuf],
    options: &Options<'_>,
) -> Result<Checked, Problem> {
    let accepted = Accepted::load(&options.baseline, project)?;
    let snapshots = Snapshots::open(project)?;
    let narrowing = Narrowing {
        options,
        snapshots: &snapshots,
        baseline: accepted.as_ref().map(Accepted::path),
    };
    let (mut project, mut remarks) = (project.clone(), Vec::new());
    let mut plan = Plan::of(&project, inputs, &narrowing)?;
    let mut fixed = Vec::new();
    if options.fix {
        fixed = fix_all(&project, inputs, &plan, options, &mut remarks)?;
    }
    if !fixed.is_empty() {
        project = project.reloaded()?;
        plan = Plan::of(&project, inputs, &narrowing)?;
    }
    let Plan { survey, is_whole, .. } = &plan;
    remarks.extend(survey.releases.iter().filter(|it| !project.wants(it)).map(|it| {
        let name = options.view.mask(None).name(&it.description());
        format!("note: {name} is checked too: it is broken, and may declare what --only selects")
    }));
    let pass = Pass { project: &project, survey, snapshots: &snapshots, options, inputs };
    let mut outcomes = pass.run(&survey.releases);
    let sees_all = *is_whole || narrowing.widen(&pass, &plan, &mut outcomes);
    let (mut targets, uses): (Vec<_>, _) =
        outcomes.into_iter().map(|it| (it.target, it.ignores)).unzip();
    let tally = Tally::settle(&mut targets, uses, sees_all);
    targets.retain(|target| !target.is_bystander || !target.findings.is_empty());
    for (identity, finding) in fixed {
        let target = targets.iter_mut().find(|target| target.identity == identity);
        target.into_iter().for_each(|target| target.fixed.push(finding.clone()));
    }

    let mut loose: Vec<Finding> = Vec::new();
    // Of several shards, one is enough to say these.
    if options.shard.is_none_or(|shard| shard.index == 1) {
        loose.extend(plan.problems.iter().map(Problem::finding));
        if plan.covers_all {
            let all = survey.releases.iter().chain(&plan.untouched);
            loose.extend(snapshots.stale(&project, &all.collect::<Vec<_>>())?);
        }
    }
    // A narrower run may lack the config that an entry is for. A change of the entry narrows nothing.
    if sees_all && targets.len() >= survey.releases.len() + plan.untouched.len() {
        let configs = targets.iter().flat_map(|it| &it.configs).map(|it| it.config.as_str());
        loose.extend(
            project
                .settings()
                .misspelt_consumers(&Vec::from_iter(configs))
                .iter()
                .map(Problem::finding),
        );
    }
    let has_verdict =
        |it: &helmloupe_report::Target| it.status != Status::NotChecked || !it.findings.is_empty();
    if !narrowing.is_narrow() && !targets.iter().any(has_verdict) && tally.silenced() == 0 {
        let problem =
            Problem::not_checked("nothing was checked: there is no chart to install", None);
        loose.push(problem.finding());
    }
    let sifted = project.policy().apply(loose);
    let mut unused = project.policy().entries_if_unused(|family| sees_all && options.runs(family));
    let needed: Vec<_> = sifted.silenced.iter().flat_map(|(_, ignores)| ignores).collect();
    unused.retain(|it| {
        !it.span.as_ref().is_some_and(|it| tally.was_needed(it) || needed.contains(&it))
    });
    let mask = options.view.mask(None);
    let loose =
        sifted.findings.iter().chain(&unused).map(|it| ShownFinding::of(it, &mask)).collect();

    let mut report = Report::with_loose(targets, loose, project.root());
    report.ignored = tally.silenced() + sifted.silenced.len();
    if let Some(accepted) = accepted {
        remarks.extend(accepted.apply(&mut report, *is_whole, options.fail_on)?);
    }
    cores::drop_aside(plan);
    Ok(Checked { report, remarks })
}

/// Saves the fixes, and gives each with the identity of the release that had the fault.
fn fix_all(
    project: &Project,
    inputs: &[PathBuf],
    plan: &Plan,
    options: &Options<'_>,
    remarks: &mut Vec<String>,
) -> Result<Vec<(String, ShownFinding)>, Problem> {
    let selected = &plan.survey.releases;
    let relisting = Relisting::of(inputs);
    let relist = |project: &Project, release: &Release| relisting.find(project, release);
    let findings =
        |analysis: &Analysis| project.policy().apply(options.findings(analysis, false).0).findings;
    let readers = Readers::new((project, &plan.survey), selected, &relist, &findings);
    let fixes = fix::fix_all(&readers, &Vec::from_iter(0..selected.len()));
    fixes.files.save().map_err(|error| Problem::unusable(error.to_string()))?;
    let plain = options.view.mask(None);
    if let Some(problem) = readers.problem() {
        let cause = plain.text(&problem.message);
        remarks
            .push(format!("note: nothing is fixed, because not all releases are known: {cause}"));
    }
    for blocked in &fixes.blocked {
        let place = blocked.finding.span.as_ref().map(|span| format!(" at {span}"));
        let by = readers.release(blocked.by).map(Release::description).unwrap_or_default();
        let (rule, place) = (blocked.finding.rule(), place.unwrap_or_default());
        remarks.push(
            plain.name(&format!(
                "note: {rule}{place} is not fixed, because {by} reads that file too"
            )),
        );
    }
    let shown = |fixed: fix::Fixed| {
        let mask = if options.view.shows_secrets {
            options.view.mask(None)
        } else {
            Mask::new(fixed.secrets)
        };
        (
            plain.name(&project.identity(&selected[fixed.release])),
            ShownFinding::of(&fixed.finding, &mask),
        )
    };
    Ok(fixes.fixed.into_iter().map(shown).collect())
}
