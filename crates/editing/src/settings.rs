//! The settings of known programs, as paths of values, where a chart copies a map into a config.

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_formats::Shape;
use helmloupe_text::data::Node;
use helmloupe_text::{Role, Run, ValuePath};

pub struct ProgramSetting {
    pub path: ValuePath,
    /// `a duration such as 30s`.
    pub takes: String,
    pub has_keys: bool,
}

/// Those in each section of an INI file, and in each map that the values already have.
pub fn program_settings(analysis: &Analysis) -> Vec<ProgramSetting> {
    let Some(rendered) = &analysis.rendered else { return Vec::new() };
    let mut all = Vec::<ProgramSetting>::new();
    for config in &analysis.configs {
        let Some(program) = config.consumer.as_ref().and_then(|it| it.known.as_ref()) else {
            continue;
        };
        let is_new = |root: &ValuePath| all.iter().all(|it| it.path.parent() != Some(root));
        let Some(root) = copied_map(config).filter(is_new) else { continue };
        let has_sections = config.dialect().is_some_and(|it| it.shape == Shape::Settings);
        let mut maps = vec![(root, Vec::<String>::new())];
        while let Some((map, keys)) = maps.pop() {
            let outer = Vec::from_iter(keys.iter().map(String::as_str));
            for offer in program.settings_under(&outer) {
                let path = map.key(&offer.name);
                let has_keys =
                    !program.settings_under(&[&outer[..], &[&offer.name]].concat()).is_empty();
                let is_map = rendered.values.at_path(&path).is_some_and(Node::is_map);
                if has_keys && (is_map || (has_sections && keys.is_empty())) {
                    maps.push((path.clone(), [&keys[..], &[offer.name]].concat()));
                }
                all.push(ProgramSetting { path, takes: offer.takes, has_keys });
            }
        }
    }
    all
}

/// The map of the values whose keys are the config's outermost ones.
fn copied_map(config: &Config) -> Option<ValuePath> {
    let document = config.reading.documents.first()?;
    let around = |run: &Run| {
        let key = &run.origin.value().filter(|value| value.role == Role::Key)?.path;
        let setting = document.path_to(run.range().start);
        let is_same = !setting.is_root() && key.segments().ends_with(&setting.segments());
        key.ancestors().nth(setting.segments().len()).filter(|_| is_same).cloned()
    };
    config.text.runs().iter().find_map(around)
}
