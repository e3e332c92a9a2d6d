//! The releases that an edit does not reach, though their tool read the edited file.
//!
//! One Kustomization may list hundreds of HelmReleases, and each counts as reading all the others' files.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::charts::key_of;
use crate::project::Project;
use crate::release::{Cluster, Release, ValuesSource};
use helmloupe_text::SourceFile;

/// Every release of some repositories, to be compared with how they are declared after an edit.
pub struct Declarations {
    project: Project,
    tops: Vec<PathBuf>,
    releases: Option<Vec<Release>>,
}

fn listed(project: &Project, tops: &[PathBuf]) -> Option<Vec<Release>> {
    let whole = project.unnarrowed().ok()?;
    Some(tops.iter().map(|top| whole.list_all(top).ok()).collect::<Option<Vec<_>>>()?.concat())
}

impl Declarations {
    /// Those of the repositories that hold `near`.
    pub fn of(project: Project, near: &[Release]) -> Self {
        let tops = project.tops(near);
        Self { releases: listed(&project, &tops), project, tops }
    }

    pub fn are_of(&self, project: &Project) -> bool {
        self.project.has_same_edits(project)
    }

    /// The identities of the releases that are declared the same with `edits` as without, and have
    /// no part in those files. What loading them reads is not looked at.
    pub fn unaffected_by(&self, edits: &[Arc<SourceFile>]) -> FxHashSet<String> {
        let after = listed(&self.project.with_more_edits(edits.iter().cloned()), &self.tops);
        let both = self.releases.as_deref().zip(after.as_deref());
        let (before, after) = both.filter(|(a, b)| a.len() == b.len()).unwrap_or_default();
        let names = FxHashSet::from_iter(edits.iter().map(|it| it.name()));
        let (mut same, mut changed) = (FxHashSet::default(), FxHashSet::default());
        for (before, after) in before.iter().zip(after) {
            let is_same =
                !before.own_files().iter().any(|it| names.contains(&**it)) && before.is_like(after);
            if is_same { &mut same } else { &mut changed }.insert(self.project.identity(before));
        }
        &same - &changed
    }
}

impl Release {
    /// The names of the files in which its declaration and its values are written.
    pub fn own_files(&self) -> FxHashSet<String> {
        self.sources().iter().map(|it| it.name().to_owned()).collect()
    }

    /// Those files, in the order in which they are first met.
    pub(crate) fn sources(&self) -> Vec<Arc<SourceFile>> {
        let mut files: Vec<Arc<SourceFile>> = Vec::new();
        let mut add = |file: &Arc<SourceFile>| {
            if files.iter().rev().all(|it| it.name() != file.name()) {
                files.push(Arc::clone(file));
            }
        };
        self.declared.span.iter().for_each(|it| add(&it.file));
        self.given.iter().for_each(&mut add);
        for source in self.values.iter().chain(&self.chart_values) {
            match source {
                ValuesSource::File(own) => add(own),
                ValuesSource::Inline(tree) => {
                    tree.walk(&mut |_, node| node.place().iter().for_each(|it| add(&it.file)))
                }
                _ => {}
            }
        }
        files
    }

    /// Whether the two are sure to render alike. Post-renderers and plain objects are not compared,
    /// so a release that has them is like no other.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let are_alike = |a: &[ValuesSource], b: &[ValuesSource]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b))
        };
        let is_simple = |it: &Self| it.post_renderer.is_none() && it.problems.is_empty();
        is_simple(self)
            && is_simple(other)
            && key_of(&self.chart).is_some_and(|chart| Some(chart) == key_of(&other.chart))
            && (&self.name, &self.namespace, self.install, self.apply)
                == (&other.name, &other.namespace, other.install, other.apply)
            && self.cluster.is_like(&other.cluster)
            && are_alike(&self.chart_values, &other.chart_values)
            && are_alike(&self.values, &other.values)
    }
}

impl Cluster {
    fn is_like(&self, other: &Self) -> bool {
        (&self.name, self.helm, &self.kube_version, &self.api_versions, &self.domain)
            == (&other.name, other.helm, &other.kube_version, &other.api_versions, &other.domain)
            && self
                .objects
                .iter()
                .map(|it| it.bytes())
                .eq(other.objects.iter().map(|it| it.bytes()))
    }
}

impl ValuesSource {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => a.bytes() == b.bytes(),
            (Self::InChart { path: a, .. }, Self::InChart { path: b, .. })
            | (Self::Unavailable(a), Self::Unavailable(b)) => a == b,
            (Self::Inline(a), Self::Inline(b)) => a.is_spelt_like(b),
            (Self::Set(flag, a), Self::Set(same, b)) => flag == same && a == b,
            _ => false,
        }
    }
}
