//! What the API server would make of the resources.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Analysis;
use super::neighbours::Offer;
use helmloupe_helm::chart::{Asset, Chart};
use helmloupe_helm::render::Manifest;
use helmloupe_kube::schema::{self, Misfit, Schema};
use helmloupe_kube::{Objects, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, cores};

pub(super) struct Validation {
    /// Each with the position of its resource.
    misfits: Vec<(usize, Misfit)>,
    /// The schema of each resource that is of a custom kind and has one.
    custom_schemas: FxHashMap<usize, Node>,
    pub fitting: Arc<Fitting>,
}

/// The resources that fit their schemas, by the ids of their trees.
#[derive(Default)]
pub(super) struct Fitting(FxHashMap<usize, Fit>);

struct Fit {
    /// Kept so that no other gets its id.
    _tree: Node,
    text: Text,
    custom_schema: Option<Node>,
}

impl Fit {
    fn of(resource: &Resource, schema: Schema<'_>) -> Self {
        let custom_schema = if let Schema::Resource(node) = schema { node.cloned() } else { None };
        Self { _tree: resource.node.clone(), text: resource.text.clone(), custom_schema }
    }

    fn ids(&self) -> (usize, Option<usize>) {
        (self.text.id(), self.custom_schema.as_ref().map(Node::id))
    }
}

impl Analysis {
    /// The objects that references can lead to.
    pub fn objects(&self) -> Objects<'_> {
        let (options, neighbours) = (&self.input.options, &self.input.neighbours);
        let others = neighbours.objects.iter().chain(&*options.cluster);
        Objects::new(&self.resources, others, &options.namespace)
    }

    /// What it puts in its cluster, for the other releases there.
    pub fn offer(&self) -> Offer {
        let files = self.input.chart().map(crd_files).unwrap_or_default();
        let shipped = files.into_iter().flat_map(definitions_in);
        Offer::of(&self.resources, shipped, &self.input.options.namespace)
    }

    /// Each part of a resource that does not fit its schema.
    pub fn misfits(&self) -> impl Iterator<Item = (&Resource, &Misfit)> {
        let all = &self.validation.get_or_init(|| self.validate()).misfits;
        all.iter().map(|(at, misfit)| (&self.resources[*at], misfit))
    }

    /// Each resource with its schema.
    pub fn schemas(&self) -> impl Iterator<Item = (&Resource, Schema<'_>)> {
        let custom = &self.validation.get_or_init(|| self.validate()).custom_schemas;
        self.resources.iter().enumerate().map(|(at, resource)| match custom.get(&at) {
            Some(schema) => (resource, Schema::Resource(Some(schema))),
            None => (resource, Schema::of(resource, [])),
        })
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

    fn validate(&self) -> Validation {
        let is_definition = |node: &&Node| {
            node.get("kind").and_then(Node::as_str) == Some("CustomResourceDefinition")
        };
        let has_custom = !self.resources.iter().all(Schema::is_built_in);
        let files = self.input.chart().filter(|_| has_custom).map(crd_files).unwrap_or_default();
        // Helm leaves alone a definition from `crds/` that the cluster already has.
        let nodes = self
            .resources
            .iter()
            .map(|it| &it.node)
            .chain(&*self.input.neighbours.objects)
            .chain(&*self.input.options.cluster)
            .chain(files.into_iter().flat_map(definitions_in));
        let definitions: Vec<&Node> = nodes.filter(is_definition).collect();
        let broken: Vec<_> =
            self.manifests().filter(|(_, it)| it.reading.error.is_some()).collect();
        let (mut misfits, mut fitting) = (Vec::new(), Fitting::default());
        let mut custom_schemas = FxHashMap::default();
        for (at, resource) in self.resources.iter().enumerate() {
            let is_broken = broken.iter().any(|(_, manifest)| manifest.text == resource.text);
            if !is_broken && !resource.api_version().is_empty() {
                let schema = Schema::of(resource, definitions.iter().copied());
                let (id, fit) = (resource.node.id(), Fit::of(resource, schema));
                custom_schemas.extend(fit.custom_schema.clone().map(|schema| (at, schema)));
                let is_known = self.fitted.0.get(&id).is_some_and(|known| known.ids() == fit.ids());
                let found = if is_known { Vec::new() } else { schema::validate(resource, schema) };
                fitting.0.extend(found.is_empty().then_some((id, fit)));
                misfits.extend(found.into_iter().map(|misfit| (at, misfit)));
            }
        }
        Validation { misfits, custom_schemas, fitting: Arc::new(fitting) }
    }
}

/// Parses now, on all cores, what validating these manifests will need.
pub(super) fn prepare_definitions(chart: &Arc<Chart>, manifests: &[Manifest]) {
    let is_custom = |kind: &str| !kind.is_empty() && schema::versions_of(kind).next().is_none();
    if manifests.iter().any(|manifest| is_custom(&manifest.kind)) {
        cores::map(crd_files(chart), definitions_in);
    }
}

fn crd_files(chart: &Arc<Chart>) -> Vec<&Asset> {
    let assets = chart.all().into_iter().flat_map(|chart| chart.assets().iter());
    assets.map(Arc::as_ref).filter(|asset| asset.is_crd()).collect()
}

fn definitions_in(file: &Asset) -> &[Node] {
    file.documents(|bytes| {
        let manifests = Manifest::split("", &Text::plain(bytes));
        let sound = manifests.iter().filter(|it| it.reading.error.is_none());
        sound.filter_map(|it| it.reading.root().cloned()).collect()
    })
}
