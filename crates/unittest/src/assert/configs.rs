//! `config:`: going from a manifest to a config inside it, as its consumer reads that.

use std::sync::Arc;

use super::select::Selected;
use super::{Miss, Trial};
use crate::render::{Document, InConfig};
use crate::suite::Check;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_formats::Shape;
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::data::Node;
use helmloupe_text::text;

/// A config and all that is inside it.
pub fn within(analysis: &Analysis, id: ConfigId) -> impl Iterator<Item = (ConfigId, &Config)> {
    analysis.configs().skip(id).take_while(move |(at, it)| *at == id || it.parent >= Some(id))
}

impl Trial<'_> {
    /// Where a document is in the analysis of the whole chart.
    pub(super) fn manifest(
        &self,
        template: &str,
        document: &Document,
    ) -> Result<Option<ConfigId>, Box<Miss>> {
        if self.case.test.setup.post_renderer.is_some() {
            return Err(Box::new(Miss::new("configs cannot be followed through a `postRenderer`")));
        }
        let shares = |config: &Config, keys: &[&str]| {
            let own = config.reading.root().and_then(|root| root.at(keys));
            own.map(Node::text) == document.root.at(keys).map(Node::text)
        };
        let manifests = self.case.whole().manifests();
        let alike = manifests.filter(|(_, it)| it.name == template && shares(it, &["kind"]));
        // A name may be random, and then differs between the two renders.
        let unlikeness =
            |it: &Config| ["name", "namespace"].map(|key| !shares(it, &["metadata", key]));
        Ok(alike.min_by_key(|(_, it)| unlikeness(it)).map(|(id, _)| id))
    }

    /// The configs of that name in the selected documents, of which there must be one.
    pub(super) fn named<'s>(
        &self,
        name: &str,
        selected: &'s [Selected],
    ) -> Result<Vec<(&'s Selected, &'s Document, ConfigId)>, Box<Miss>> {
        let (analysis, mut found, mut others) = (self.case.whole(), Vec::new(), Vec::new());
        for (template, document) in
            selected.iter().flat_map(|it| it.chosen.iter().map(move |one| (it, one)))
        {
            let Some(manifest) = self.manifest(&template.template, document)? else { continue };
            let inside = || within(analysis, manifest).skip(1);
            let is_it = |it: &Config| {
                it.name == name && it.parent.is_none_or(|at| analysis.configs[at].name != name)
            };
            found.extend(
                inside().filter(|(_, it)| is_it(it)).map(|(id, _)| (template, document, id)),
            );
            others.extend(
                inside().map(|(_, it)| it).filter(|it| it.is_file() || it.slot == Slot::Entry),
            );
        }
        if found.is_empty() {
            let names = Vec::from_iter(others.iter().take(12).map(|it| it.name.as_str()));
            let listed = (!names.is_empty()).then(|| format!("; it has `{}`", names.join("`, `")));
            let hint = did_you_mean(name, others.iter().map(|it| it.name.as_str())).or(listed);
            return Err(Box::new(Miss::new(format!(
                "the output has no config `{name}`{}",
                hint.unwrap_or_default()
            ))));
        }
        Ok(found)
    }

    /// Documents that do not have the config are left out.
    pub(super) fn configs(
        &self,
        name: &str,
        selected: Vec<Selected>,
    ) -> Result<Vec<Selected>, Box<Miss>> {
        let read = |(of, manifest, id): (&Selected, &Document, _)| {
            let chosen = self
                .read(id, manifest)
                .map_err(|it| Box::new(Miss { template: Some(of.template.clone()), ..*it }))?;
            Ok(Selected { template: of.template.clone(), all: chosen.clone(), chosen })
        };
        self.named(name, &selected)?.into_iter().map(read).collect()
    }

    fn read(&self, id: ConfigId, manifest: &Document) -> Result<Vec<Document>, Box<Miss>> {
        let analysis = self.case.whole();
        let config = &analysis.configs[id];
        let nested = within(analysis, id).skip(1).filter(|(_, it)| it.reading.error.is_none());
        let nested = nested
            .filter_map(|(_, it)| Some((it.holder.as_ref()?.id(), it.reading.root()?.clone())));
        let shared = Arc::new(InConfig {
            is_untyped: config.dialect().is_none_or(|it| it.shape != Shape::Tree),
            is_in_secret: manifest.root.get("kind").and_then(Node::as_str) == Some("Secret"),
            nested: nested.collect(),
        });
        let document = |root: &Node| Document {
            root: root.clone(),
            text: config.text.clone(),
            index: manifest.index,
            config: Some(Arc::clone(&shared)),
        };
        let (name, empty) = (config.name.as_str(), Node::map(Vec::new(), 0..0));
        match (config.dialect(), &config.reading.error) {
            _ if matches!(self.assertion.check, Check::Raw(_)) => Ok(vec![document(&empty)]),
            (None, _) => Err(Box::new(Miss::new(format!(
                "nothing is known to parse `{name}`; name its dialect with --consumer, or test its text with `matchRegexRaw`"
            )))),
            (Some(dialect), Some(error)) => {
                let miss =
                    Miss::new(text![dialect.name, " cannot read `", name, "`: ", &error.message]);
                Err(Box::new(miss.at(&document(&empty), &Node::null(error.range.clone()))))
            }
            _ => Ok(config.reading.documents.iter().map(document).collect()),
        }
    }
}
