//! Flux: the releases that HelmReleases declare, and the plain manifests that Kustomizations apply.

mod artifact;
mod chart;
mod cluster;
mod decryption;
mod envsubst;
mod folder;
mod given;
mod helm_release;
mod inventory;
mod known_fields;
mod kustomization;
mod listing;
mod objects;
mod overlay;
mod resource_set;
mod roots;
mod source;
mod substitution;
mod together;
mod unreached;
mod values;

use rustc_hash::FxHashMap;

use self::cluster::Cluster;
pub use self::given::given;
use self::inventory::Inventory;
use self::objects::{Applied, Objects, is_helm_release, is_kustomization};
pub use self::together::refuse_rivals;
use self::unreached::{Reached, Search};
use crate::kustomize::manifests;
use crate::kustomize::tree::{string, with_at};
use crate::reader::Reader;
use crate::release::{ChartRef, Release};
use crate::scan::Scan;
use helmloupe_text::cores;
use helmloupe_text::data::Node;

/// The search of one repository. Each step passes over the files that an earlier one has read.
pub struct Discovery<'a> {
    inventory: Inventory,
    reached: Reached,
    reader: &'a Reader,
}

impl<'a> Discovery<'a> {
    pub fn new(scan: &Scan, reader: &'a Reader) -> Self {
        Self { inventory: Inventory::of(scan, reader), reached: Reached::default(), reader }
    }

    fn search(&mut self) -> Search<'_> {
        Search { inventory: &self.inventory, reached: &mut self.reached, reader: self.reader }
    }

    /// What Kustomizations deploy: from each cluster's root, and then from those that are left.
    pub fn deployed(&mut self) -> Vec<Release> {
        let deploy = |(name, root): (String, Applied)| {
            let mut cluster = Cluster::new(&self.inventory, self.reader);
            cluster.apply(root);
            cluster.releases(Some(&name))
        };
        let roots = roots::find(&self.inventory, self.reader);
        let (releases, clusters): (Vec<_>, _) = cores::map_long(roots, deploy).into_iter().unzip();
        let mut releases = releases.concat();
        self.inventory.clusters = clusters;
        self.reached.add(&releases);
        releases.extend(self.search().kustomizations());
        releases
    }

    /// What is left once other tools have found theirs: the `helmCharts` of kustomizations, the
    /// HelmReleases among the objects that either applies, and those that nothing applies.
    pub fn rest(mut self, others: &[Release]) -> Vec<Release> {
        self.reached.add(others);
        let mut releases = self.search().charts();
        self.reached.add(&releases);
        let followed = others.iter().chain(&releases).flat_map(|parent| match &parent.chart {
            ChartRef::Objects { objects, .. } => {
                let is_new = |it: &&Node| !is_kustomization(it);
                let objects: Vec<_> = objects.iter().filter(is_new).cloned().collect();
                follow_with(&objects, parent, &self.inventory, &self.reader.after([&parent.reads]))
            }
            _ => Vec::new(),
        });
        releases.extend(followed.collect::<Vec<_>>());
        let unreached = self.search().helm_releases().into_iter();
        releases.extend(unreached.map(|it| Release { is_unreached: true, ..it }));
        self.reached.add(&releases);
        releases.extend(self.search().broken_kustomizations());
        releases
    }
}

/// The sources and values that any tool applies, by cluster. What a chart renders may refer to them.
#[derive(Default)]
pub struct Surroundings(FxHashMap<Option<String>, Objects>);

impl Surroundings {
    pub fn of<'a>(releases: impl Iterator<Item = &'a Release>) -> Self {
        let mut all = Self::default();
        for release in releases {
            if let ChartRef::Objects { objects, .. } = &release.chart {
                let known = all.0.entry(release.cluster.name.clone()).or_default();
                objects
                    .iter()
                    .for_each(|it| known.add(&Applied::new(it.clone(), release.reads.clone())));
            }
        }
        all
    }
}

/// The releases of the HelmReleases and Kustomizations among `objects`, which `parent` rendered or
/// holds.
pub fn follow(
    objects: &[Node],
    parent: &Release,
    surroundings: &Surroundings,
    reader: &Reader,
) -> Vec<Release> {
    let none = Objects::default();
    follow_with(objects, parent, surroundings.0.get(&parent.cluster.name).unwrap_or(&none), reader)
}

fn follow_with(
    objects: &[Node],
    parent: &Release,
    elsewhere: &dyn objects::Elsewhere,
    reader: &Reader,
) -> Vec<Release> {
    let objects = manifests::unlisted(objects.to_vec());
    if !objects
        .iter()
        .any(|it| is_helm_release(it) || is_kustomization(it) || resource_set::may_deploy(it))
    {
        return Vec::new();
    }
    let mut cluster = Cluster::new(elsewhere, reader);
    for node in objects {
        let mut object = Applied::new(node, reader.reads());
        match parent.chart {
            // It may be what kustomize built, before Flux has done its part.
            ChartRef::File(_) => object = unreached::as_it_stands(object),
            _ if object.namespace().is_empty() => {
                object.node =
                    with_at(&object.node, &["metadata", "namespace"], string(&*parent.namespace));
            }
            _ => {}
        }
        cluster.apply(object);
    }
    let (mut releases, _) = cluster.releases(parent.cluster.name.as_deref());
    for release in releases.iter_mut().filter(|it| it.cluster.name == parent.cluster.name) {
        release.cluster = parent.cluster.clone();
    }
    releases
}
