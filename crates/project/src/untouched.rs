//! What a survey of one state can tell a survey of another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::changes::Changes;
use crate::files::present_name;
use crate::project::Project;
use crate::release::Release;
use crate::sight::Sight;
use helmloupe_text::{SourceFile, Span};

/// The releases that render no others, each with what was learnt from it.
#[derive(Clone, Default)]
pub(crate) struct Untouched(FxHashMap<Key, Option<Arc<(Release, Sight)>>>);

/// The same in a git revision, whose files have other names.
type Key = (String, String);

fn key_of(release: &Release) -> Key {
    (release.description(), release.path() + &release.qualifier())
}

impl Untouched {
    /// Two releases of one key cannot be told apart, so neither is kept.
    pub fn add(&mut self, release: &Release, sight: Option<&Sight>) {
        let seen = sight.filter(|it| it.reads.is_some());
        let seen = seen.map(|sight| Arc::new((release.clone(), sight.clone())));
        self.0.entry(key_of(release)).and_modify(|known| *known = None).or_insert(seen);
    }

    /// What `past` would learn from one of its releases, if `changes` do not touch it.
    pub fn sight_of(&self, past: &Project, before: &Release, changes: &Changes) -> Option<Sight> {
        let (after, sight) = &**self.0.get(&key_of(before))?.as_ref()?;
        let is_untouched = past.is_declared_alike(before, after, changes)
            && !changes.affect_loading(after, sight.reads.as_ref()?);
        let twins = is_untouched.then(|| twin_files(before, after))??;
        let moved = |span: &Span| {
            let (old, _) = twins.iter().find(|(_, new)| new.name() == span.file.name())?;
            Some(Span::new(old, span.range()))
        };
        let all_moved = |spans: &[Span]| spans.iter().map(moved).collect::<Option<_>>();
        let (keys, secrets) = (all_moved(&sight.keys)?, all_moved(&sight.secrets)?);
        let (offer, apis) = (sight.offer.clone(), sight.apis.clone());
        Some(Sight { offer, keys, secrets, apis, obstacle: sight.obstacle, ..Sight::default() })
    }
}

impl Project {
    /// Whether `changes` leave the declaration of a release as it was. Its tool may have read a
    /// changed file all the same, for another release.
    pub fn is_declared_alike(&self, before: &Release, after: &Release, changes: &Changes) -> bool {
        let is_alike = !changes.affect(&self.reads)
            && before.is_like(after)
            && twin_files(before, after).is_some();
        is_alike || !(changes.affect(&before.reads) || changes.affect(&after.reads))
    }
}

/// The files that a release is written in, before and after, if they are the same.
fn twin_files(
    before: &Release,
    after: &Release,
) -> Option<Vec<(Arc<SourceFile>, Arc<SourceFile>)>> {
    let (old, new) = (before.sources(), after.sources());
    let is_same = |(old, new): (&Arc<SourceFile>, &Arc<SourceFile>)| {
        (present_name(old), old.bytes()) == (present_name(new), new.bytes())
    };
    (old.len() == new.len() && old.iter().zip(&new).all(is_same))
        .then(|| old.into_iter().zip(new).collect())
}
