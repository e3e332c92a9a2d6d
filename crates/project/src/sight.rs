//! What a survey learns from its render of one release.

use rustc_hash::FxHashSet;

use crate::load::Aim;
use crate::problem::ProblemKind;
use crate::project::Project;
use crate::reads::Reads;
use crate::release::{ChartRef, Release};
use crate::survey::Survey;
use crate::{discover, read_keys};
use helmloupe_analysis::{Analysis, Offer};
use helmloupe_helm::render::ServedApis;
use helmloupe_kube::Resource;
use helmloupe_text::data::locate;
use helmloupe_text::{Span, cores};

#[derive(Clone, Default)]
pub(crate) struct Sight {
    pub offer: Offer,
    pub keys: Vec<Span>,
    pub secrets: Vec<Span>,
    pub children: Vec<Release>,
    /// What keeps it from rendering.
    pub obstacle: Option<ProblemKind>,
    /// All that it read, unless it renders other releases.
    pub reads: Option<Reads>,
    /// The APIs of a bare cluster, and those that it was rendered with.
    pub apis: Option<(ServedApis, ServedApis)>,
}

impl Sight {
    pub fn asks_for_apis(&self) -> bool {
        self.apis.as_ref().is_some_and(|(_, used)| used.was_asked())
    }

    /// Adds the definitions of a render with fewer APIs, and the releases that only that one had.
    pub fn keep(&mut self, mut earlier: Self, project: &Project) {
        self.offer.go_on_defining(&earlier.offer);
        let own = FxHashSet::from_iter(self.children.iter().map(|it| project.identity(it)));
        earlier.children.retain(|it| !own.contains(&project.identity(it)));
        self.children.extend(earlier.children);
        self.reads.take_if(|_| !self.children.is_empty());
    }

    /// Whether it is the same in a cluster to which other releases add these APIs.
    pub fn holds_with<'a>(&'a self, added: impl Iterator<Item = &'a String>) -> bool {
        let asked = self.apis.as_ref().filter(|(_, used)| used.was_asked());
        asked.is_none_or(|(bare, used)| used.answers_as(&bare.and(added)))
    }
}

impl Project {
    pub(crate) fn look_at(&self, release: &Release, survey: &Survey) -> Option<Sight> {
        let identity = self.identity(release);
        let (loaded, earlier) = survey.kept.take(&identity).unzip();
        let loaded = loaded.unwrap_or_else(|| self.load(release, Aim::Install));
        let Some(mut input) = loaded.input.clone() else {
            let (offer, keys) = (Offer::unknown(&release.namespace), read_keys::all_of(release));
            let kinds = loaded.problems.iter().filter(|it| it.stops()).map(|it| it.kind);
            let obstacle = kinds.max_by_key(|kind| *kind == ProblemKind::Refused);
            return Some(Sight { offer, keys, obstacle, ..Sight::default() });
        };
        let mut sight = Sight::default();
        if let Some(served) = &mut input.options.served_apis {
            let used = served.and(survey.apis_for(&identity, release));
            sight.apis = Some((std::mem::replace(served, used.clone()), used));
        }
        let analysed = release.analyse(input, earlier.as_ref().map(|it| &it.analysis));
        let analysis = &analysed.analysis;
        if release.is_deployed() {
            sight.offer = analysis.offer(&survey.definitions);
        }
        let (children, secrets) = cores::join(
            || self.children(release, (analysis, &loaded.reads), survey),
            || analysis.secrets_by_landing(),
        );
        (sight.children, sight.secrets) = (children?, secrets);
        let has_failed = analysis.rendered.iter().any(|it| !it.errors.is_empty());
        sight.obstacle = has_failed.then_some(ProblemKind::Refused);
        sight.keys = match analysis.rendered.iter().all(|it| it.ran_to_the_end()) {
            true => read_keys::of_render(analysis, !sight.children.is_empty()),
            false => read_keys::all_of(release),
        };
        sight.reads = sight.children.is_empty().then(|| loaded.reads.clone());
        if self.wants(release) {
            survey.kept.offer(identity, loaded, analysed);
        }
        Some(sight)
    }

    /// The releases that are declared among the objects of one.
    fn children(
        &self,
        release: &Release,
        (analysis, reads): (&Analysis, &Reads),
        survey: &Survey,
    ) -> Option<Vec<Release>> {
        let may_declare = |it: &Resource| !it.is_built_in();
        // What a tool applies has been searched by whoever found it.
        let is_searched =
            self.follows(release) && !matches!(release.chart, ChartRef::Objects { .. });
        if !is_searched || !analysis.resources.iter().any(may_declare) {
            return Some(Vec::new());
        }
        let objects = analysis
            .resources
            .iter()
            .filter(|it| may_declare(it) || it.is_core("ConfigMap") || it.is_core("Secret"));
        let objects: Vec<_> = objects.map(|it| locate(&it.node, &it.text)).collect();
        let near = release.local_path().or(self.home_of(release));
        let reader = self.reader(near.unwrap_or(".".as_ref())).ok()?.after([reads]);
        let children = discover::follow(&objects, release, &survey.surroundings, &reader);
        Some(children.into_iter().flat_map(|child| self.deployed(child)).collect())
    }
}
