//! The keys that a map takes from where the chart puts it: in a Kubernetes object, or in a config.
//!
//! Such a map is mostly empty, and then lands nowhere. So it is given a key, and rendered again.

use std::sync::Arc;

use memchr::memmem;

use helmloupe_analysis::consumer::Config;
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Segment, ValuePath};

const MARKER: &str = "helmloupemarker";
/// Kubernetes' schemas call a list of resources a free map.
const RESOURCES: [&str; 3] = ["cpu", "ephemeral-storage", "memory"];

/// Each key, with what it takes.
pub fn keys(analysis: &Analysis, map: &ValuePath) -> Vec<(String, String)> {
    let mut input = analysis.input.clone();
    let Subject::Chart { values, .. } = &mut input.subject else { return Vec::new() };
    *values =
        values.with_values(&[(map.key(MARKER), Node::string("1".into(), Style::Plain, 0..0))]);
    (input.options.skip_schema_validation, input.options.cancel) = (true, Arc::default());
    let marked = analysis.again(input);
    let mut keys = Vec::new();
    for config in &marked.configs {
        let Some(at) = memmem::find(config.text.as_bytes(), MARKER.as_bytes()) else { continue };
        for path in config.reading.documents.iter().map(|document| document.path_to(at)) {
            let is_key = matches!(path.last(), Some(Segment::Key(key)) if &**key == MARKER);
            if let Some(place) = path.parent().filter(|_| is_key) {
                keys.extend(fields(&marked, config, place).unwrap_or_default());
            }
        }
    }
    keys
}

fn fields(
    analysis: &Analysis,
    config: &Config,
    place: &ValuePath,
) -> Option<Vec<(String, String)>> {
    if let Some(program) = config.consumer.as_ref().and_then(|it| it.known.as_ref()) {
        let mut keys = Vec::from_iter(place.keys());
        keys.reverse();
        return Some(
            program.settings_under(&keys).into_iter().map(|it| (it.name, it.takes)).collect(),
        );
    }
    let resource = analysis.resource_of(config).filter(|_| config.parent.is_none())?;
    let mut schema = analysis.basis_of(resource).schema(resource);
    let mut holder = None;
    for segment in place.segments() {
        holder = schema.name();
        schema = match segment {
            Segment::Key(key) => schema.field(key)?,
            Segment::Index(_) => schema.item(),
        };
    }
    if holder == Some("ResourceRequirements") {
        return Some(RESOURCES.map(|name| (name.into(), "a quantity".into())).into());
    }
    let of =
        schema.name().map_or("a field".into(), |name| format!("a field of Kubernetes' {name}"));
    Some(schema.field_names().into_iter().map(|name| (name.into(), of.clone())).collect())
}
