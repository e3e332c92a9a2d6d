//! The settings of known programs, as paths of values, where a chart copies a map into a config.

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_formats::Shape;
use helmloupe_text::data::Node;
use helmloupe_text::{Role, Run, Segment, ValuePath};

pub struct ProgramSetting {
    /// `a duration such as 30s`.
    pub takes: String,
    pub takes_string: bool,
    pub choices: Vec<String>,
    pub has_keys: bool,
}

/// The setting that a value is, if a known program gets it as it stands.
pub fn program_setting(analysis: &Analysis, path: &ValuePath) -> Option<ProgramSetting> {
    let Some(Segment::Key(name)) = path.last() else { return None };
    analysis.configs.iter().find_map(|config| {
        let program = config.consumer.as_ref()?.known.as_ref()?;
        let root = copied_map(config).filter(|root| path.starts_with(root))?;
        let mut keys = Vec::from_iter(path.keys());
        keys.reverse();
        let keys = &keys[root.keys().count()..];
        let offers = program.settings_under(keys.split_last()?.1);
        let offer = offers.into_iter().find(|it| it.name == **name)?;
        let has_keys = !program.settings_under(keys).is_empty();
        let (takes, takes_string) = (offer.takes, offer.takes_string);
        Some(ProgramSetting { takes, takes_string, choices: offer.choices, has_keys })
    })
}

/// The settings in each section of an INI file, and in each map that the values already have.
pub fn program_paths(analysis: &Analysis) -> Vec<ValuePath> {
    let Some(rendered) = &analysis.rendered else { return Vec::new() };
    let mut all = Vec::<ValuePath>::new();
    for config in &analysis.configs {
        let Some(program) = config.consumer.as_ref().and_then(|it| it.known.as_ref()) else {
            continue;
        };
        let is_new = |root: &ValuePath| all.iter().all(|it| it.parent() != Some(root));
        let Some(root) = copied_map(config).filter(is_new) else { continue };
        let has_sections = config.dialect().is_some_and(|it| it.shape == Shape::Settings);
        let mut maps = vec![(root, Vec::<String>::new())];
        while let Some((map, keys)) = maps.pop() {
            for offer in program.settings_under(&Vec::from_iter(keys.iter().map(String::as_str))) {
                let path = map.key(&offer.name);
                let is_map = rendered.values.at_path(&path).is_some_and(Node::is_map);
                if is_map || (has_sections && keys.is_empty()) {
                    maps.push((path.clone(), [&keys[..], &[offer.name]].concat()));
                }
                all.push(path);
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
