//! Which values a render used.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Analysis;
use helmloupe_helm::render::Rendered;
use helmloupe_text::{Origin, Role, ValuePath};

/// What the templates, and Helm itself, fetched from the values.
#[derive(Debug, Default)]
pub struct Usage {
    /// Fetched, or on the way to something that was.
    touched: FxHashSet<ValuePath>,
    /// Used with all that is inside.
    whole: FxHashSet<ValuePath>,
    /// In the manifests, as it is or as a digest.
    printed: FxHashSet<ValuePath>,
    /// The maps and lists of which a part reaches the manifests through `fromYaml` or its kin.
    decoded: FxHashSet<ValuePath>,
    /// The maps and lists that the manifests depend on as a whole, as on a digest.
    digested: FxHashSet<ValuePath>,
    /// As `touched`, without what was only encoded.
    needed: OnceLock<FxHashSet<ValuePath>>,
}

/// A path, then each one around it up to the root.
fn outwards(path: &ValuePath) -> impl Iterator<Item = &ValuePath> {
    std::iter::successors(Some(path), |path| path.parent())
}

/// Adds a path and those around it.
fn add_way(paths: &mut FxHashSet<ValuePath>, path: &ValuePath) {
    for step in outwards(path) {
        if paths.contains(step) {
            break;
        }
        paths.insert(step.clone());
    }
}

impl Usage {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let mut usage = Self::default();
        let Some(rendered) = &analysis.rendered else { return usage };
        let origins = analysis.manifests().flat_map(|(_, manifest)| manifest.text.origins());
        for origin in origins.filter(|origin| origin.file().is_none()) {
            if let Some(path) = origin.path().filter(|_| origin.was_decoded()) {
                add_way(&mut usage.decoded, path);
            }
            origin.each_source(&mut |source| {
                let collection =
                    source.value().filter(|it| matches!(it.role, Role::Map | Role::List));
                usage.digested.extend(collection.map(|it| it.path.clone()));
                if let Some(path) = source.path().filter(|path| !usage.prints(path)) {
                    usage.printed.insert(path.clone());
                    usage.add(path, false);
                }
            });
        }
        rendered.trace.used().for_each(|(path, whole)| usage.add(path, *whole));
        let dependencies = &rendered.dependencies;
        dependencies.switches.iter().for_each(|switch| usage.add(switch, false));
        dependencies.imports.iter().for_each(|path| usage.add(path, true));
        usage
    }

    fn needed_by(&self, rendered: &Rendered) -> FxHashSet<ValuePath> {
        // Branches do not count: a test of a copy's text depends on all that is in it.
        let reads = rendered.trace.files().flat_map(|it| &it.reads);
        let fetched = reads.filter(|it| !it.whole).filter_map(|it| it.origin.path());
        let in_notes = rendered.notes.iter().flat_map(|it| it.origins()).filter_map(Origin::path);
        let all =
            fetched.chain(in_notes).chain(&self.printed).chain(&rendered.dependencies.switches);
        let mut needed = FxHashSet::default();
        all.for_each(|path| add_way(&mut needed, path));
        needed
    }

    fn add(&mut self, path: &ValuePath, whole: bool) {
        if whole {
            self.whole.insert(path.clone());
        }
        for step in path.ancestors() {
            if self.touched.contains(step) {
                break;
            }
            self.touched.insert(step.clone());
        }
    }

    /// Whether it, or anything inside it, was used.
    pub fn uses(&self, path: &ValuePath) -> bool {
        self.touched.contains(path) || self.uses_all_of(path)
    }

    pub fn prints(&self, path: &ValuePath) -> bool {
        self.printed.contains(path)
    }

    pub fn uses_all_of(&self, path: &ValuePath) -> bool {
        outwards(path).any(|at| self.whole.contains(at))
    }

    /// Whether it lies in something that a template copied by `toYaml | fromYaml` or the like,
    /// which uses all of it without needing any.
    pub fn is_in_copy(&self, path: &ValuePath) -> bool {
        !self.decoded.is_empty()
            && outwards(path).any(|at| self.whole.contains(at) && self.decoded.contains(at))
            && !outwards(path).any(|at| self.digested.contains(at))
    }
}

impl Analysis {
    /// Whether a value is [in a copy](Usage::is_in_copy), and nothing was seen to be taken from it there.
    pub fn only_copies(&self, path: &ValuePath) -> bool {
        let usage = self.usage();
        let rendered = self.rendered.as_ref().filter(|_| usage.is_in_copy(path));
        rendered.is_some_and(|it| !usage.needed.get_or_init(|| usage.needed_by(it)).contains(path))
    }
}
