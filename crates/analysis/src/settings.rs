//! The settings that a release's programs will refuse or ignore.

use crate::Analysis;
use crate::consumer::{ConfigId, images};
use helmloupe_programs::{Certainty, Fault, Problem, Recognized, carried};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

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
}

impl Analysis {
    pub fn setting_faults(&self) -> &[SettingFault] {
        &self.settings().faults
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
        let examined = by.examine(&analysis.configs[config].text, root);
        self.secrets.extend(examined.secrets);
        self.plain.extend(examined.plain);
        self.unknown.extend(examined.unknown);
        for mut fault in examined.faults {
            let is_absence =
                matches!(fault.problem, Problem::Missing { .. } | Problem::Undefined { .. });
            if is_absence && analysis.input.lacks_values {
                fault.certainty = Certainty::Possible;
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
