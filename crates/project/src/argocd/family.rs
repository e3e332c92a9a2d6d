//! Apps of apps. An Application that another one deploys counts as it is deployed, patches and all,
//! and not as its file has it.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::application::{Application, Kind};
use super::directory::unlisted;
use super::{set, source};
use crate::fields::empty_map;
use crate::files::present_name;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, DeclaredBy, Release};
use helmloupe_text::Span;
use helmloupe_text::cores;
use helmloupe_text::data::Node;

/// Kustomize's name prefixes let an Application that deploys itself go on for ever.
const DEEPEST: usize = 16;
const MOST_OBJECTS: usize = 10_000;

/// An Application or an ApplicationSet.
#[derive(Clone)]
pub struct Root {
    object: Node,
    /// What deploys it. None for one that is only known from its file.
    parent: Option<Release>,
    reader: Reader,
}

impl Root {
    pub fn all_in(objects: &[Node], parent: Option<&Release>, reader: &Reader) -> Vec<Self> {
        let objects = objects.iter().flat_map(unlisted).filter(|it| Kind::of(it).is_some());
        let root = |it: &Node| Self {
            object: it.clone(),
            parent: parent.cloned(),
            reader: reader.branch(),
        };
        objects.map(root).collect()
    }

    /// Where its `kind` was written, which no patch changes.
    fn span(&self) -> Option<Span> {
        self.object.get("kind")?.place()
    }

    fn place(&self) -> Place {
        self.span().map(|span| (span.file.name().to_owned(), span.range().start))
    }

    fn is_same(&self, other: &Self) -> bool {
        let home = |it: &Self| {
            it.parent.as_ref().map(|it| (it.cluster.name.clone(), it.environment.clone()))
        };
        home(self).unwrap_or_default() == home(other).unwrap_or_default()
            && self.object.means_the_same(&other.object)
    }

    fn releases(&self, cluster_files: &[PathBuf]) -> Vec<Release> {
        let parent = self.parent.as_ref();
        let of = |object, by, reader: &Reader| {
            source::releases(&Application::new(object, by, parent), reader)
        };
        if Kind::of(&self.object) == Some(Kind::Application) {
            return of(self.object.clone(), DeclaredBy::Application, &self.reader);
        }
        let generated = set::applications(&self.object, cluster_files, &self.reader);
        let all = cores::map(generated, |generated| match generated {
            Ok((object, spoilt)) => {
                let mut releases = of(object, DeclaredBy::ApplicationSet, &self.reader);
                releases.iter_mut().for_each(|it| it.problems.extend_from_slice(&spoilt));
                releases
            }
            Err(problem) => vec![self.failed(problem)],
        });
        all.into_iter().flatten().collect()
    }

    fn failed(&self, problem: Problem) -> Release {
        let by = match Kind::of(&self.object) {
            Some(Kind::Set) => DeclaredBy::ApplicationSet,
            _ => DeclaredBy::Application,
        };
        let application = Application::new(self.object.clone(), by, self.parent.as_ref());
        let release = application.release(&empty_map(), &self.reader);
        Release { problems: vec![problem.or_at(release.declared.span.clone())], ..release }
    }
}

type Place = Option<(String, usize)>;

struct Member {
    root: Root,
    releases: Vec<Release>,
    children: Vec<usize>,
}

#[derive(Default)]
struct Family {
    cluster_files: Vec<PathBuf>,
    members: Vec<Member>,
    by_place: FxHashMap<Place, Vec<usize>>,
}

/// The releases of `roots` and of all the Applications that they deploy, each once.
/// `cluster_files` may hold the Secrets of clusters.
pub fn releases(roots: Vec<Root>, cluster_files: Vec<PathBuf>) -> Vec<Release> {
    let mut family = Family { cluster_files, ..Family::default() };
    let (deployed, in_files): (Vec<_>, Vec<_>) =
        roots.into_iter().partition(|it| it.parent.is_some());
    let deployed: Vec<_> = deployed.into_iter().map(|root| family.add(root, 0)).collect();
    let in_files: Vec<_> = in_files.into_iter().map(|root| family.add(root, 0)).collect();
    let children = family.members.iter().flat_map(|member| &member.children);
    let reached: FxHashSet<_> = children.map(|at| family.members[*at].root.place()).collect();
    let (inner, outer): (Vec<_>, Vec<_>) =
        in_files.into_iter().partition(|at| reached.contains(&family.members[*at].root.place()));
    for at in &outer {
        family.members[*at].releases.iter_mut().for_each(|it| it.is_unreached = true);
    }
    let mut walk = Walk::default();
    deployed.into_iter().for_each(|at| walk.start(&family, at));
    // What is left of `inner` deploys itself, as the Application that bootstraps a cluster may.
    let (parents, leaves): (Vec<_>, Vec<_>) =
        inner.into_iter().partition(|at| !family.members[*at].children.is_empty());
    for at in outer.into_iter().chain(parents).chain(leaves) {
        if !walk.places.contains(&family.members[at].root.place()) {
            walk.start(&family, at);
        }
    }
    name_clusters(&mut walk.trees);
    walk.trees.into_iter().flat_map(|tree| tree.releases).collect()
}

impl Family {
    fn add(&mut self, root: Root, depth: usize) -> usize {
        let alike = self.by_place.entry(root.place()).or_default();
        if let Some(known) = alike.iter().find(|at| self.members[**at].root.is_same(&root)) {
            return *known;
        }
        let at = self.members.len();
        alike.push(at);
        let releases = match depth < DEEPEST && at < MOST_OBJECTS {
            true => root.releases(&self.cluster_files),
            false => {
                let message = format!(
                    "Applications nest more than {DEEPEST} deep, or are more than {MOST_OBJECTS}"
                );
                vec![root.failed(Problem::not_checked(message, None))]
            }
        };
        let mut children = Vec::new();
        for release in &releases {
            if let ChartRef::Objects { objects, .. } = &release.chart {
                let reader = root.reader.after([&release.reads]);
                children.extend(Root::all_in(objects, Some(release), &reader));
            }
        }
        self.members.push(Member { root, releases, children: Vec::new() });
        self.members[at].children =
            children.into_iter().map(|it| self.add(it, depth + 1)).collect();
        at
    }
}

/// All that one outermost Application leads to.
struct Tree {
    /// That Application's file, unless another tool deploys it.
    file: Option<String>,
    releases: Vec<Release>,
}

#[derive(Default)]
struct Walk {
    visited: FxHashSet<usize>,
    places: FxHashSet<Place>,
    trees: Vec<Tree>,
}

impl Walk {
    fn start(&mut self, family: &Family, first: usize) {
        let root = &family.members[first].root;
        let span = root.span().filter(|_| root.parent.is_none());
        let file = span.map(|it| root.reader.relative(present_name(&it.file).as_ref()));
        let (mut tree, mut pending) = (Tree { file, releases: Vec::new() }, vec![first]);
        let mut is_replaced = false;
        while let Some(at) = pending.pop() {
            if self.visited.insert(at) {
                let member = &family.members[at];
                is_replaced |= at != first && member.root.place() == root.place();
                self.places.insert(member.root.place());
                tree.releases.extend(member.releases.iter().cloned());
                pending.extend(member.children.iter().rev());
            }
        }
        // It deploys a changed form of itself, which is the one that stays.
        if is_replaced {
            tree.releases.drain(..family.members[first].releases.len());
        }
        self.trees.push(tree);
    }
}

/// One Argo CD cannot hold two Applications of one name. So trees that share a name belong to
/// different ones, and each calls another cluster its own.
fn name_clusters(trees: &mut [Tree]) {
    let mut owners = FxHashMap::<&str, FxHashSet<&str>>::default();
    for tree in trees.iter() {
        for release in tree.releases.iter().filter(|it| it.cluster.name.is_none()) {
            owners.entry(&release.declared.name).or_default().extend(tree.file.as_deref());
        }
    }
    let folder = |file: &str| file.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
    let (mut files, mut folders) = (FxHashSet::default(), FxHashSet::default());
    for rivals in owners.values().filter(|files| files.len() > 1) {
        let theirs: FxHashSet<_> = rivals.iter().map(|file| folder(file)).collect();
        match theirs.len() == rivals.len() {
            true => folders.extend(theirs),
            false => files.extend(rivals.iter().map(|file| (*file).to_owned())),
        }
    }
    for tree in trees {
        let Some(file) = &tree.file else { continue };
        let name = match files.contains(file) {
            true => Some(file.rsplit_once('.').map_or(&**file, |(stem, _)| stem).to_owned()),
            false => Some(folder(file)).filter(|it| folders.contains(it) && !it.is_empty()),
        };
        for release in tree.releases.iter_mut().filter(|it| it.cluster.name.is_none()) {
            release.cluster.name.clone_from(&name);
        }
    }
}
