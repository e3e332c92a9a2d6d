//! What no root leads to: Kustomizations, kustomizations with `helmCharts`, and HelmReleases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::cluster::Cluster;
use super::decryption::decrypted;
use super::inventory::{File, Inventory};
use super::listing::Listing;
use super::objects::{Applied, HELM, KUSTOMIZE, OPERATOR, is_helm_release, is_kustomization};
use super::resource_set::may_deploy;
use super::substitution::Substitution;
use crate::kustomize::Build;
use crate::kustomize::tree::{items, word};
use crate::problem::{Problem, ProblemKind};
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use helmloupe_text::cores;
use helmloupe_text::data::Node;

/// The files that have gone into some release.
#[derive(Default)]
pub struct Reached(FxHashSet<PathBuf>);

impl Reached {
    pub fn add(&mut self, releases: &[Release]) {
        self.0.extend(crate::reads::Reads::after(releases.iter().map(|it| &it.reads)).found());
    }
}

pub struct Search<'a> {
    pub inventory: &'a Inventory,
    pub reached: &'a mut Reached,
    pub reader: &'a Reader,
}

/// Files that are deployed together.
#[derive(Default)]
struct Group<'a> {
    files: Vec<&'a File>,
    /// Whether the group's folder is a kustomization that takes them in.
    is_built: bool,
}

impl<'a> Search<'a> {
    fn files(&self) -> impl Iterator<Item = &'a File> + use<'a, '_> {
        self.inventory.files.iter().filter(|it| !self.reached.0.contains(&it.path))
    }

    /// Those that no other leads to are roots, and so on with what is then left.
    pub fn kustomizations(&mut self) -> Vec<Release> {
        let is_whole = |it: &Node| is_kustomization(it) && it.at(&["spec", "sourceRef"]).is_some();
        let folders_of = |file: &'a File| {
            let objects: Vec<_> = file.objects().map(|it| it.node).collect();
            let paths =
                objects.iter().filter(|it| is_whole(it)).map(|it| word(it, &["spec", "path"]));
            let folders: Vec<_> = paths.map(|it| self.reader.at_top(it)).collect();
            (!folders.is_empty() || objects.iter().any(may_deploy)).then_some((file, folders))
        };
        let may_hold = |it: &&File| it.has_group(KUSTOMIZE) || it.has_group(OPERATOR);
        let mut left: Vec<_> = self.files().filter(may_hold).filter_map(folders_of).collect();
        if left.is_empty() {
            return Vec::new();
        }
        let listing = Listing::of(self.files(), self.reader);
        let has_own: FxHashSet<_> = self
            .inventory
            .files
            .iter()
            .filter(|it| it.is_kustomization())
            .map(File::folder)
            .collect();
        left.retain(|(file, _)| !listing.is_patch(&file.path));
        let mut releases = Vec::new();
        while !left.is_empty() {
            let is_root = |file: &&File| {
                let above = listing.above(&file.path);
                let takes_it = |folder: &PathBuf| match has_own.contains(folder.as_path()) {
                    true => above.contains(folder.as_path()),
                    false => {
                        file.path.starts_with(folder)
                            || above.iter().any(|it| it.starts_with(folder))
                    }
                };
                !left
                    .iter()
                    .any(|(other, folders)| other.path != file.path && folders.iter().any(takes_it))
            };
            let mut roots: Vec<_> = left.iter().map(|it| it.0).filter(is_root).collect();
            roots.extend(roots.is_empty().then(|| left[0].0));
            // They may lead to the others in ways that only a build shows.
            let is_in_cluster = |file: &&File| {
                cluster_folder(file.folder()).is_some()
                    || listing.tops(&file.path).into_iter().any(|it| cluster_folder(it).is_some())
            };
            if roots.iter().any(is_in_cluster) {
                roots.retain(is_in_cluster);
            }
            let groups = self
                .groups(&roots, &listing, |it| cluster_folder(it.folder()).unwrap_or(it.folder()));
            let found = self.deploy(groups, |it| is_kustomization(it) || may_deploy(it));
            self.reached.add(&found);
            self.reached.0.extend(roots.iter().map(|it| it.path.clone()));
            releases.extend(found);
            left.retain(|(file, _)| !self.reached.0.contains(&file.path));
        }
        releases
    }

    pub fn charts(&mut self) -> Vec<Release> {
        let has_charts = |file: &&File| {
            file.is_kustomization()
                && file.has("helmChart")
                && file.documents().is_ok_and(|all| {
                    all.iter().any(|it| {
                        ["helmCharts", "helmChartInflationGenerator"]
                            .iter()
                            .any(|key| !items(it, &[key]).is_empty())
                    })
                })
        };
        let files: Vec<_> = self.files().filter(has_charts).collect();
        if files.is_empty() {
            return Vec::new();
        }
        let listing = Listing::of(self.files(), self.reader);
        let mut tops = BTreeMap::new();
        for file in files {
            let overlays = listing.tops(file.folder());
            tops.extend(overlays.is_empty().then_some((file.folder(), file)));
            tops.extend(overlays.into_iter().map(|it| (it, file)));
        }
        let build = |(folder, file): (&Path, &File)| {
            let reader = self.reader.branch();
            let name = reader.relative(folder);
            let own =
                crate::kustomize::file_in(folder, &reader).and_then(|it| reader.text(&it).ok());
            let declared = Declaration::new(
                DeclaredBy::Kustomization,
                &name,
                own.map(|it| helmloupe_text::Span::new(&it, 0..0)),
            );
            let mut releases =
                Build::of(folder, None, &reader).releases(folder, &declared, &reader);
            let cluster = (folder != file.folder()).then_some(name);
            releases.iter_mut().for_each(|it| it.cluster.name.clone_from(&cluster));
            releases
        };
        cores::map_long(tops, build).concat()
    }

    /// Any of them may have charts, or be an overlay of what has.
    pub fn broken_kustomizations(&self) -> Vec<Release> {
        let broken = |file: &File| {
            let (problem, folder) = (file.documents().err()?, self.reader.relative(file.folder()));
            let declared =
                Declaration::new(DeclaredBy::Kustomization, folder, problem.span.clone());
            let release = Release::new(ChartRef::Unknown, declared, file.reads.clone());
            Some(Release { problems: vec![problem], ..release })
        };
        self.files()
            .filter(|it| it.is_kustomization() && !it.is_template())
            .filter_map(broken)
            .collect()
    }

    pub fn helm_releases(&mut self) -> Vec<Release> {
        let is_wanted = |it: &Node| {
            let names_chart =
                it.at(&["spec", "chartRef"]).or(it.at(&["spec", "chart", "spec", "sourceRef"]));
            is_helm_release(it) && names_chart.is_some()
        };
        let (mut files, mut broken) = (Vec::new(), Vec::new());
        for file in self.files().filter(|it| it.has_group(HELM) && !it.is_kustomization()) {
            match file.documents() {
                Ok(documents) => files.extend(documents.iter().any(is_wanted).then_some(file)),
                Err(_) if file.is_template() => {}
                Err(problem) => broken.push(unknown(&file.path, vec![problem], file.reads.clone())),
            }
        }
        if !files.is_empty() {
            let listing = Listing::of(self.files(), self.reader);
            files.retain(|it| !listing.is_patch(&it.path));
            broken.extend(self.deploy(self.groups(&files, &listing, File::folder), is_wanted));
        }
        broken
    }

    /// By the kustomizations that take the files in, or else by their `home`.
    fn groups(
        &self,
        files: &[&'a File],
        listing: &Listing,
        home: fn(&File) -> &Path,
    ) -> BTreeMap<(PathBuf, bool), Group<'a>> {
        let mut groups: BTreeMap<_, Group<'a>> = BTreeMap::new();
        for file in files {
            let tops = listing.tops(&file.path);
            let is_built = !tops.is_empty();
            for folder in if is_built { tops } else { vec![home(file)] } {
                let group = groups.entry((folder.into(), is_built)).or_default();
                group.is_built = is_built;
                group.files.push(file);
            }
        }
        groups
    }

    fn deploy(
        &self,
        groups: BTreeMap<(PathBuf, bool), Group<'_>>,
        is_wanted: fn(&Node) -> bool,
    ) -> Vec<Release> {
        let deploy = |((folder, _), group): ((PathBuf, bool), Group<'_>)| {
            let reader = self.reader.branch();
            let (objects, problems) = match group.is_built {
                true => built(&folder, &reader),
                false => (neighbours(&group.files, &reader), Vec::new()),
            };
            let mut cluster = Cluster::new(self.inventory, self.reader);
            let is_ours = |it: &Node| {
                it.place()
                    .is_some_and(|at| group.files.iter().any(|it| it.text.name() == at.file.name()))
            };
            // One that applies the group's own folder brings all the rest, with its variables put in.
            let applies_group = |it: &&Applied| {
                let path = it.node.at(&["spec", "path"]).and_then(Node::as_str);
                is_wanted(&it.node)
                    && is_kustomization(&it.node)
                    && path.is_some_and(|it| reader.at_top(it) == folder && folder != reader.top())
            };
            let root = objects.iter().find(applies_group).cloned();
            let (mut has_kustomization, has_root) = (false, root.is_some());
            for object in root.map_or(objects, |it| vec![it]).into_iter().map(as_it_stands) {
                if has_root || (is_wanted(&object.node) && is_ours(&object.node)) {
                    has_kustomization |= !is_helm_release(&object.node);
                    cluster.apply(object);
                } else {
                    cluster.objects.add(&object);
                }
            }
            let is_overlay = group.files.iter().any(|it| !it.path.starts_with(&folder));
            let name = ((has_kustomization || is_overlay) && folder != reader.top())
                .then(|| reader.relative(&folder));
            let (mut releases, _) = cluster.releases(name.as_deref());
            releases.extend(
                (!has_root && !problems.is_empty())
                    .then(|| unknown(&folder, problems, reader.reads())),
            );
            releases
        };
        cores::map_long(groups, deploy).concat()
    }
}

/// With stand-ins for what Flux would decrypt, and for what may be variables.
pub fn as_it_stands(mut object: Applied) -> Applied {
    object.node = decrypted(&object.node);
    Substitution::unknown().apply(&mut object);
    object
}

/// The objects of a kustomization, and why kustomize refuses it if it does.
pub fn built(folder: &Path, reader: &Reader) -> (Vec<Applied>, Vec<Problem>) {
    let mut build = Build::of(folder, None, reader);
    let sound = build.objects.into_iter().map(|it| Applied::new(it, reader.reads()));
    let doubted = build.doubted.into_iter().map(|(it, problem)| Applied {
        problems: vec![problem],
        ..Applied::new(it, reader.reads())
    });
    build.problems.retain(|it| it.kind == ProblemKind::Refused);
    (sound.chain(doubted).collect(), build.problems)
}

/// The objects in the files' folders.
fn neighbours(files: &[&File], reader: &Reader) -> Vec<Applied> {
    let mut folders: Vec<_> = files.iter().map(|it| it.folder()).collect();
    folders.sort_unstable();
    folders.dedup();
    let mut objects = Vec::new();
    for folder in folders {
        for (name, _) in reader.branch().list(folder).unwrap_or_default() {
            let (path, reader) = (reader.join(folder, name), reader.branch());
            let is_yaml = path.extension().is_some_and(|it| it == "yaml" || it == "yml");
            if let Some(text) = is_yaml.then(|| reader.text(&path).ok()).flatten() {
                objects.extend(File { path, text, reads: reader.reads() }.objects());
            }
        }
    }
    objects
}

/// `clusters/prod` for any folder in it, as Flux's guides lay a repository out.
fn cluster_folder(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.parent().is_some_and(|it| it.ends_with("clusters")))
}

fn unknown(path: &Path, problems: Vec<Problem>, reads: crate::reads::Reads) -> Release {
    let name = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
    let declared = Declaration::new(
        DeclaredBy::Kustomization,
        &*name,
        problems.first().and_then(|it| it.span.clone()),
    );
    Release { name: name.into(), problems, ..Release::new(ChartRef::Unknown, declared, reads) }
}
