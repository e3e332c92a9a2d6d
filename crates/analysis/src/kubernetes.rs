//! What the API server would make of the resources.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::neighbours::Offer;
use super::{Analysis, Definitions};
use helmloupe_helm::chart::{Asset, Chart};
use helmloupe_helm::render::{ErrorKind, Manifest, Rendered};
use helmloupe_kube::schema::{self, Misfit, Schema};
use helmloupe_kube::{Basis, Objects, Refusal, Resource, Server, Verdict};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, cores};

pub(super) struct Validation {
    /// One for each resource.
    bases: Vec<Basis>,
    /// Those that are not clean, each with the position of its resource.
    verdicts: Vec<(usize, Verdict)>,
    pub fitting: Arc<Fitting>,
}

/// The resources that had a clean verdict, by the ids of their trees.
#[derive(Default)]
pub(super) struct Fitting(FxHashMap<usize, Fit>);

struct Fit {
    /// Kept so that no other gets its id.
    _tree: Node,
    text: Text,
    custom_schema: Option<Node>,
    server: Server,
}

impl Fit {
    fn of(resource: &Resource, basis: &Basis, server: Server) -> Self {
        let (text, custom_schema) = (resource.text.clone(), basis.custom_schema().cloned());
        Self { _tree: resource.node.clone(), text, custom_schema, server }
    }

    fn ids(&self) -> (usize, Option<usize>, Server) {
        (self.text.id(), self.custom_schema.as_ref().map(Node::id), self.server)
    }
}

impl Analysis {
    /// The objects that references can lead to.
    pub fn objects(&self) -> Objects<'_> {
        let (options, neighbours) = (&self.input.options, &self.input.neighbours);
        Objects::new(
            &self.resources,
            options.cluster.iter(),
            neighbours.objects(),
            &options.namespace,
        )
    }

    /// What it puts in its cluster, for the other releases there.
    pub fn offer(&self, known: &Definitions) -> Offer {
        let files = self.input.chart().map(crd_files).unwrap_or_default();
        let shipped = files.into_iter().flat_map(definitions_in);
        Offer::of(&self.resources, shipped, &self.input.options.namespace, known)
    }

    /// The documents that do not parse in the user's own `crds/`. Helm installs those first.
    pub fn broken_definitions(&self) -> Vec<Manifest> {
        let files = self.input.chart().map(crd_files).unwrap_or_default().into_iter();
        let broken = files.filter(|it| {
            it.file.disk_path().is_some() && definitions_in(it).iter().any(Node::is_null)
        });
        let documents =
            broken.flat_map(|it| Manifest::split(it.file.name(), &Text::of_file(&it.file)));
        documents.filter(|it| it.reading.error.is_some()).collect()
    }

    fn validation(&self) -> &Validation {
        self.validation.get_or_init(|| self.validate())
    }

    fn verdicts(&self) -> impl Iterator<Item = (&Resource, &Verdict)> {
        self.validation().verdicts.iter().map(|(at, verdict)| (&self.resources[*at], verdict))
    }

    /// Each part of a resource that does not fit its schema.
    pub fn misfits(&self) -> impl Iterator<Item = (&Resource, &Misfit)> {
        self.verdicts().flat_map(|(holder, it)| it.misfits.iter().map(move |it| (holder, it)))
    }

    /// All else that Kubernetes would refuse.
    pub fn refusals(&self) -> impl Iterator<Item = (&Resource, &Refusal)> {
        self.verdicts().flat_map(|(holder, it)| it.refusals.iter().map(move |it| (holder, it)))
    }

    /// What a resource of this analysis was judged by.
    pub fn basis_of(&self, resource: &Resource) -> &Basis {
        let at = self.resources.element_offset(resource);
        at.map_or(&Basis::Unknown, |at| &self.validation().bases[at])
    }

    /// The custom resources that have no definition, or one that could not all be evaluated.
    pub fn unchecked_resources(&self) -> impl Iterator<Item = &Resource> {
        let is_unknown = |it: &&Resource| {
            matches!(self.basis_of(it), Basis::Unknown) && it.api_version().contains('.')
        };
        self.resources.iter().filter(is_unknown).chain(self.partly_checked())
    }

    /// The custom resources whose definition has a pattern or a rule that could not be evaluated.
    pub fn partly_checked(&self) -> impl Iterator<Item = &Resource> {
        self.verdicts().filter(|(_, verdict)| verdict.is_partial).map(|(resource, _)| resource)
    }

    /// Whether some of its lines are indented wrongly, so that more may be missing than they.
    pub fn has_lines_astray(&self, resource: &Resource) -> bool {
        self.misfits().any(|(holder, misfit)| std::ptr::eq(holder, resource) && misfit.is_astray())
    }

    /// Whether the resources are all there and as they were meant, so that a reference which leads
    /// nowhere is a fault of its own and not the effect of another.
    pub fn is_whole(&self) -> bool {
        let is_patched =
            |it: &Rendered| it.errors.iter().all(|it| it.kind != ErrorKind::PostRender);
        self.rendered.iter().all(|it| it.ran_to_the_end() && is_patched(it))
            && self.manifests().all(|(_, manifest)| manifest.reading.error.is_none())
            && !self.misfits().any(|(_, misfit)| misfit.is_astray())
    }

    fn validate(&self) -> Validation {
        let is_definition = |node: &&Node| {
            node.get("kind").and_then(Node::as_str) == Some("CustomResourceDefinition")
        };
        let has_custom = self.resources.iter().any(|it| Schema::built_in(it).is_none());
        let files = self.input.chart().filter(|_| has_custom).map(crd_files).unwrap_or_default();
        // Helm leaves alone a definition from `crds/` that the cluster already has.
        let rendered: Vec<_> =
            self.resources.iter().map(|it| &it.node).filter(is_definition).collect();
        let present =
            self.input.options.cluster.iter().chain(files.into_iter().flat_map(definitions_in));
        let present: Vec<_> = present.filter(is_definition).collect();
        let basis = |resource| {
            let of_others =
                std::iter::once(resource).flat_map(|it| self.input.neighbours.definitions_of(it));
            Basis::of(
                resource,
                rendered.iter().copied().chain(of_others).chain(present.iter().copied()),
            )
        };
        let broken: Vec<_> =
            self.manifests().filter(|(_, it)| it.reading.error.is_some()).collect();
        let server = self.input.server();
        let bases: Vec<_> = self.resources.iter().map(basis).collect();
        let (mut verdicts, mut fitting) = (Vec::new(), Fitting::default());
        for (at, (resource, basis)) in self.resources.iter().zip(&bases).enumerate() {
            if broken.iter().any(|(_, manifest)| manifest.text == resource.text) {
                continue;
            }
            let (id, fit) = (resource.node.id(), Fit::of(resource, basis, server));
            let is_known = self.fitted.0.get(&id).is_some_and(|known| known.ids() == fit.ids());
            match (!is_known).then(|| Verdict::of(resource, basis, server)) {
                Some(verdict) if !verdict.is_clean() => verdicts.push((at, verdict)),
                _ => _ = fitting.0.insert(id, fit),
            }
        }
        Validation { bases, verdicts, fitting: Arc::new(fitting) }
    }
}

pub(super) fn has_custom_kind(manifests: &[Manifest]) -> bool {
    manifests.iter().any(|it| !it.kind.is_empty() && schema::versions_of(&it.kind).next().is_none())
}

/// Parses now, on all cores, what validating a custom resource will need.
pub(super) fn prepare_definitions(chart: &Arc<Chart>) {
    cores::map(crd_files(chart), definitions_in);
}

/// The same for the user's own, which are checked whatever is rendered.
pub(super) fn prepare_own_definitions(chart: &Arc<Chart>) {
    let own = crd_files(chart).into_iter().filter(|it| it.file.disk_path().is_some());
    cores::map(own, definitions_in);
}

fn crd_files(chart: &Arc<Chart>) -> Vec<&Asset> {
    let assets = chart.all().into_iter().flat_map(|chart| chart.assets().iter());
    assets.map(Arc::as_ref).filter(|asset| asset.is_crd()).collect()
}

/// A document that does not parse is null.
fn definitions_in(file: &Asset) -> &[Node] {
    file.documents(|bytes| {
        let document = |Manifest { reading, .. }| match reading.error {
            Some(_) => Some(Node::null(0..0)),
            None => reading.root().filter(|root| !root.is_null()).cloned(),
        };
        Manifest::each_in(bytes).filter_map(document).collect()
    })
}
