//! The order in which a survey looks at releases.
//!
//! It takes one generation at a time, so that the children of many parents share the cores, the
//! downloads and the charts. Which APIs a cluster serves is known only once all its releases have
//! been rendered, so those that asked about one are then looked at again. What they defined and
//! rendered before stays: a chart may ship a CRD, or an operator, only until its cluster has it.

use std::collections::BTreeMap;
use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::charts::map_by_chart;
use crate::namesakes::Namesakes;
use crate::problem::Problem;
use crate::project::Project;
use crate::release::Release;
use crate::sight::Sight;
use crate::survey::Survey;

/// How many charts may lie between a repository's own files and a release.
const DEEPEST_FOLLOWING: usize = 8;
/// A chart may render itself with ever new names or values.
const MOST_RENDERED: usize = 10_000;
const MOST_NAMESAKES: usize = 100;
/// How long a chain of releases may be, of which each defines an API only if the one before has.
const MOST_ROUNDS: usize = 8;

/// Whether a release was asked for, then the position of each release on the way to it.
type Descent = Vec<usize>;
const ASKED: usize = 0;
const OTHER: usize = 1;

pub(crate) struct Visit<'a> {
    project: &'a Project,
    is_wanted: &'a (dyn Fn(&Release) -> bool + Sync),
    /// Each release comes before those that it renders.
    all: BTreeMap<Descent, Visited>,
    namesakes: Namesakes,
    /// How many releases others have rendered.
    rendered: usize,
    /// Those that were passed over for a namesake, which may yet turn out otherwise.
    repeats: Vec<(Descent, Release)>,
    /// Of those that asked about an API, by identity.
    earlier: FxHashMap<String, Sight>,
}

struct Visited {
    identity: String,
    release: Release,
    sight: Option<Sight>,
}

impl Visited {
    fn holds_in(&self, survey: &Survey) -> bool {
        let apis = survey.apis_for(&self.identity, &self.release);
        self.sight.as_ref().is_none_or(|sight| sight.holds_with(apis))
    }
}

impl<'a> Visit<'a> {
    pub fn new(project: &'a Project, is_wanted: &'a (dyn Fn(&Release) -> bool + Sync)) -> Self {
        let (all, namesakes, rendered, repeats, earlier) = Default::default();
        Self { project, is_wanted, all, namesakes, rendered, repeats, earlier }
    }

    /// Fills the survey, and gives both lists with the releases that they render.
    pub fn all(
        mut self,
        survey: &mut Survey,
        asked: Vec<Release>,
        others: Vec<Release>,
    ) -> (Vec<Release>, Vec<Release>) {
        for (side, releases) in [(ASKED, asked), (OTHER, others)] {
            let first = self.children_of(&[side], releases);
            self.descend(survey, first);
        }
        for round in 1.. {
            self.fill(survey);
            if round == MOST_ROUNDS {
                self.refuse_outdated(survey);
                break;
            }
            let outdated = self.take_outdated(survey);
            if outdated.is_empty() {
                break;
            }
            self.descend(survey, outdated);
            let repeats = take(&mut self.repeats);
            let unlike = self.admitted(repeats);
            self.descend(survey, unlike);
        }
        if self.renumber(survey) {
            self.fill(survey);
        }
        let others = self.all.split_off(&vec![OTHER]);
        let releases = |all: BTreeMap<_, Visited>| all.into_values().map(|it| it.release).collect();
        (releases(self.all), releases(others))
    }

    fn fill(&self, survey: &mut Survey) {
        survey.start_over();
        for Visited { identity, release, sight } in self.all.values() {
            survey.add(identity.clone(), release, sight.as_ref());
        }
    }

    fn children_of(&mut self, parent: &[usize], releases: Vec<Release>) -> Vec<(Descent, Visited)> {
        let placed = |(at, release)| ([parent, &[at]].concat(), release);
        self.admitted(releases.into_iter().enumerate().map(placed).collect())
    }

    /// Those that have not been met before.
    fn admitted(&mut self, releases: Vec<(Descent, Release)>) -> Vec<(Descent, Visited)> {
        let mut new = Vec::new();
        for (descent, mut release) in releases {
            if !self.namesakes.admit(self.project, &mut release) {
                self.repeats.push((descent, release));
                continue;
            }
            let is_rendered = descent.len() > 2;
            // The first that was past the limit stands for all.
            if is_rendered && (self.rendered > MOST_RENDERED || release.namesake > MOST_NAMESAKES) {
                self.namesakes.forget(self.project, &release);
                continue;
            }
            self.rendered += usize::from(is_rendered);
            let excess = is_rendered.then(|| self.excess(&descent, &release)).flatten();
            let place = release.declared.span.clone();
            release.problems.extend(excess.map(|message| Problem::not_checked(message, place)));
            let identity = self.project.identity(&release);
            new.push((descent, Visited { identity, release, sight: None }));
        }
        new
    }

    /// The limit that a rendered release is past.
    fn excess(&self, descent: &[usize], release: &Release) -> Option<String> {
        if descent.len() > DEEPEST_FOLLOWING + 2 {
            Some(format!("releases nest deeper than the limit of {DEEPEST_FOLLOWING}"))
        } else if self.rendered > MOST_RENDERED {
            Some(format!("charts render more than {MOST_RENDERED} releases"))
        } else {
            (release.namesake == MOST_NAMESAKES)
                .then(|| format!("charts render it in more than {MOST_NAMESAKES} ways"))
        }
    }

    fn descend(&mut self, survey: &Survey, mut generation: Vec<(Descent, Visited)>) {
        let (project, is_wanted) = (self.project, self.is_wanted);
        let known = |(_, it): &(Descent, Visited)| {
            it.sight.is_none().then(|| project.known_sight(&it.release, survey))?
        };
        while !generation.is_empty() {
            let known: Vec<_> = generation.iter().map(known).collect();
            let to_render = generation.iter().zip(&known).map(|((_, it), known)| {
                Some(&it.release).filter(|it| known.is_none() && is_wanted(it))
            });
            let to_render: Vec<_> = to_render.collect();
            project.prefetch(to_render.iter().flatten().copied());
            let seen = map_by_chart(&to_render, |it| *it, |it| project.look_at((*it)?, survey));
            let sights = seen.into_iter().zip(known);
            for ((descent, visited), (seen, known)) in take(&mut generation).into_iter().zip(sights)
            {
                let is_of_this_state = seen.is_some();
                let mut sight = seen.or(known);
                if let Some(sight) = &mut sight {
                    if let Some(earlier) = self.earlier.remove(&visited.identity) {
                        sight.keep(earlier, project);
                    }
                    if is_of_this_state && sight.asks_for_apis() {
                        self.earlier.insert(visited.identity.clone(), sight.clone());
                    }
                    generation.extend(self.children_of(&descent, take(&mut sight.children)));
                }
                self.all.insert(descent, Visited { sight, ..visited });
            }
        }
    }

    /// Those that the APIs of their clusters would render otherwise. What they rendered is visited anew.
    fn take_outdated(&mut self, survey: &Survey) -> Vec<(Descent, Visited)> {
        let mut outdated: Vec<(Descent, _)> = Vec::new();
        for (descent, it) in take(&mut self.all) {
            if outdated.last().is_some_and(|(parent, _)| descent.starts_with(parent)) {
                self.namesakes.forget(self.project, &it.release);
                self.rendered -= 1;
                survey.kept.take(&it.identity);
            } else if it.holds_in(survey) {
                self.all.insert(descent, it);
            } else {
                outdated.push((descent, it));
            }
        }
        let parents = FxHashSet::from_iter(outdated.iter().map(|(descent, _)| &descent[..]));
        self.repeats.retain(|(it, _)| (1..it.len()).all(|end| !parents.contains(&it[..end])));
        outdated
    }

    /// Puts the numbers of rendered namesakes in the order of the releases that they descend from,
    /// which is the same whichever were asked for. Tells whether any has changed.
    fn renumber(&mut self, survey: &Survey) -> bool {
        let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (descent, it) in self.all.iter().filter(|(descent, _)| descent.len() > 2) {
            let order = (self.all[&descent[..2]].identity.clone(), descent.clone());
            let group = groups.entry(self.project.shared_identity(&it.release)).or_default();
            group.push((order, it.release.namesake));
        }
        let mut has_changed = false;
        for mut group in groups.into_values() {
            let mut numbers = Vec::from_iter(group.iter().map(|(_, number)| *number));
            numbers.sort_unstable();
            group.sort_unstable();
            for (((_, descent), old), new) in group.into_iter().zip(numbers) {
                let Some(it) = self.all.get_mut(&descent).filter(|_| old != new) else { continue };
                survey.kept.take(&it.identity);
                it.release.namesake = new;
                (it.identity, has_changed) = (self.project.identity(&it.release), true);
            }
        }
        has_changed
    }

    fn refuse_outdated(&mut self, survey: &Survey) {
        for Visited { identity, release, .. } in
            self.all.values_mut().filter(|it| !it.holds_in(survey))
        {
            survey.kept.take(identity);
            let message = format!(
                "what `.Capabilities` holds for it is not known: it depends on releases that \
                 wait for each other's CRDs, in a chain longer than the limit of {MOST_ROUNDS}"
            );
            release.problems.push(Problem::not_checked(message, release.declared.span.clone()));
        }
    }
}
