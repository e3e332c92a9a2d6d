//! The faults of a HelmRelease that show only beside the others of its cluster.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::{Applied, Variables};
use super::substitution::is_disabled;
use crate::kustomize::tree::mentions;
use crate::problem::{Problem, ProblemKind};
use crate::release::{DeclaredBy, Release};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

/// There is a release for each object. `variables` are the names that any Kustomization sets.
pub fn check(objects: &[Applied], variables: &FxHashSet<Text>, releases: &mut [Release]) {
    let left = objects.iter().map(|it| match it.variables {
        Variables::Lacking => left_in(&it.node, variables),
        _ => Vec::new(),
    });
    let left = Vec::from_iter(left);
    // Where it is the rule, something that is not seen here supplies them, such as a webhook.
    let is_exception = left.iter().filter(|it| !it.is_empty()).count()
        <= objects.iter().filter(|it| it.variables == Variables::Replaced).count();
    let mut first = FxHashMap::default();
    for (at, (object, left)) in objects.iter().zip(left).enumerate() {
        releases[at].problems.extend(left.into_iter().filter(|_| is_exception));
        if !object.yields {
            let other =
                *first.entry((&object.remote, object.namespace(), object.name())).or_insert(at);
            releases[at].problems.extend(rivalry(object, &objects[other]));
            releases[other].problems.extend(rivalry(&objects[other], object));
        }
    }
}

/// For the values of a HelmRelease whose Kustomization has no variables, where they name one of
/// those that other Kustomizations of the cluster `have`.
fn left_in(release: &Node, have: &FxHashSet<Text>) -> Vec<Problem> {
    let values =
        release.at(&["spec", "values"]).filter(|_| !have.is_empty() && !is_disabled(release));
    let Some(values) = values else { return Vec::new() };
    // A container's environment, a script or a dashboard may have its own of that name.
    let is_own = |name: &Text| {
        let defines = |text: &Text| {
            let mut starts = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes());
            starts.any(|at| {
                let (before, after) =
                    (&text.as_bytes()[..at], text.as_bytes().get(at + name.len()));
                !before.ends_with(b"${") && !before.last().into_iter().chain(after).any(is_letter)
            })
        };
        mentions(values, &|it| defines(it.text()) || it.get(&name.to_str()).is_some())
    };
    let mut problems = Vec::new();
    values.walk(&mut |_, node| {
        let (text, bytes) = (node.text(), node.text().as_bytes());
        for start in
            memchr::memmem::find_iter(bytes, b"${").filter(|at| !bytes[..*at].ends_with(b"$"))
        {
            let end = start + 2 + bytes[start + 2..].iter().take_while(|it| is_letter(it)).count();
            let name = text.slice(start + 2..end);
            if have.contains(&name) && !is_own(&name) {
                let message = text![
                    "Flux does not replace `${",
                    name,
                    "}` here, because the Kustomization that applies this has no variables"
                ];
                let problem = Problem::new(
                    ProblemKind::UnsetVariable,
                    message,
                    text.spelt_at(start..end + 1),
                );
                problems.push(problem.with_help(
                    "give it a `postBuild`, as the cluster's other Kustomizations have",
                ));
            }
        }
    });
    problems
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// If two Kustomizations apply one HelmRelease with different values.
fn rivalry(object: &Applied, other: &Applied) -> Option<Problem> {
    let [own, theirs] = [object, other].map(|it| it.node.at(&["spec", "values"]));
    let agree =
        own.zip(theirs).map_or(own.is_none() && theirs.is_none(), |(a, b)| a.means_the_same(b));
    let message = "another Kustomization applies this HelmRelease with other values, and each \
                   replaces the other, so what is deployed is not known";
    let problem = || Problem::new(ProblemKind::Unread, message, object.span());
    (!agree).then(|| Problem { set_at: other.span(), ..problem() })
}

/// Two HelmReleases that name one Helm release of a cluster upgrade it in turn, for ever.
pub fn refuse_rivals(releases: &mut [Release]) {
    let mut first = FxHashMap::default();
    let is_deployed = |it: &&mut Release| {
        it.declared.kind == DeclaredBy::HelmRelease
            && !it.is_unreached
            && !it.problems.iter().any(Problem::stops)
    };
    for release in releases.iter_mut().filter(is_deployed) {
        let key = (release.cluster.name.clone(), release.namespace.clone(), release.name.clone());
        match first.entry(key) {
            Entry::Vacant(free) => _ = free.insert(release),
            Entry::Occupied(mut taken) if taken.get().declared.name != release.declared.name => {
                let (one, other) = (&taken.get().declared.name, &release.declared.name);
                let message = format!(
                    "the HelmReleases `{one}` and `{other}` both manage the release `{}`",
                    release.name
                );
                let problem = Problem::refused(message, release.declared.span.clone())
                    .with_help("give one another `releaseName`");
                taken.get_mut().problems.push(problem.clone());
                release.problems.push(problem);
            }
            Entry::Occupied(_) => {}
        }
    }
}
