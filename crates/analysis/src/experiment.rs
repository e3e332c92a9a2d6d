//! Rendering again under changed values, to learn what a value does.

use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Analysis, Subject};
use crate::consumer::{Config, ConfigId, Slot};
use helmloupe_helm::chart::UserValues;
use helmloupe_helm::render::render_after;
use helmloupe_text::ValuePath;
use helmloupe_text::data::Node;

/// The experiments made so far, by the changes that they made.
#[derive(Default)]
pub(super) struct Memo(Mutex<FxHashMap<String, Arc<Analysis>>>);

impl Analysis {
    /// A new analysis in which the user has also set these values. `None` for plain manifests.
    pub fn with_values(&self, changes: &[(ValuePath, Node)]) -> Option<Self> {
        self.with_values_after(self, changes)
    }

    /// The same, but sooner if `near` was made with nearly these changes.
    pub fn with_values_after(&self, near: &Self, changes: &[(ValuePath, Node)]) -> Option<Self> {
        let (chart, values) = (Arc::clone(self.input.chart()?), self.values_with(changes)?);
        Some(near.again(self.input.with_subject(Subject::Chart { chart, values })))
    }

    /// Whether the manifests stay the same, byte for byte, if the user also sets these values.
    pub fn is_unaffected_by(&self, changes: &[(ValuePath, Node)]) -> bool {
        self.input.chart().zip(self.values_with(changes)).is_some_and(|(chart, values)| {
            let mut other =
                render_after(self.rendered.as_ref(), chart, &values, &self.input.options);
            self.input.post_render(&mut other);
            self.manifests().map(|(_, it)| &it.text).eq(other.manifests.iter().map(|it| &it.text))
        })
    }

    fn values_with(&self, changes: &[(ValuePath, Node)]) -> Option<UserValues> {
        Some(self.input.values()?.with_values(changes))
    }

    /// [`with_values`](Self::with_values), remembered, for rules that may ask the same question.
    pub fn experiment(&self, changes: &[(ValuePath, Node)]) -> Option<Arc<Self>> {
        let mut key = String::new();
        for (path, node) in changes {
            let _ = write!(key, "{path}={node:?};");
        }
        let memo = || self.experiments.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = memo().get(&key) {
            return Some(Arc::clone(known));
        }
        let result = Arc::new(self.with_values(changes)?);
        memo().insert(key, Arc::clone(&result));
        Some(result)
    }

    /// The config of `other` that corresponds to one of this analysis.
    pub fn counterpart<'a>(&self, id: ConfigId, other: &'a Self) -> Option<(ConfigId, &'a Config)> {
        let wanted = self.known_as(&self.configs[id]);
        let is_alike = |analysis: &Self, candidate: &Config| analysis.known_as(candidate) == wanted;
        let nth = self.configs[..id].iter().filter(|earlier| is_alike(self, earlier)).count();
        other.configs().filter(|(_, candidate)| is_alike(other, candidate)).nth(nth)
    }

    /// The [`counterpart`](Self::counterpart) of each config.
    pub fn counterparts(&self, other: &Self) -> Vec<Option<ConfigId>> {
        let mut waiting: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, config) in other.configs.iter().enumerate().rev() {
            waiting.entry(other.known_as(config)).or_default().push(id);
        }
        self.configs.iter().map(|config| waiting.get_mut(&self.known_as(config))?.pop()).collect()
    }

    /// A manifest that does not parse may not know its resource, so only its template names it.
    fn known_as<'a>(&'a self, config: &'a Config) -> (Slot, &'a str, Option<(&'a str, &'a str)>) {
        let resource = config.parent.and(self.resource_of(config));
        (config.slot, &config.name, resource.map(|it| (it.kind(), it.name())))
    }

    /// Whether both produced the same manifests, byte for byte.
    pub fn has_same_output(&self, other: &Self) -> bool {
        self.manifests().map(|(_, m)| &m.text).eq(other.manifests().map(|(_, m)| &m.text))
    }
}
