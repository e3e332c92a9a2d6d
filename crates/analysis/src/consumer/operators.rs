//! What custom resources say of the programs that their operators run.

use helmloupe_kube::Resource;
use helmloupe_programs::{Carried, Recognized, carried};
use helmloupe_text::data::Node;

/// The images of a release's containers, and those that it tells operators to run.
pub fn images(resources: &[Resource]) -> Vec<&str> {
    let pods = resources.iter().filter_map(Resource::pod);
    let own = pods.flat_map(|pod| pod.containers()).map(|container| container.image());
    let specs =
        resources.iter().filter(|it| !it.is_built_in()).filter_map(|it| it.node.get("spec"));
    let ordered = specs.filter_map(|spec| spec.get("image").or(spec.get("imageName"))?.as_str());
    own.chain(ordered).collect()
}

/// The configs that a release's custom resources hold or name.
pub struct Operated<'a>(Vec<Carried<'a>>);

impl<'a> Operated<'a> {
    pub fn of(resources: &'a [Resource]) -> Self {
        let custom = resources.iter().filter(|it| !it.is_built_in());
        Self(custom.flat_map(|it| carried(it.api_version(), it.kind(), &it.node)).collect())
    }

    pub fn of_field(&self, field: &Node) -> Option<Recognized> {
        self.0.iter().find(|it| !it.is_selector && it.node.is(field)).map(|it| it.by.clone())
    }

    pub fn of_entry(&self, resource: &Resource, key: &str) -> Option<Recognized> {
        let has =
            |it: &Carried<'_>, field, text| it.node.get(field).and_then(Node::as_str) == Some(text);
        let selects = |it: &&Carried<'_>| {
            it.is_selector && has(it, "name", resource.name()) && has(it, "key", key)
        };
        self.0.iter().find(selects).map(|it| it.by.clone())
    }
}
