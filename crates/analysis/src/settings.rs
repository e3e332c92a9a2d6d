//! The settings that a release's programs will refuse or ignore.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Analysis;
use crate::consumer::{ConfigId, images};
use helmloupe_programs::{
    Certainty, Depth, Examined, Fault, Hint, Outcome, Problem, Recognized, carried,
};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Text};

pub struct SettingFault {
    /// A manifest, where a custom resource has the settings as fields of its own.
    pub config: ConfigId,
    pub by: Recognized,
    pub fault: Fault,
}

#[derive(Default)]
pub(crate) struct Settings {
    faults: Vec<SettingFault>,
    /// The values that their programs treat as secret.
    pub secrets: Vec<Text>,
    pub plain: Vec<Text>,
    pub unknown: Vec<(Text, Option<String>)>,
    passed_over: Vec<(ConfigId, Text)>,
    examinations: Arc<Examinations>,
}

/// By the id of the tree that was examined.
pub(crate) type Examinations = FxHashMap<usize, Arc<Examination>>;

pub(crate) struct Examination {
    /// Kept so that no other gets its id.
    _root: Node,
    text: Text,
    by: Recognized,
    result: Examined,
}

impl Analysis {
    pub fn setting_faults(&self) -> &[SettingFault] {
        &self.settings().faults
    }

    /// The names of a config's settings of which its program's table knows nothing.
    pub fn settings_passed_over(&self, config: ConfigId) -> impl Iterator<Item = &Text> {
        self.settings().passed_over.iter().filter(move |(id, _)| *id == config).map(|(_, it)| it)
    }

    pub fn depth_of(&self, id: ConfigId) -> Depth {
        let config = &self.configs[id];
        match (&config.consumer, config.settings()) {
            (None, _) => Depth::NotChecked,
            (_, None) => Depth::Syntax,
            _ if self.settings_passed_over(id).next().is_some() => Depth::SomeSettings,
            _ => Depth::Settings,
        }
    }

    pub(crate) fn examinations(&self) -> Arc<Examinations> {
        Arc::clone(self.settings.get().map_or(&self.examined, |it| &it.examinations))
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| {
            let mut all = Settings::default();
            for (id, config) in self.configs() {
                if let Some((by, root)) = config.settings() {
                    all.add(self, id, by, root);
                }
            }
            let images = images(&self.resources);
            for resource in self.resources.iter().filter(|it| !it.is_built_in()) {
                for it in carried(resource.api_version(), resource.kind(), &resource.node) {
                    if !it.is_selector
                        && it.node.as_scalar().is_none()
                        && let Some(id) = self.manifest_of(resource)
                        && self.configs[id].reading.error.is_none()
                    {
                        all.add(self, id, &it.by.in_release(images.iter().copied()), it.node);
                    }
                }
            }
            all
        })
    }
}

impl Settings {
    fn add(&mut self, analysis: &Analysis, config: ConfigId, by: &Recognized, root: &Node) {
        let text = &analysis.configs[config].text;
        let known = analysis.examined.get(&root.id());
        let known = known.filter(|it| it.text.id() == text.id() && it.by == *by).cloned();
        let examination = known.unwrap_or_else(|| {
            let result = by.examine(text, root);
            Arc::new(Examination {
                _root: root.clone(),
                text: text.clone(),
                by: by.clone(),
                result,
            })
        });
        let examined = examination.result.clone();
        Arc::make_mut(&mut self.examinations).insert(root.id(), examination);
        self.secrets.extend(examined.secrets);
        self.plain.extend(examined.plain);
        self.unknown.extend(examined.unknown);
        self.passed_over.extend(examined.passed_over.into_iter().map(|name| (config, name)));
        for mut fault in examined.faults {
            if let Problem::Undefined { name, .. } = &fault.problem
                && is_defined_beside(analysis, config, by, name)
            {
                continue;
            }
            let is_absence =
                matches!(fault.problem, Problem::Missing { .. } | Problem::Undefined { .. });
            if is_absence && analysis.input.lacks_values {
                fault.certainty = Certainty::Possible;
            }
            if is_leftover(&analysis.configs[config].text, root, &fault)
                && let Problem::Unknown { hint, .. } = &mut fault.problem
            {
                (*hint, fault.certainty) = (None, Certainty::Possible);
            }
            // A URL with a login is a config of its own, which other rules have judged.
            let mut broken = analysis.children(config).filter(|(_, it)| {
                it.is_read_as(&helmloupe_dialects::URL)
                    && it.reading.error.is_some()
                    && it.text.as_bytes().contains(&b'@')
            });
            if !broken.any(|(_, it)| {
                it.holder.as_ref().is_some_and(|it| it.range().contains(&fault.range.start))
            }) {
                self.faults.push(SettingFault { config, by: by.clone(), fault });
            }
        }
    }
}

/// Whether a name is a key in another file that the program merges with this one.
fn is_defined_beside(analysis: &Analysis, config: ConfigId, by: &Recognized, name: &Text) -> bool {
    let others = analysis.configs().filter(|(id, _)| *id != config);
    let mut is_defined = false;
    for (_, root) in others.filter_map(|(_, it)| it.settings()).filter(|it| by.merges_with(it.0)) {
        root.walk(&mut |key, _| is_defined |= key.is_some_and(|it| it.text() == name));
    }
    is_defined
}

/// Whether the chart itself writes a name that is ignored, beside the one that it resembles. Then
/// it is no slip, and nothing is lost.
fn is_leftover(text: &Text, root: &Node, fault: &Fault) -> bool {
    let Problem::Unknown { hint: Some(Hint::Meant(meant)), .. } = &fault.problem else {
        return false;
    };
    let value = text.origin_at(fault.range.start).and_then(|it| it.value());
    let mut is_beside = false;
    if fault.outcome == Outcome::Ignored && value.is_none_or(|it| it.layer != Layer::User) {
        root.walk(&mut |_, map| {
            is_beside |= map.get(meant).is_some()
                && map.entries().iter().any(|it| it.key.range() == fault.range);
        });
    }
    is_beside
}
