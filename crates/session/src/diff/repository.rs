//! What a commit does to every release of a repository.

use std::path::Path;
use std::sync::Arc;

use super::pair::{Pair, in_state_before, refusal};
use crate::examination::Examination;
use crate::selection::{select, surveyed, surveyed_by};
use crate::target::{View, target_of};
use helmloupe_analysis::diff::Matching;
use helmloupe_project::{
    Aim, Changes, ChartRef, Listing, Problem, Project, Release, Request, Survey, map_by_chart,
    present_name,
};
use helmloupe_report::{Report, Status, Target};
use helmloupe_text::cores;

struct State {
    project: Project,
    survey: Survey,
}

impl State {
    fn examine<'a>(&self, release: &'a Release) -> (&'a Release, Examination) {
        (release, Examination::of(&self.project, &self.survey, release, Aim::Install))
    }

    /// Those that the run is narrowed to come first.
    fn all(&self) -> impl Iterator<Item = &Release> {
        self.survey.releases.iter().chain(&self.survey.others)
    }

    fn narrow(&mut self, is_wanted: impl Fn(&Release) -> bool) {
        let Survey { releases, others, .. } = &mut self.survey;
        others.extend(releases.extract_if(.., |it| !is_wanted(it)));
    }

    /// What declares a release of the `other` state and does not build or render here, so that the
    /// release may be missing only for that.
    fn hider_of(&self, release: &Release, other: &Self) -> Option<&Release> {
        let is_parent = |it: &&Release| {
            !std::ptr::eq(*it, release)
                && release.reads.includes(&it.reads)
                && !it.reads.includes(&release.reads)
        };
        let parents: Vec<_> = other.all().filter(is_parent).map(Release::description).collect();
        let is_old = |it: &Release| {
            other.all().any(|known| {
                matches!(known.chart, ChartRef::Unknown) && known.description() == it.description()
            })
        };
        self.all().filter(|_| release.is_deployed()).find(|it| match it.chart {
            ChartRef::Unknown => !is_old(it),
            _ => parents.contains(&it.description()) && refusal(&self.examine(it).1).is_some(),
        })
    }

    /// For a release that is missing because of `hider`.
    fn not_compared(&self, release: &Release, hider: &Release, view: View) -> Target {
        let why = "nothing is compared, as what declares it no longer builds";
        let target =
            target_of(&self.project, release, None).with_status(Status::NotChecked, why.into());
        if self.survey.releases.element_offset(hider).is_some() {
            return target;
        }
        // The run is narrowed, and so has no finding of the hider's own to fail it.
        let problem = Problem::not_checked(format!("{why}: {}", hider.description()), None);
        let findings = self.project.policy().apply(vec![problem.finding()]).findings;
        target.with_findings(&findings, &view.mask(None))
    }
}

pub fn compare(
    project: &Project,
    input: &Path,
    revision: &str,
    view: View,
) -> Result<Report, Problem> {
    let inputs = [input.to_owned()];
    let past = project.at_revision(input, revision)?;
    let changes = Changes::since(input, revision)
        .map(Arc::new)
        .map_err(|it| Problem::unusable(it.to_string()))?;
    // The release that the flags name may be gone, and so may all.
    let unnarrowed =
        project.with_request(Request { only: Vec::new(), ..project.request().clone() });
    let is_emptied = || project.list_all(input).is_ok_and(|all| all.is_empty());
    // A release or an environment that the flags name may be new.
    let past = past.with_request(Request { environment: None, ..unnarrowed.request().clone() });
    cores::engage();
    let listed =
        || unnarrowed.list(&inputs).or_else(|it| is_emptied().then(Listing::default).ok_or(it));
    let (survey, listed_before) = cores::join(
        || surveyed(&unnarrowed, listed()?),
        || past.has(input).then(|| past.list(&inputs).map_err(in_state_before)).transpose(),
    );
    let (mut after, listed_before) =
        (State { survey: survey?, project: project.clone() }, listed_before?);
    // The one file that was named is compared whole, whichever of its releases are.
    let is_wanted = |it: &Release| {
        project.wants(it) || matches!(&it.chart, ChartRef::File(path) if input == path)
    };
    after.narrow(is_wanted);
    let beside = |past: &Project, asked, others| {
        past.survey_beside((&after.survey, &changes), asked, others)
    };
    let survey = listed_before.map(|listed| surveyed_by(&past, listed, beside)).transpose()?;
    let mut before = State { survey: survey.unwrap_or_default(), project: past };
    let wanted = &project.request().environment;
    before.narrow(|it| is_wanted(it) && (wanted.is_none() || it.environment == *wanted));
    if before.survey.releases.is_empty() && after.survey.releases.is_empty() {
        select(project, &inputs)?;
    }
    drop_unlisted(&mut after.survey.releases, &before.survey.releases);
    drop_unlisted(&mut before.survey.releases, &after.survey.releases);

    let (was, is) = (&before.survey.releases, &after.survey.releases);
    let matching = same_releases(was, is);
    let kept = (0..is.len()).map(|at| (matching.source(at), Some(at)));
    let pairs = kept.chain(matching.gone().into_iter().map(|at| (Some(at), None)));
    let pairs = pairs.map(|(old, new)| (old.map(|at| &was[at]), new.map(|at| &is[at])));
    let (pairs, untouched) = split_by_touch(pairs.collect(), (&before, &after), &changes);

    let pair = Pair { project, view, is_alone: false };
    let bystanders = bystanders(untouched, (&before, &after), &pair);
    let targets = map_by_chart(&pairs, latest, |&(old, new)| {
        match (old, new) {
            // What did not build before and is gone now has become releases of its own.
            (Some(old), None) if matches!(old.chart, ChartRef::Unknown) => None,
            (Some(old), None) if let Some(hider) = after.hider_of(old, &before) => {
                Some(after.not_compared(old, hider, view))
            }
            _ => pair
                .compare(|| old.map(|it| before.examine(it)), || new.map(|it| after.examine(it))),
        }
    });
    let targets = targets.into_iter().flatten().chain(bystanders).filter(|it| {
        it.change.is_some()
            || it.status != Status::Checked
            || !it.findings.is_empty()
            || it.comparison.as_ref().is_some_and(|it| !it.gone.is_empty())
    });
    let report = Report { compares_releases: true, ..Report::of(targets.collect()) };
    cores::drop_aside((before.survey, after.survey));
    Ok(report)
}

/// A release before and after, where it exists.
type States<'a> = (Option<&'a Release>, Option<&'a Release>);

fn latest<'a>(&(old, new): &States<'a>) -> Option<&'a Release> {
    new.or(old)
}

/// Those that the changes touch, or that come or go; and the rest.
fn split_by_touch<'a>(
    pairs: Vec<States<'a>>,
    (before, after): (&State, &State),
    changes: &Changes,
) -> (Vec<States<'a>>, Vec<States<'a>>) {
    let is_known = |old| before.project.is_untouched(&before.survey, old);
    let (mut untouched, unknown): (Vec<_>, Vec<_>) =
        pairs.into_iter().partition(|(old, new)| new.and(*old).is_some_and(is_known));
    let loading_touched = |state: &State, releases: Vec<Release>| -> Vec<bool> {
        let all = releases.iter().zip(state.project.reads_of(&releases));
        all.map(|(release, reads)| changes.affect_loading(release, &reads)).collect()
    };
    let both = unknown.iter().filter_map(|(old, new)| Some(((*old)?.clone(), (*new)?.clone())));
    let (olds, news) = both.unzip();
    let mut loading = loading_touched(before, olds).into_iter().zip(loading_touched(after, news));
    let mut touched = Vec::new();
    for (old, new) in unknown {
        let is_same = old.zip(new).is_some_and(|(old, new)| {
            loading.next() == Some((false, false))
                && before.project.is_declared_alike(old, new, changes)
        });
        if is_same { &mut untouched } else { &mut touched }.push((old, new));
    }
    (touched, untouched)
}

/// Compares the untouched releases that a change of another can reach: through an object that they
/// refer to, a definition, or a key that nothing reads any more.
fn bystanders(
    mut untouched: Vec<States<'_>>,
    (before, after): (&State, &State),
    pair: &Pair<'_>,
) -> Vec<Target> {
    let is_reached = after.survey.bears_otherwise(&after.project, &before.survey);
    untouched.retain(|(_, new)| new.is_some_and(&is_reached));
    let targets = map_by_chart(&untouched, latest, |&(old, new)| {
        let (old, new) = (before.examine(old?), after.examine(new?));
        let was_and_is_broken = refusal(&old.1).is_some() && refusal(&new.1).is_some();
        pair.compare(|| Some(old), || Some(new)).filter(|_| !was_and_is_broken)
    });
    targets.into_iter().flatten().collect()
}

/// A file that stays when its kustomization drops it declares nothing any more.
fn drop_unlisted(releases: &mut Vec<Release>, other_state: &[Release]) {
    releases.retain(|it| {
        let is_applied = |other: &Release| {
            !other.is_unreached
                && other.declared.name == it.declared.name
                && file(other) == file(it)
        };
        !it.is_unreached || !other_state.iter().any(is_applied)
    });
}

fn file(release: &Release) -> Option<String> {
    Some(present_name(&release.declared.span.as_ref()?.file).into())
}

/// A release stays itself when its file moves, and when its declaration gives it another name.
fn same_releases<'a>(before: &'a [Release], after: &'a [Release]) -> Matching<'a, Release> {
    let mut matching = Matching::new(before, after);
    let kind = |it: &Release| (it.declared.kind.tool_kind(), it.is_plain());
    let place =
        |it: &Release| (kind(it), it.description(), file(it), it.is_plain().then(|| it.path()));
    matching.by_key(|it| Some((place(it), it.qualifier())));
    matching.by_key(|it| Some(place(it)));
    matching.by_key(|it| Some((it.is_plain(), it.description())));
    matching.by_key(|it| Some((kind(it), it.label(), it.declared.name.clone(), file(it)?)));
    matching
}
