//! Which resource became which.

use super::likeness::Features;
use super::matching::Matching;
use super::object::without;
use super::{Change, Object, Trail, walk};
use helmloupe_text::data::Node;

/// How alike two resources of different names must be for one to be the other, renamed.
const LEAST_LIKENESS: f64 = 0.7;
/// What coming from one template adds to that, and coming from two takes away.
const WEIGHT_OF_TEMPLATE: f64 = 0.25;

/// A resource in both states, or in the only one that has it.
pub struct Pair<'a> {
    pub before: Option<Object<'a>>,
    pub after: Option<Object<'a>>,
    pub changes: Vec<Change>,
    title: String,
}

impl<'a> Pair<'a> {
    fn new(before: Option<&Object<'a>>, after: Option<&Object<'a>>) -> Self {
        let changes = match (before, after) {
            (Some(before), Some(after)) => walk::changes(before, after),
            _ => vec![Change::new(
                Trail::default(),
                before.map(|it| &it.tree),
                after.map(|it| &it.tree),
            )],
        };
        let title = after.or(before).map(|it| it.resource.title()).unwrap_or_default();
        Self { before: before.cloned(), after: after.cloned(), changes, title }
    }

    /// Its newest kind.
    pub fn kind(&self) -> &str {
        self.after.as_ref().or(self.before.as_ref()).map_or("", |it| it.resource.kind())
    }

    /// Its newest name: `Deployment/web`.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn both(&self) -> Option<(&Object<'a>, &Object<'a>)> {
        self.before.as_ref().zip(self.after.as_ref())
    }

    /// The change of its name or namespace, by which Helm deletes it and creates another.
    pub fn rename(&self) -> Option<&Change> {
        let is_it = |trail: &Trail| {
            trail.is_within("metadata.name") || trail.is_within("metadata.namespace")
        };
        self.changes.iter().find(|change| is_it(&change.trail))
    }

    /// Both states, if an upgrade edits the object in place.
    pub fn updated(&self) -> Option<(&Object<'a>, &Object<'a>)> {
        self.both().filter(|(_, after)| self.rename().is_none() && !after.is_hook())
    }
}

/// Every resource with its changes, in the order of `after`.
pub fn pairs<'a>(before: &[Object<'a>], after: &[Object<'a>]) -> Vec<Pair<'a>> {
    let mut matching = Matching::new(before, after);
    // A hook may share its name with a resource that stays.
    matching.by_key(|it| {
        Some((kind(it), it.namespace, it.resource.name(), it.resource.annotation("helm.sh/hook")))
    });
    matching.by_key(|it| Some((kind(it), it.namespace, it.resource.name())));
    matching.by_key(|it| Some((kind(it), it.resource.name())));
    matching.by_score(
        |it| {
            Some((
                it,
                Features::of(&Node::map(
                    without(&it.tree, &["apiVersion", "kind", "metadata"]),
                    0..0,
                )),
            ))
        },
        |(old, was), (new, is)| {
            let score = (kind(old) == kind(new)).then(|| was.likeness(is) + kinship(old, new))?;
            let names = strsim::normalized_levenshtein(old.resource.name(), new.resource.name());
            (score >= LEAST_LIKENESS).then_some(score + names / 10.0)
        },
    );
    let pair = |(old, new): (Option<usize>, Option<usize>)| {
        Pair::new(old.map(|at| &before[at]), new.map(|at| &after[at]))
    };
    matching.pairs().into_iter().map(pair).collect()
}

/// Kubernetes' own kinds have moved between groups, and stayed the same objects.
fn kind<'a>(object: &Object<'a>) -> (&'a str, &'a str) {
    let resource = object.resource;
    let group = resource.api_version().split('/').next().filter(|_| !resource.is_built_in());
    (group.unwrap_or_default(), resource.kind())
}

fn kinship(old: &Object<'_>, new: &Object<'_>) -> f64 {
    // A template's name starts with the chart's, which may be what changed.
    let [old, new] = [old, new].map(|it| Some(it.template?.split_once('/')?.1));
    match old.zip(new) {
        Some((old, new)) if old == new => WEIGHT_OF_TEMPLATE,
        Some(_) => -WEIGHT_OF_TEMPLATE,
        None => 0.0,
    }
}
