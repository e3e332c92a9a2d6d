//! A report in numbers, and in one line.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Approval, ChangeKind, Comparison, Report, ShownFinding, Status, counted};
use helmloupe_analysis::consumer::Depth;
use helmloupe_lint::finding::Severity;
use helmloupe_lint::rules::DiffersEveryUpgrade;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// Findings that a comment or the configuration silenced.
    pub ignored: usize,
    /// Findings that the baseline accepts.
    pub accepted: usize,
    /// Findings that `--fix` fixed.
    pub fixed: usize,
    pub charts: usize,
    /// Files of plain manifests, and the sets of them that a deployment tool applies.
    pub files: usize,
    /// Those that a deployment tool declares.
    pub releases: usize,
    pub releases_checked: usize,
    /// Values that were made up, and sources of values that were not at hand.
    pub stand_ins: usize,
    pub targets_checked: usize,
    pub targets_not_checked: usize,
    pub targets_failed: usize,
    /// A config that several environments of a chart have counts once.
    pub configs_checked: usize,
    /// Those of `configs_checked` whose settings were not.
    pub configs_syntax_only: usize,
    /// Those of `configs_checked` of whose settings only some were.
    pub configs_checked_in_part: usize,
    pub configs_not_checked: usize,
    /// Custom resources without a definition, counted as configs are.
    pub resources_not_checked: usize,
}

impl Summary {
    pub fn of(report: &Report) -> Self {
        let count = |severity| report.findings.iter().filter(|it| it.severity == severity).count();
        let paths = |is_chart: bool| {
            let checked = report.with_status(Status::Checked).filter(|it| !it.is_release());
            let paths = checked.filter(|it| it.chart.is_some() == is_chart).map(|it| &it.title);
            paths.collect::<FxHashSet<_>>().len()
        };
        let configs = |depth| {
            let all = report.configs.iter().filter(|it| it.depth == depth);
            let names = all.map(|it| (&report.targets[it.target].title, it.description()));
            names.collect::<FxHashSet<_>>().len()
        };
        let resources = report.targets.iter().flat_map(|target| {
            target.resources_not_checked.iter().map(move |name| (&target.title, name))
        });
        Self {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
            ignored: report.ignored,
            accepted: report.accepted,
            fixed: report.fixed.len(),
            charts: paths(true),
            files: paths(false),
            releases: report.targets.iter().filter(|it| it.is_release()).count(),
            releases_checked: report
                .with_status(Status::Checked)
                .filter(|it| it.is_release())
                .count(),
            stand_ins: report.targets.iter().map(|target| target.stand_ins).sum(),
            targets_checked: report.with_status(Status::Checked).count(),
            targets_not_checked: report.with_status(Status::NotChecked).count(),
            targets_failed: report.with_status(Status::Failed).count(),
            configs_checked: [Depth::Settings, Depth::SomeSettings, Depth::Syntax]
                .map(configs)
                .iter()
                .sum(),
            configs_checked_in_part: configs(Depth::SomeSettings),
            configs_syntax_only: configs(Depth::Syntax),
            configs_not_checked: configs(Depth::NotChecked),
            resources_not_checked: resources.collect::<FxHashSet<_>>().len(),
        }
    }

    /// A sentence for the findings that are not listed, and one for the renders without a verdict.
    fn exceptions(&self) -> String {
        let gone =
            [(self.fixed, "fixed"), (self.ignored, "ignored"), (self.accepted, "in the baseline")];
        let skipped =
            self.targets_not_checked.saturating_sub(self.releases - self.releases_checked);
        let left = [(skipped, "skipped"), (self.targets_failed, "given up")];
        let of = |noun| move |count, fate: &str| format!("{} {fate}", counted(count, noun));
        let stand_ins = listed([(self.stand_ins, "used")], of("stand-in"));
        let custom = listed([(self.resources_not_checked, "not checked")], of("custom resource"));
        let sentences =
            [custom, listed(gone, of("finding")), listed(left, of("render")), stand_ins];
        sentences.into_iter().flatten().map(|sentence| format!(" {sentence}.")).collect()
    }

    /// `2 errors, 1 note`.
    fn found(&self) -> Option<String> {
        listed([(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")], counted)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, checked) = (self.releases, self.releases_checked);
        let releases = (all > 0).then(|| format!("{checked} of {}", counted(all, "release")));
        let plain = if all > 0 { "manifest set" } else { "file" };
        let others = listed([(self.charts, "chart"), (self.files, plain)], counted);
        let inputs = releases.into_iter().chain(others).reduce(|a, b| format!("{a}, {b}"));
        match inputs {
            None if self.found().is_none() => f.write_str("Nothing was checked.")?,
            inputs => {
                f.write_str(self.found().as_deref().unwrap_or("No findings"))?;
                inputs.map_or(Ok(()), |inputs| write!(f, " in {inputs}"))?;
                if self.targets_checked > self.charts + self.files + checked {
                    write!(f, " ({})", counted(self.targets_checked - self.files, "render"))?;
                }
                let counts = [
                    self.configs_checked,
                    self.configs_checked_in_part,
                    self.configs_syntax_only,
                    self.configs_not_checked,
                ];
                write!(f, ". {}", configs_sentence(counts))?;
            }
        }
        f.write_str(&self.exceptions())
    }
}

/// Of the configs that were checked, those of them in part and for syntax only, and those that were not.
pub fn configs_sentence([checked, in_part, syntax_only, not_checked]: [usize; 4]) -> String {
    let less = [(in_part, "in part"), (syntax_only, "for syntax only")];
    let less = listed(less, |count, how| format!("{count} {how}"));
    let less = less.map(|it| format!(" ({it})")).unwrap_or_default();
    format!("{} checked{less}, {not_checked} not checked.", counted(checked, "config"))
}

/// The line that ends a report.
pub fn headline(report: &Report) -> String {
    let summary = Summary::of(report);
    if let Some(approval) = &report.approval {
        let found = summary.found().map(|found| format!(" {found}."));
        return format!("{approval}{}{}", found.unwrap_or_default(), summary.exceptions());
    }
    let Some(comparison) = report.comparison() else { return summary.to_string() };
    let count = |kind| report.targets.iter().filter(|it| it.change == Some(kind)).count();
    let fates = [ChangeKind::Added, ChangeKind::Removed, ChangeKind::Changed];
    let fates = fates.map(|kind| (count(kind), kind.word()));
    let releases = listed(fates, |count, fate| format!("{} {fate}", counted(count, "release")));
    let changes = changes(report, &comparison);
    let changes = releases.map_or(changes.clone(), |releases| format!("{releases}. {changes}"));
    if !report.configs.is_empty() {
        return format!("{changes} {summary}");
    }
    // As a note, this rule tells of something that was so before the change.
    let is_standing = |it: &&ShownFinding| {
        it.rule == DiffersEveryUpgrade::PAGE.name && it.severity == Severity::Note
    };
    let standing = report.findings.iter().filter(is_standing).count();
    let new = Summary { notes: summary.notes - standing, ..summary }.found();
    let new = new.map_or("No new findings".to_owned(), |found| format!("New: {found}"));
    let unchanged = comparison.unchanged.len() + standing;
    let old = [(comparison.gone.len(), "gone"), (unchanged, "unchanged")];
    let old = listed(old, |count, fate| format!("{} {fate}", counted(count, "finding")));
    let left = summary.targets_not_checked + summary.targets_failed;
    let left = (left > 0).then(|| format!(" {} not compared.", counted(left, "release")));
    let old = old.map(|old| format!("; {old}")).unwrap_or_default();
    format!("{changes} {new}{old}.{}", left.unwrap_or_default())
}

/// `2 changes in 1 resource; 1 workload restarts.` Routine changes are listed only on request, so
/// they are counted apart.
fn changes(report: &Report, comparison: &Comparison) -> String {
    let real = comparison.listed(false).count();
    let routine = counted(comparison.changes.len() - real, "routine change");
    let resources = comparison.by_resource().filter(|all| all.iter().any(|it| !it.harmless));
    let listed =
        format!("{} in {}", counted(real, "change"), counted(resources.count(), "resource"));
    let restarts = match comparison.restarts.len() {
        1 => "1 workload restarts".to_owned(),
        many => format!("{many} workloads restart"),
    };
    let changes = match comparison.changes.len() {
        0 if comparison.restarts.is_empty() => return "No changes.".to_owned(),
        0 => return format!("No changes, but {restarts} on every upgrade."),
        _ if real == 0 => format!("Only {routine}"),
        all if all == real => listed,
        _ => format!("{listed}, and {routine}"),
    };
    match comparison.restarts.len() {
        // A snapshot has no checksums to tell by.
        0 if report.findings.iter().any(|it| it.family == "snapshot") => format!("{changes}."),
        0 => format!("{changes}; nothing restarts."),
        _ => format!("{changes}; {restarts}."),
    }
}

impl fmt::Display for Approval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fates = [
            (self.written.len(), "written"),
            (self.unchanged.len(), "already up to date"),
            (self.deleted.len(), "deleted"),
        ];
        let fates = listed(fates, |count, fate| format!("{} {fate}", counted(count, "snapshot")));
        write!(f, "{}.", fates.as_deref().unwrap_or("No snapshot was written"))
    }
}

/// The counts that are not zero, in words.
fn listed<const N: usize>(
    counts: [(usize, &str); N],
    words: impl Fn(usize, &str) -> String,
) -> Option<String> {
    let some = counts.into_iter().filter(|(count, _)| *count > 0);
    some.map(|(count, word)| words(count, word)).reduce(|list, next| format!("{list}, {next}"))
}
