//! A first render of the releases that depend on one another: for the releases that they render,
//! the objects that they put in their cluster, and what they read of shared values files and show
//! to be secret there.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analyse::Analysed;
use crate::changes::Changes;
use crate::charts::key_of;
use crate::discover::{self, Surroundings};
use crate::files::present_name;
use crate::kept::Kept;
use crate::load::{Aim, Loaded};
use crate::problem::{Problem, ProblemKind};
use crate::project::Project;
use crate::release::{ChartRef, DeclaredBy, Release, ValuesSource};
use crate::sight::Sight;
use crate::untouched::Untouched;
use crate::visit::Visit;
use crate::{namesakes, read_keys};
use helmloupe_analysis::{Definitions, Neighbours, Offers, Spelt};
use helmloupe_text::Span;

#[derive(Default)]
pub struct Survey {
    /// Those that were asked for, each followed by the releases that it renders.
    pub releases: Vec<Release>,
    /// The repository's other releases that were surveyed, likewise.
    pub others: Vec<Release>,
    offers: FxHashMap<ClusterKey, Arc<Offers>>,
    /// Each release's number among the offers of its cluster, by its identity.
    numbers: FxHashMap<String, usize>,
    /// What keeps a release from rendering, by its identity.
    obstacles: FxHashMap<String, ProblemKind>,
    /// Where the keys are typed that some release reads.
    keys: Arc<FxHashSet<Span>>,
    keys_by_release: Vec<(String, Vec<Span>)>,
    /// Where the values are typed that land as secrets in some release.
    secrets: Vec<Span>,
    secrets_by_file: Arc<Spelt>,
    pub(crate) surroundings: Surroundings,
    pub(crate) definitions: Definitions,
    pub(crate) kept: Kept,
    untouched: Untouched,
    /// That of another state, and what differs there.
    beside: Option<(Untouched, Arc<Changes>)>,
}

type ClusterKey = (Option<String>, Option<String>);

fn cluster_of(release: &Release) -> ClusterKey {
    (release.cluster.name.clone(), release.label())
}

fn values_files(release: &Release) -> impl Iterator<Item = &str> {
    release.values.iter().filter_map(|source| match source {
        ValuesSource::File(file) => Some(file.name()),
        _ => None,
    })
}

impl Project {
    /// `others` are surveyed only where they can bear on `asked`.
    pub fn survey(&self, asked: Vec<Release>, others: Vec<Release>) -> Survey {
        self.complete_survey(Survey::default(), asked, others)
    }

    /// Keeps its renders for [`analyse_once_more`](Self::analyse_once_more), as far as there is room.
    pub fn survey_and_keep(&self, asked: Vec<Release>, others: Vec<Release>) -> Survey {
        self.complete_survey(Survey { kept: Kept::with_room(), ..Survey::default() }, asked, others)
    }

    /// Takes over from the survey of another state what `changes` do not touch.
    pub fn survey_beside(
        &self,
        (other, changes): (&Survey, &Arc<Changes>),
        asked: Vec<Release>,
        others: Vec<Release>,
    ) -> Survey {
        let beside = Some((other.untouched.clone(), Arc::clone(changes)));
        self.complete_survey(Survey { beside, ..Survey::default() }, asked, others)
    }

    fn complete_survey(
        &self,
        mut survey: Survey,
        asked: Vec<Release>,
        others: Vec<Release>,
    ) -> Survey {
        let mut readers: FxHashMap<_, usize> = FxHashMap::default();
        for file in asked.iter().chain(&others).flat_map(values_files) {
            *readers.entry(file.to_owned()).or_default() += 1;
        }
        let is_shared = |file: &&str| readers[*file] > 1;
        let shared: FxHashSet<_> =
            asked.iter().flat_map(values_files).filter(is_shared).map(String::from).collect();
        let shares = |release: &Release| values_files(release).any(|file| shared.contains(file));
        let surroundings = Surroundings::of(asked.iter().chain(&others));
        let has_cluster = asked.iter().any(Release::is_deployed);
        let others =
            others.into_iter().filter(|it| shares(it) || (has_cluster && it.is_deployed()));
        survey.surroundings = surroundings;
        let is_wanted = |release: &Release| shares(release) || self.follows(release);
        (survey.releases, survey.others) =
            Visit::new(self, &is_wanted).all(&mut survey, asked, others.collect());
        namesakes::compare(self, survey.releases.iter_mut().chain(&mut survey.others));
        survey.secrets_by_file = Arc::new(survey.secrets.iter().cloned().collect());
        self.drop_bare_charts(&mut survey);
        survey
    }

    /// A chart that a search found needs no check of its defaults if a rendered release deploys it.
    fn drop_bare_charts(&self, survey: &mut Survey) {
        let chart = |release: &Release| release.local_path().map(|path| self.real(path));
        let deployed = survey.releases.iter().filter(|release| release.is_deployed());
        let used: FxHashSet<_> = deployed.filter_map(chart).collect();
        survey.releases.retain(|release| {
            release.declared.kind != DeclaredBy::Search
                || chart(release).is_none_or(|chart| !used.contains(&chart))
        });
    }

    /// Whether the releases among its objects are checked too.
    pub(crate) fn follows(&self, release: &Release) -> bool {
        release.is_deployed() || self.request.follow || matches!(release.chart, ChartRef::File(_))
    }

    /// Whether a release is broken, and would perhaps declare others if it were not.
    pub fn may_hide_releases(&self, survey: &Survey, release: &Release) -> bool {
        let obstacle = survey.obstacles.get(&self.identity(release));
        let Some(obstacle) = obstacle.filter(|_| self.follows(release) && !release.is_plain())
        else {
            return false;
        };
        let load = |key| self.charts.get(&key, self.request.links, &self.remote).chart.ok();
        match key_of(&release.chart).and_then(load) {
            Some(chart) => {
                let mut templates = chart.all().into_iter().flat_map(|it| it.templates());
                templates.any(|it| discover::may_declare(it.file.bytes()))
            }
            // Most charts that cannot be fetched declare nothing.
            None => *obstacle == ProblemKind::Refused,
        }
    }

    /// What the survey of the other state has learnt from a release that is the same there.
    pub(crate) fn known_sight(&self, release: &Release, survey: &Survey) -> Option<Sight> {
        let (other, changes) = survey.beside.as_ref()?;
        other.sight_of(self, release, changes)
    }

    /// Whether a release is known to be as it is in the other state.
    pub fn is_untouched(&self, survey: &Survey, release: &Release) -> bool {
        self.known_sight(release, survey).is_some()
    }

    /// A release among the others, with its problems. It is rendered again unless the survey has
    /// kept a render that still holds.
    pub fn analyse_once_more(
        &self,
        survey: &Survey,
        release: &Release,
        aim: Aim,
    ) -> (Option<Analysed>, Vec<Problem>) {
        let kept = (aim == Aim::Install).then(|| survey.kept.take(&self.identity(release)));
        let (loaded, earlier) = kept.flatten().unzip();
        let mut loaded = loaded.unwrap_or_else(|| self.load(release, aim));
        self.introduce(survey, release, &mut loaded);
        let analysed = loaded.input.map(|input| match earlier {
            Some(it) if it.analysis.holds_under(input.options.served_apis.as_ref()) => Analysed {
                analysis: it.analysis.among(input.neighbours, input.options.served_apis),
                ..it
            },
            other => release.analyse(input, other.as_ref().map(|it| &it.analysis)),
        });
        (analysed, loaded.problems)
    }

    /// Gives a loaded release what the survey knows of the others.
    pub fn introduce(&self, survey: &Survey, release: &Release, loaded: &mut Loaded) {
        let (Some(input), identity) = (&mut loaded.input, self.identity(release)) else { return };
        let offers = survey.offers.get(&cluster_of(release)).filter(|_| release.is_deployed());
        let cluster = offers.cloned().unwrap_or_default();
        let own = survey.numbers.get(&identity).copied().unwrap_or(usize::MAX);
        if let Some(served) = &mut input.options.served_apis {
            *served = served.and(survey.apis_for(&identity, release));
        }
        let has_gaps = release.is_plain() && cluster.has_gaps_for(own);
        let (keys_read, secrets) = if self.edits.is_empty() {
            (Arc::clone(&survey.keys), Arc::clone(&survey.secrets_by_file))
        } else {
            let others = survey.keys_by_release.iter().filter(|(reader, _)| *reader != identity);
            let keys = read_keys::under_edits(others.flat_map(|(_, keys)| keys), &self.edits);
            let secrets = read_keys::values_under_edits(&survey.secrets, &self.edits);
            (Arc::new(keys), Arc::new(secrets.into_iter().collect()))
        };
        input.neighbours = Neighbours { cluster, own, has_gaps, keys_read, secrets };
    }
}

impl Survey {
    /// Forgets what the releases have shown.
    pub(crate) fn start_over(&mut self) {
        (self.offers, self.numbers, self.obstacles, self.untouched) = Default::default();
        (self.keys, self.keys_by_release, self.secrets) = Default::default();
    }

    /// The APIs that the other releases of its cluster add.
    pub(crate) fn apis_for(
        &self,
        identity: &str,
        release: &Release,
    ) -> impl Iterator<Item = &String> + use<'_> {
        let offers = self.offers.get(&cluster_of(release)).filter(|_| release.is_deployed());
        let own = self.numbers.get(identity).copied().unwrap_or(usize::MAX);
        offers.into_iter().flat_map(move |it| it.apis_for(own))
    }

    pub(crate) fn add(&mut self, identity: String, release: &Release, sight: Option<&Sight>) {
        self.untouched.add(release, sight);
        let Sight { offer, keys, secrets, obstacle, .. } = sight.cloned().unwrap_or_default();
        self.obstacles.extend(obstacle.map(|kind| (identity.clone(), kind)));
        self.secrets.extend(secrets);
        Arc::make_mut(&mut self.keys).extend(keys.iter().cloned());
        self.keys_by_release.push((identity.clone(), keys));
        if release.is_deployed() {
            let offers = self.offers.entry(cluster_of(release)).or_default();
            self.numbers.insert(identity, Arc::make_mut(offers).add(offer));
        }
    }

    /// Tells whether a release that is the same in the `other` state may be judged otherwise there.
    pub fn bears_otherwise<'a>(
        &'a self,
        project: &'a Project,
        other: &'a Self,
    ) -> impl Fn(&Release) -> bool + 'a {
        let nothing = Arc::default();
        let differences = self.offers.iter().map(|(cluster, offers)| {
            (cluster, (offers, offers.difference(other.offers.get(cluster).unwrap_or(&nothing))))
        });
        let differences: FxHashMap<_, _> = differences.collect();
        let files = read_keys::files_read_otherwise(&self.keys, &other.keys);
        move |release| {
            let own = self.numbers.get(&project.identity(release));
            let cluster = differences.get(&cluster_of(release));
            release.sources().iter().any(|it| files.contains(present_name(it)))
                || own.zip(cluster).is_some_and(|(own, (offers, it))| offers.is_reached(*own, it))
        }
    }

    /// Whether any release can bear on the findings of another.
    pub fn is_empty(&self) -> bool {
        self.offers.is_empty() && self.keys.is_empty()
    }
}
