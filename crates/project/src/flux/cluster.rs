//! Following Kustomizations down from a cluster's roots.
//!
//! One may need a source or variables that another applies, in any order. So each waits for what
//! it names, and goes on without it only when nothing else can.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::kustomization::{Built, source_of};
use super::objects::{Applied, Elsewhere, Lookup, Objects, is_helm_release, is_kustomization};
use super::resource_set::{self, is_resource_set};
use super::source::BOOTSTRAP;
use super::{artifact, helm_release, together};
use crate::kustomize::tree::word;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use helmloupe_text::{Text, cores};

/// A Kustomization that renames itself, or changes its own path, can go on for ever.
const MOST_KUSTOMIZATIONS: usize = 5_000;
const LONGEST_CHAIN: usize = 64;

pub struct Cluster<'a> {
    pub objects: Objects,
    elsewhere: &'a dyn Elsewhere,
    reader: &'a Reader,
    /// Each with the number of Kustomizations above it.
    pending: Vec<(Applied, usize)>,
    sets: Vec<(Applied, usize)>,
    waiting: Vec<(Built, usize)>,
    unfinished: Objects,
    /// The cluster and the whole name of each Kustomization and ResourceSet.
    names: FxHashSet<(Option<String>, String)>,
    /// Those that are built, each with its folder.
    seen: FxHashSet<((Option<String>, String), PathBuf)>,
    /// The names that any Kustomization gives a value.
    variables: FxHashSet<Text>,
    /// How many Kustomizations and ResourceSets were put in from outside. Several may be meant for
    /// as many clusters.
    roots: usize,
    helm_releases: Vec<Applied>,
    others: Vec<Release>,
    batches: usize,
}

impl<'a> Cluster<'a> {
    pub fn new(elsewhere: &'a dyn Elsewhere, reader: &'a Reader) -> Self {
        let (objects, pending, sets, waiting, unfinished, seen, helm_releases, others, batches) =
            Default::default();
        Self {
            objects,
            elsewhere,
            reader,
            pending,
            sets,
            waiting,
            unfinished,
            names: FxHashSet::default(),
            seen,
            variables: FxHashSet::default(),
            roots: 0,
            helm_releases,
            others,
            batches,
        }
    }

    /// Puts an object into the cluster, for Flux to act on.
    pub fn apply(&mut self, object: Applied) {
        self.roots += usize::from(is_kustomization(&object.node) || is_resource_set(&object.node));
        self.apply_below(object, 0);
    }

    fn apply_below(&mut self, object: Applied, depth: usize) {
        self.objects.add(&object);
        if is_helm_release(&object.node) {
            self.helm_releases.push(object);
        } else if is_kustomization(&object.node) || is_resource_set(&object.node) {
            let name = format!(
                "{}/{}/{}",
                word(&object.node, &["kind"]),
                object.namespace(),
                object.name()
            );
            let key = (object.remote.clone(), name);
            if depth > LONGEST_CHAIN || self.seen.len() >= MOST_KUSTOMIZATIONS {
                let message = format!(
                    "there are over {MOST_KUSTOMIZATIONS} Kustomizations, or over {LONGEST_CHAIN} in a chain"
                );
                self.give_up(&object, &message);
                self.pending.clear();
                self.sets.clear();
            } else if self.is_new(key, &object, depth) {
                let queue =
                    if is_resource_set(&object.node) { &mut self.sets } else { &mut self.pending };
                queue.push((object, depth));
            }
        }
    }

    /// The bootstrap Kustomization applies itself, whatever its file says.
    fn is_new(&mut self, key: (Option<String>, String), object: &Applied, depth: usize) -> bool {
        let parts = word(&object.node, &["spec", "path"]).split('/');
        let folder: PathBuf = parts.filter(|it| !matches!(*it, "" | ".")).collect();
        let is_first = self.names.insert(key.clone());
        let applies_itself = !is_first && depth > 0 && object.name() == BOOTSTRAP;
        if applies_itself || !self.seen.insert((key, folder)) {
            return false;
        }
        if !is_first && self.roots == 1 && !object.yields {
            let message = "another Kustomization of this name has another `path`, and each \
                           replaces the other, so what is deployed is not known";
            self.give_up(object, message);
        }
        true
    }

    /// Tells whether there was anything to do.
    fn expand_sets(&mut self, stops_waiting: bool) -> bool {
        let lookup = Lookup { cluster: &self.objects, elsewhere: self.elsewhere };
        let is_ready = |(it, _): &mut (Applied, usize)| {
            stops_waiting || resource_set::has_providers(it, lookup)
        };
        let ready = self.sets.extract_if(.., is_ready).zip(self.batches + 1..);
        let built: Vec<_> =
            ready.map(|((it, depth), batch)| (Built::of_set(it, batch, lookup), depth)).collect();
        self.batches += built.len();
        self.settle(built)
    }

    fn give_up(&mut self, object: &Applied, message: &str) {
        let problems = vec![Problem::not_checked(message, object.span())];
        self.others.push(Release { problems, ..plain_release(object, ChartRef::Unknown) });
    }

    /// The HelmReleases, and then the plain manifests. Gives the cluster's objects back too.
    pub fn releases(mut self, name: Option<&str>) -> (Vec<Release>, Objects) {
        while self.build_ready(false) | self.finish_ready() | self.expand_sets(false)
            || self.finish_one()
            || self.expand_sets(true)
            || self.build_ready(true)
        {}
        let lookup = Lookup { cluster: &self.objects, elsewhere: self.elsewhere };
        let mut releases =
            cores::map(&self.helm_releases, |it| helm_release::release(it, lookup, self.reader));
        if self.roots == 1 {
            together::check(&self.helm_releases, &self.variables, &mut releases);
        }
        releases.extend(self.others);
        for release in &mut releases {
            release.cluster.name = match (name, release.cluster.name.take()) {
                (Some(name), Some(remote)) => Some(format!("{name}, through {remote}")),
                (name, remote) => remote.or(name.map(Into::into)),
            };
        }
        (releases, self.objects)
    }

    /// This and the two that follow tell whether there was anything to do.
    fn build_ready(&mut self, stops_waiting: bool) -> bool {
        let lookup = Lookup { cluster: &self.objects, elsewhere: self.elsewhere };
        let is_ready = |(it, _): &mut (Applied, usize)| {
            stops_waiting || source_of(it).is_none_or(|it| artifact::is_settled(it, lookup))
        };
        let ready = self.pending.extract_if(.., is_ready).zip(self.batches + 1..);
        let built = cores::map_long(ready, |((it, depth), batch)| {
            (Built::of(it, batch, lookup, self.reader), depth)
        });
        built.iter().flat_map(|(it, _)| &it.objects).for_each(|it| self.unfinished.add(it));
        let count = built.len();
        self.batches += count;
        self.waiting.extend(built);
        count > 0
    }

    fn finish_ready(&mut self) -> bool {
        let is_ready = |(it, _): &mut (Built, usize)| {
            it.variable_sources().all(|it| self.objects.find(it).is_some())
        };
        let ready: Vec<_> = self.waiting.extract_if(.., is_ready).collect();
        self.finish(ready)
    }

    /// One that leads to more Kustomizations may yet bring what the others wait for.
    fn finish_one(&mut self) -> bool {
        let leads_on =
            |(it, _): &(Built, usize)| it.objects.iter().any(|it| is_kustomization(&it.node));
        let chosen = match self.waiting.iter().position(leads_on) {
            Some(at) => vec![self.waiting.remove(at)],
            None => std::mem::take(&mut self.waiting),
        };
        self.finish(chosen)
    }

    fn finish(&mut self, mut all: Vec<(Built, usize)>) -> bool {
        let lookup = Lookup { cluster: &self.objects, elsewhere: self.elsewhere };
        cores::map(&mut all, |(built, _)| built.finish(lookup, &self.unfinished));
        self.settle(all)
    }

    fn settle(&mut self, all: Vec<(Built, usize)>) -> bool {
        let count = all.len();
        for (built, depth) in all {
            self.others.extend(plain_releases(&built));
            self.variables.extend(built.variables);
            built.objects.into_iter().for_each(|it| self.apply_below(it, depth + 1));
        }
        count > 0
    }
}

/// One for the objects that can be checked, and one for what keeps others from it.
fn plain_releases(built: &Built) -> Vec<Release> {
    let (mut objects, mut problems) = (Vec::new(), built.problems.clone());
    for object in built.objects.iter().filter(|it| !is_helm_release(&it.node)) {
        for problem in &object.problems {
            if !problems.iter().any(|it| it.span == problem.span && it.message == problem.message) {
                problems.push(problem.clone());
            }
        }
        if !is_kustomization(&object.node) && !object.problems.iter().any(Problem::stops) {
            objects.push(object.node.clone());
        }
    }
    let (stopping, others): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::stops);
    let release = |chart, problems| Release {
        problems,
        reads: built.reads.clone(),
        kept_secret: built.objects.first().map(|it| it.kept_secret.to_vec()).unwrap_or_default(),
        ..plain_release(&built.kustomization, chart)
    };
    let mut releases = Vec::new();
    if !objects.is_empty() || !others.is_empty() {
        releases.push(release(
            ChartRef::Objects { name: built.folder.clone(), objects: objects.into() },
            others,
        ));
    }
    releases.extend((!stopping.is_empty()).then(|| release(ChartRef::Unknown, stopping)));
    releases
}

fn plain_release(object: &Applied, chart: ChartRef) -> Release {
    let by = if is_resource_set(&object.node) {
        DeclaredBy::ResourceSet
    } else {
        DeclaredBy::Kustomization
    };
    let declared = Declaration::new(by, object.name(), object.span());
    let mut release = Release::new(chart, declared, object.reads.clone());
    release.name = object.name().into();
    release.apply = Some(helmloupe_kube::Apply::ServerSide);
    release.cluster.name = object.destination();
    if !object.namespace().is_empty() {
        release.namespace = object.namespace().into();
    }
    release
}
