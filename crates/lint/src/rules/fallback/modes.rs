//! The values that choose between a chart's modes, such as `database.type`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::dormant::Dormant;
use super::nearest_key::own_name;
use crate::rules::wording;
use helmloupe_analysis::Naming;
use helmloupe_helm::render::Rendered;
use helmloupe_text::data::Type;
use helmloupe_text::{Layer, Origin, Role, Span, Text, ValueOrigin, ValuePath};

/// The keys that choose one of the sections beside them by its name.
const SELECTORS: &[&str] = &["type", "mode", "kind", "provider", "backend", "driver", "engine"];

/// A string that conditions compared with constants.
pub struct Mode<'a> {
    origin: &'a Origin,
    pub value: &'a ValueOrigin,
    /// Each once, with the first place that asks for it.
    pub constants: Vec<(&'a str, Option<Span>)>,
}

impl<'a> Mode<'a> {
    fn add(&mut self, constant: &'a str, place: impl FnOnce() -> Option<Span>) {
        if !constant.is_empty() && self.constants.iter().all(|(known, _)| *known != constant) {
            self.constants.push((constant, place()));
        }
    }

    /// Whether it is one of its constants.
    pub fn is_known(&self) -> bool {
        self.constants.iter().any(|(it, _)| self.value.typed == *it)
    }

    /// As the end of a sentence.
    pub fn spelt(&self) -> Text {
        match self.value.typed.as_bytes() {
            b"" => "empty".into(),
            typed => wording::quoted(&Text::with_origin(typed, Some(self.origin.clone()))),
        }
    }

    /// The key beside it under which `key` lies.
    fn section_of<'k>(&self, key: &'k ValuePath) -> Option<&'k str> {
        own_name(key.ancestors().find(|it| it.parent() == self.value.path.parent())?)
    }

    /// The constant that the section of `key` is named after.
    pub fn named_in(&self, key: &ValuePath) -> Option<&'a str> {
        let section = self.section_of(key)?;
        self.constants.iter().map(|(it, _)| *it).find(|it| it.eq_ignore_ascii_case(section))
    }
}

pub struct Modes<'a>(IndexMap<&'a ValuePath, Mode<'a>, FxBuildHasher>);

impl<'a> Modes<'a> {
    pub fn of(rendered: &'a Rendered) -> Self {
        let mut modes = IndexMap::default();
        for branch in rendered.trace.files().flat_map(|it| &it.branches) {
            for comparison in &branch.comparisons {
                let (origin, constant) = (&comparison.origin, &comparison.constant);
                let value = origin.value().filter(|it| it.role == Role::String);
                let constant = constant.as_str().filter(|_| constant.kind() == Some(Type::String));
                let Some((value, constant)) = value.zip(constant) else { continue };
                let mode = modes.entry(&value.path).or_insert(Mode {
                    origin,
                    value,
                    constants: Vec::new(),
                });
                mode.add(constant, || branch.site.span());
            }
        }
        modes.retain(|_, mode| !mode.constants.is_empty());
        Self(modes)
    }

    /// Adds the constants of the comparisons that the render did not get to.
    pub fn with_unreached(mut self, namings: &[Naming<'a>]) -> Self {
        for naming in namings.iter().filter(|it| !it.mention.compared_with.is_empty()) {
            let Some(mode) = naming.path().and_then(|path| self.0.get_mut(path)) else { continue };
            naming.mention.compared_with.iter().for_each(|it| mode.add(it, || Some(naming.span())));
        }
        self
    }

    pub fn all(&self) -> impl Iterator<Item = &Mode<'a>> {
        self.0.values()
    }

    /// The mode that keeps `key` from being read, if the user has not chosen it.
    pub fn left_at_default(&self, key: &ValuePath, dormant: &Dormant) -> Option<&Mode<'a>> {
        let turns_it_off = |mode: &&Mode<'a>| {
            let is_switch = dormant.switch.as_ref().is_some_and(|(it, _)| *it == mode.value.path);
            let section = mode.section_of(key);
            let is_selector = own_name(&mode.value.path).is_some_and(|it| SELECTORS.contains(&it));
            section.is_some_and(|it| !mode.value.typed.to_str().eq_ignore_ascii_case(it))
                && (is_switch || (is_selector && mode.named_in(key).is_some()))
        };
        let mode = self.all().find(turns_it_off)?;
        (mode.value.layer == Layer::Default && !dormant.is_disabled).then_some(mode)
    }
}
