//! The values inside a Flux `HelmRelease` or an Argo CD `Application`.

use super::assignment::Assignment;
use super::budget::{Weight, check_parts};
use super::set_flag::{self, SetFlag};
use super::{LoadError, Warning, WarningKind};
use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{SourceFile, Text};

const FLUX: &str = "helm.toolkit.fluxcd.io/";
const ARGO: &str = "argoproj.io/";

/// What a controller would install.
#[derive(Debug, Default)]
pub struct Release {
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// Lowest precedence first, each with the text that its ranges refer to.
    pub(super) values: Vec<(Node, Text)>,
    /// Argo CD's `parameters`, which win over all of `values`.
    pub(super) parameters: Vec<Assignment>,
    /// One for each source of values that is kept somewhere else.
    pub(super) unread: Vec<Warning>,
    weight: Weight,
}

/// The objects of one file.
struct Objects<'a> {
    all: &'a [Node],
    text: &'a Text,
}

impl Release {
    /// A quick look, which saves parsing most values files twice.
    pub fn may_be_in(file: &SourceFile) -> bool {
        [FLUX, ARGO]
            .iter()
            .any(|group| memchr::memmem::find(file.bytes(), group.as_bytes()).is_some())
    }

    /// `None` for an ordinary values file.
    pub(super) fn find(reading: &Reading, text: &Text) -> Result<Option<Self>, LoadError> {
        let objects = Objects { all: &reading.documents, text };
        let mut found = objects.all.iter().flat_map(helm_settings);
        let Some((object, settings)) = found.next() else {
            let application = objects.all.iter().find(|it| is(it, ARGO, "Application"));
            return application.map(|it| objects.argo(it, &Node::null(0..0))).transpose();
        };
        if let Some((_, second)) = found.next() {
            let message = "this is the file's second Helm release; give -f a file with only one";
            return Err(LoadError::invalid(message, text.spelt_at(second.range())).unusable());
        }
        let parts = items(settings, "valuesFrom").len() + items(settings, "parameters").len();
        check_parts(parts, "the release")?;
        match is(object, FLUX, "HelmRelease") {
            true => objects.flux(object, settings).map(Some),
            false => objects.argo(object, settings).map(Some),
        }
    }

    fn add_map(&mut self, values: Option<&Node>, text: &Text) -> Result<(), LoadError> {
        let Some(values) = values.filter(|values| !values.is_null()) else { return Ok(()) };
        if !values.is_map() {
            let span = text.spelt_at(values.range());
            return Err(LoadError::invalid("the values must be a map", span));
        }
        self.weight.add(Weight::of([values]), "the release")?;
        self.values.push((values.clone(), text.clone()));
        Ok(())
    }

    fn add_yaml(&mut self, text: &Text) -> Result<(), LoadError> {
        let reading = yaml::read_kubernetes_first(text);
        match reading.error {
            Some(error) => Err(LoadError::invalid(error.message, text.spelt_at(error.range))),
            None => self.add_map(reading.root(), text),
        }
    }
}

impl Objects<'_> {
    fn flux(&self, object: &Node, spec: &Node) -> Result<Release, LoadError> {
        let target = string(spec, &["targetNamespace"]);
        let composed = string(object, &["metadata", "name"]).map(|name| match &target {
            Some(target) => format!("{target}-{name}"),
            None => name,
        });
        let mut release = Release {
            name: string(spec, &["releaseName"]).or(composed),
            namespace: target.or_else(|| string(object, &["metadata", "namespace"])),
            ..Release::default()
        };
        for reference in items(spec, "valuesFrom") {
            match self.referred_to(reference) {
                Some(values) => release.add_yaml(values.text())?,
                None => release.unread.push(self.unread(reference)),
            }
        }
        release.add_map(spec.get("values"), self.text)?;
        Ok(release)
    }

    /// The whole values file that an item of `valuesFrom` names, if it is here in plain text.
    fn referred_to(&self, reference: &Node) -> Option<&Node> {
        let (kind, name) = (string(reference, &["kind"])?, string(reference, &["name"]));
        let is_named =
            |it: &&Node| is(it, "v1", &kind) && string(it, &["metadata", "name"]) == name;
        let key = string(reference, &["valuesKey"]).unwrap_or_else(|| "values.yaml".into());
        let section = if kind == "Secret" { "stringData" } else { "data" };
        let values = self.all.iter().find(is_named)?.at(&[section, &key]);
        values.filter(|_| reference.get("targetPath").is_none())
    }

    fn argo(&self, object: &Node, helm: &Node) -> Result<Release, LoadError> {
        let elsewhere = items(helm, "valueFiles").iter().chain(items(helm, "fileParameters"));
        let mut release = Release {
            name: string(helm, &["releaseName"]).or_else(|| string(object, &["metadata", "name"])),
            namespace: string(helm, &["namespace"])
                .or_else(|| string(object, &["spec", "destination", "namespace"])),
            unread: elsewhere.map(|source| self.unread(source)).collect(),
            ..Release::default()
        };
        // Argo CD does not merge the two forms: the map replaces the text.
        match (helm.get("valuesObject").filter(|it| !it.is_null()), helm.get("values")) {
            (None, Some(values)) if values.as_str().is_some() => release.add_yaml(values.text())?,
            (object, values) => release.add_map(object.or(values), self.text)?,
        }
        let mut padding = 0;
        for parameter in items(helm, "parameters") {
            let field = |name| parameter.get(name).map_or(Text::EMPTY, |it| it.text().clone());
            let forced =
                parameter.get("forceString").and_then(Node::kind) == Some(Type::Bool(true));
            let flag = if forced { SetFlag::String } else { SetFlag::Typed };
            let (name, value) = (field("name"), field("value"));
            release.parameters.extend(set_flag::parameter(flag, &name, &value, &mut padding)?);
        }
        Ok(release)
    }

    fn unread(&self, source: &Node) -> Warning {
        let message =
            "these values are kept elsewhere and were not read; give them with another -f";
        Warning::new(WarningKind::ValuesElsewhere, message, self.text.spelt_at(source.range()))
    }
}

/// Each map of Helm's settings in `object`. An `Application` may have several sources.
fn helm_settings(object: &Node) -> impl Iterator<Item = (&Node, &Node)> {
    let spec = object.get("spec");
    let flux = spec.filter(|_| is(object, FLUX, "HelmRelease"));
    let argo = spec.filter(|_| is(object, ARGO, "Application")).into_iter();
    let sources =
        argo.flat_map(|spec| spec.get("source").into_iter().chain(items(spec, "sources")));
    let all = flux.into_iter().chain(sources.filter_map(|source| source.get("helm")));
    all.map(move |settings| (object, settings))
}

fn is(object: &Node, group: &str, kind: &str) -> bool {
    let field = |name| object.get(name).and_then(Node::as_str).unwrap_or_default();
    field("apiVersion").starts_with(group) && field("kind") == kind
}

fn string(node: &Node, keys: &[&str]) -> Option<String> {
    node.at(keys)?.as_str().filter(|text| !text.is_empty()).map(Into::into)
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map_or(&[], Node::items)
}
