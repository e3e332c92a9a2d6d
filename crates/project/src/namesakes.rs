//! Releases that one place declares under one name, in one cluster.
//!
//! Most are one release that is reached twice, as the children of an app of apps that deploys itself
//! are. Those that differ are numbered, so that each is checked.

use rustc_hash::FxHashMap;

use crate::problem::ProblemKind;
use crate::project::Project;
use crate::release::{ChartRef, Others, Release, Standing};
use helmloupe_text::data::Node;

/// By what their identities share, each at its [number](Release::namesake).
#[derive(Default)]
pub(crate) struct Namesakes(FxHashMap<String, Vec<Option<Release>>>);

impl Namesakes {
    /// Gives a release the first free number from its own on. `false` if it repeats an earlier one.
    pub fn admit(&mut self, project: &Project, release: &mut Release) -> bool {
        let known = self.0.entry(project.shared_identity(release)).or_default();
        if known.iter().flatten().any(|it| release.repeats(it)) {
            return false;
        }
        while known.get(release.namesake).is_some_and(Option::is_some) {
            release.namesake += 1;
        }
        known.resize(known.len().max(release.namesake + 1), None);
        known[release.namesake] = Some(release.clone());
        true
    }

    /// Frees the number of one that was admitted.
    pub fn forget(&mut self, project: &Project, release: &Release) {
        let known = self.0.get_mut(&project.shared_identity(release));
        known.into_iter().for_each(|known| known[release.namesake] = None);
    }
}

/// Gives each of a survey's releases its [standing](Release::standing).
pub(crate) fn compare<'a>(project: &Project, releases: impl Iterator<Item = &'a mut Release>) {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut is_certain = true;
    for release in releases.filter(|it| it.is_deployed() && !it.is_plain()) {
        if matches!(release.chart, ChartRef::Unknown) {
            is_certain &= release.problems.iter().all(|it| it.kind != ProblemKind::Refused);
            continue;
        }
        let key = (release.label(), release.namespace.clone(), release.name.clone());
        groups.entry(key).or_default().push(release);
    }
    for group in groups.into_values() {
        let others = match group.len() {
            1 if is_certain => Others::Absent,
            1 => Others::Possible,
            _ => Others::Present,
        };
        for release in group {
            release.standing = Some(Standing { identity: project.identity(release), others });
        }
    }
}

impl Release {
    /// Whether checking it would add nothing to checking its namesake.
    fn repeats(&self, other: &Self) -> bool {
        let are_same = |a: &[Node], b: &[Node]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.means_the_same(b))
        };
        let has_same_problems = || {
            let messages = other.problems.iter().map(|it| &it.message);
            self.problems.iter().map(|it| &it.message).eq(messages)
        };
        let [patches, other_patches] =
            [self, other].map(|it| it.post_renderer.as_ref().map_or(&[][..], |it| it.settings().0));
        // The identity of any other names all that it is made from.
        !self.is_deployed()
            || (self.declared.name == other.declared.name
                && self.is_rendered_like(other)
                && are_same(self.objects(), other.objects())
                && are_same(patches, other_patches)
                && has_same_problems())
    }

    fn objects(&self) -> &[Node] {
        match &self.chart {
            ChartRef::Objects { objects, .. } => objects,
            _ => &[],
        }
    }
}
