//! The settings that a release's programs will refuse or ignore.

use crate::Analysis;
use crate::consumer::{ConfigId, images};
use helmloupe_programs::{Fault, Recognized, carried};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub struct SettingFault {
    /// A manifest, where a custom resource has the settings as fields of its own.
    pub config: ConfigId,
    pub by: Recognized,
    pub fault: Fault,
}

impl Analysis {
    pub fn setting_faults(&self) -> &[SettingFault] {
        self.setting_faults.get_or_init(|| {
            let mut all = Vec::new();
            let mut check = |config, by: &Recognized, text: &Text, root: &Node| {
                let faults = by.faults(text, root).into_iter();
                all.extend(faults.map(|fault| SettingFault { config, by: by.clone(), fault }));
            };
            for (id, config) in self.configs() {
                if let Some((by, root)) = config.settings() {
                    check(id, by, &config.text, root);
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
                        check(
                            id,
                            &it.by.in_release(images.iter().copied()),
                            &resource.text,
                            it.node,
                        );
                    }
                }
            }
            all
        })
    }
}
