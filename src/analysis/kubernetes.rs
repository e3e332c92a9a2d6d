//! What the API server would make of the resources.

use super::Analysis;
use crate::data::Node;
use crate::kube::schema::{self, Misfit, Schema};
use crate::kube::{Objects, Resource};
use crate::render::Manifest;
use crate::text::Text;

impl Analysis {
    /// The objects that references can lead to.
    pub fn objects(&self) -> Objects<'_> {
        Objects::new(&self.resources, &self.input.options.cluster, &self.input.options.namespace)
    }

    /// Each part of a resource that does not fit its schema.
    pub fn misfits(&self) -> impl Iterator<Item = (&Resource, &Misfit)> {
        let all = self.misfits.get_or_init(|| self.validate());
        all.iter().map(|(at, misfit)| (&self.resources[*at], misfit))
    }

    /// Whether some of its lines are indented wrongly, so that more may be missing than they.
    pub fn has_lines_astray(&self, resource: &Resource) -> bool {
        self.misfits().any(|(holder, misfit)| std::ptr::eq(holder, resource) && misfit.is_astray())
    }

    /// Whether the resources are all there and as they were meant, so that a reference which leads
    /// nowhere is a fault of its own and not the effect of another.
    pub fn is_whole(&self) -> bool {
        self.renders() && !self.misfits().any(|(_, misfit)| misfit.is_astray())
    }

    fn validate(&self) -> Vec<(usize, Misfit)> {
        let is_definition = |node: &&Node| {
            node.get("kind").and_then(Node::as_str) == Some("CustomResourceDefinition")
        };
        let shipped = self.shipped_definitions();
        // Helm leaves alone a definition from `crds/` that the cluster already has.
        let nodes = self
            .resources
            .iter()
            .map(|it| &it.node)
            .chain(&*self.input.options.cluster)
            .chain(&shipped);
        let definitions: Vec<&Node> = nodes.filter(is_definition).collect();
        let broken: Vec<_> =
            self.manifests().filter(|(_, it)| it.reading.error.is_some()).collect();
        let mut misfits = Vec::new();
        for (at, resource) in self.resources.iter().enumerate() {
            let is_broken = broken.iter().any(|(_, manifest)| manifest.text == resource.text);
            if !is_broken && !resource.api_version().is_empty() {
                let schema = Schema::of(resource, definitions.iter().copied());
                misfits.extend(
                    schema::validate(resource, schema).into_iter().map(|misfit| (at, misfit)),
                );
            }
        }
        misfits
    }

    /// The documents of the files in `crds/` that may define a rendered kind. Such files run to
    /// megabytes, so the others are not parsed.
    fn shipped_definitions(&self) -> Vec<Node> {
        let mut kinds: Vec<_> = self
            .resources
            .iter()
            .filter(|it| !Schema::is_built_in(it))
            .map(Resource::kind)
            .collect();
        kinds.sort_unstable();
        kinds.dedup();
        let Some(chart) = self.input.chart().filter(|_| !kinds.is_empty()) else {
            return Vec::new();
        };
        let parse = |bytes: &[u8]| {
            let manifests = Manifest::split("", &Text::plain(bytes));
            let sound = manifests.iter().filter(|it| it.reading.error.is_none());
            sound.filter_map(|it| it.reading.root().cloned()).collect()
        };
        let assets = chart.all().into_iter().flat_map(|chart| chart.assets().iter());
        let wanted = assets.filter(|asset| kinds.iter().any(|kind| asset.may_define(kind)));
        wanted.flat_map(|asset| asset.documents(parse)).cloned().collect()
    }
}
