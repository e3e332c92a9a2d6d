//! The releases that an edit does not reach, though their tool read the edited file.
//!
//! One Kustomization may list hundreds of HelmReleases, and each counts as reading all the others' files.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::charts::key_of;
use crate::project::Project;
use crate::release::{Cluster, Release, ValuesSource};
use helmloupe_text::{SourceFile, Text};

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
        let places = [&self.declared.span, &self.declared.chart_span];
        places.into_iter().flatten().for_each(|it| add(&it.file));
        self.given.iter().for_each(&mut add);
        for source in self.values.iter().chain(&self.chart_values) {
            match source {
                ValuesSource::File(own) => add(own),
                ValuesSource::Inline(tree) => tree.walk(&mut |key, node| {
                    node.place().iter().for_each(|it| add(&it.file));
                    key.into_iter().chain([node]).for_each(|it| each_file(it.text(), &mut add));
                }),
                ValuesSource::Set(_, argument) => each_file(argument, &mut add),
                ValuesSource::InChart { .. } | ValuesSource::Unavailable(_) => {}
            }
        }
        files
    }

    /// Whether the two are sure to render alike. Post-renderers and plain objects are not compared,
    /// so a release that has them is like no other.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_simple = |it: &Self| it.post_renderer.is_none() && it.problems.is_empty();
        let flags = |it: &Self| [it.is_configured, it.is_unreached, it.was_found, it.is_adopted];
        is_simple(self)
            && is_simple(other)
            && key_of(&self.chart).is_some()
            && flags(self) == flags(other)
            && self.kept_secret == other.kept_secret
            && self.is_rendered_like(other)
    }

    /// Whether both give Helm the same chart, values and flags.
    pub(crate) fn is_rendered_like(&self, other: &Self) -> bool {
        let are_alike = |a: &[ValuesSource], b: &[ValuesSource]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b))
        };
        // Each field is named, so that a new one cannot be overlooked.
        let Self {
            chart,
            chart_values,
            values,
            name,
            namespace,
            environment,
            cluster,
            install,
            apply,
            declared,
            wanted_version,
            kept_secret: _,
            is_configured: _,
            is_unreached: _,
            was_found: _,
            is_adopted: _,
            namesake: _,
            standing: _,
            post_renderer: _,
            problems: _,
            reads: _,
            given: _,
        } = self;
        let version = |it: &Option<(String, _)>| it.as_ref().map(|(version, _)| version.clone());
        key_of(chart) == key_of(&other.chart)
            && (name, namespace, environment) == (&other.name, &other.namespace, &other.environment)
            && (*install, *apply, declared.kind)
                == (other.install, other.apply, other.declared.kind)
            && version(wanted_version) == version(&other.wanted_version)
            && cluster.is_like(&other.cluster)
            && are_alike(chart_values, &other.chart_values)
            && are_alike(values, &other.values)
    }
}

/// Visits the files in which the bytes of a text were typed, as a variable's value too.
fn each_file(text: &Text, visit: &mut impl FnMut(&Arc<SourceFile>)) {
    for run in text.runs() {
        let values = run.origin.values().into_iter().filter_map(|it| it.span.clone());
        text.spelt_at(run.range()).into_iter().chain(values).for_each(|it| visit(&it.file));
    }
}

impl Cluster {
    fn is_like(&self, other: &Self) -> bool {
        let Self { name, helm, kube_version, has_siblings, api_versions, objects, domain } = self;
        (name, helm, kube_version) == (&other.name, &other.helm, &other.kube_version)
            && (has_siblings, api_versions) == (&other.has_siblings, &other.api_versions)
            && *domain == other.domain
            && objects.iter().map(|it| it.bytes()).eq(other.objects.iter().map(|it| it.bytes()))
    }
}

impl ValuesSource {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => a.bytes() == b.bytes(),
            (
                Self::InChart { path, is_optional, named_at: _ },
                Self::InChart { path: other, is_optional: also, named_at: _ },
            ) => (path, is_optional) == (other, also),
            (Self::Unavailable(a), Self::Unavailable(b)) => a == b,
            (Self::Inline(a), Self::Inline(b)) => a.is_spelt_like(b),
            (Self::Set(flag, a), Self::Set(same, b)) => flag == same && a == b,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ValuesSource;

    #[test]
    fn a_file_that_may_be_missing_is_unlike_one_that_may_not() {
        let [optional, required] = [true, false].map(|is_optional| ValuesSource::InChart {
            path: "prod.yaml".into(),
            is_optional,
            named_at: None,
        });
        assert!(optional.is_like(&optional) && !optional.is_like(&required));
    }
}
