//! Renaming a value or a named template across a chart. A rename must leave every release's
//! manifests as they were, and is refused if rendering again shows otherwise.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::checked::Checked;
use crate::relisting::relisted;
use helmloupe_analysis::{Analysis, Input};
use helmloupe_editing::template::{Named, Use};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::Chart;
use helmloupe_project::{Aim, Project, Release};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Segment, SourceFile, Span, Text, ValuePath, cores};

pub enum Symbol {
    Value(ValuePath),
    NamedTemplate(String),
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("a template can only use a name of letters, digits and underscores after a dot")]
    BadKey,
    #[error("a template's name cannot be empty, or hold quotes, backslashes or line breaks")]
    BadName,
    #[error("that name is taken")]
    Taken,
    #[error("{0} uses it, and cannot be edited")]
    ReadOnly(String),
    #[error("{0} does not render, so the rename cannot be proven")]
    Broken(String),
    #[error("the rename would change the manifests of {0}")]
    Changes(String),
}

fn analysis_of(project: &Project, release: &Release) -> Option<Analysis> {
    let release = project.under_edits(release).or_else(|| relisted(project, &[], release))?;
    Some(release.analyse(project.load(&release, Aim::Install).input?, None).analysis)
}

impl Checked {
    /// The places to write the new name at.
    pub fn rename(&self, symbol: &Symbol, name: &str) -> Result<Vec<Span>, Refusal> {
        let broken = |release: &Release| Refusal::Broken(release.description());
        let chart = self
            .analysis
            .as_ref()
            .and_then(|it| it.input.chart())
            .ok_or_else(|| broken(&self.release))?;
        self.admit(symbol, name, chart)?;
        let mut releases = vec![self.release.clone()];
        let others = self.index.releases_of(chart.chart_file()).into_iter().map(|(it, _)| it);
        releases.extend(others.filter(|it| self.project.identity(it) != self.identity));
        let before = cores::map_long(&releases, |it| {
            analysis_of(&self.project, it).ok_or_else(|| broken(it))
        });
        let mut before = before.into_iter().collect::<Result<Vec<_>, _>>()?;
        if !self.renders() && !chart.metadata().is_library() {
            return Err(broken(&self.release));
        }

        let mut places = BTreeSet::new();
        for analysis in &before {
            match symbol {
                Symbol::NamedTemplate(old) => {
                    let all =
                        analysis.input.chart().into_iter().flat_map(|chart| Named::all_of(chart));
                    let in_values =
                        layers(&analysis.input).flat_map(|(file, _)| Named::all_in(file));
                    places.extend(
                        all.chain(in_values).filter(|it| it.name == *old).map(|it| it.span),
                    );
                }
                // In a chart that has this one as a dependency, the value stands under a prefix.
                Symbol::Value(path) => {
                    let all = analysis.input.chart().into_iter().flat_map(|top| top.all());
                    for own in all.filter(|it| it.chart_file().name() == chart.chart_file().name())
                    {
                        let path = own
                            .prefix()
                            .segments()
                            .into_iter()
                            .chain(path.segments())
                            .cloned()
                            .collect();
                        places.extend(places_of_value(analysis, &path));
                    }
                }
            }
        }
        if let Some(fixed) = places.iter().find(|it| it.file.disk_path().is_none()) {
            return Err(Refusal::ReadOnly(fixed.file.name().into()));
        }
        let places = Vec::from_iter(places);
        let edits =
            places.chunk_by(|a, b| a.file.name() == b.file.name()).map(|it| renamed(it, name));
        let project = self.project.with_more_edits(edits);
        // A file of values may serve other charts too.
        let files = places.chunk_by(|a, b| a.file.name() == b.file.name()).map(|it| &it[0].file);
        for (other, _) in files.flat_map(|file| self.index.releases_of(file)) {
            if releases.iter().all(|it| project.identity(it) != project.identity(&other)) {
                before.push(analysis_of(&self.project, &other).ok_or_else(|| broken(&other))?);
                releases.push(other);
            }
        }
        let after = cores::map_long(&releases, |it| analysis_of(&project, it));
        for ((release, before), after) in releases.iter().zip(&before).zip(after) {
            if !after
                .is_some_and(|it| it.renders() == before.renders() && it.has_same_output(before))
            {
                return Err(Refusal::Changes(release.description()));
            }
        }
        Ok(places)
    }

    fn admit(&self, symbol: &Symbol, name: &str, chart: &Chart) -> Result<(), Refusal> {
        let is_taken = match symbol {
            Symbol::Value(path) => {
                let is_word = name.chars().all(|it| it.is_alphanumeric() || it == '_');
                if !is_word || name.starts_with(char::is_numeric) || name.is_empty() {
                    return Err(Refusal::BadKey);
                }
                path.parent().is_some_and(|map| self.catalog.names(map).contains(name))
            }
            Symbol::NamedTemplate(_)
                if name.is_empty() || name.contains(['"', '`', '\\', '\n']) =>
            {
                return Err(Refusal::BadName);
            }
            Symbol::NamedTemplate(_) => {
                Named::all_of(chart).iter().any(|it| it.is_definition && it.name == name)
            }
        };
        if is_taken { Err(Refusal::Taken) } else { Ok(()) }
    }
}

fn layers(input: &Input) -> impl Iterator<Item = (&Arc<SourceFile>, &Node)> {
    let all = input.values().into_iter().flat_map(|values| values.layers());
    all.map(|layer| (layer.file(), layer.tree(input.options.helm)))
}

/// In the templates, wherever it is set, and in the schemas.
fn places_of_value(analysis: &Analysis, path: &ValuePath) -> Vec<Span> {
    let mut places = Vec::from_iter(Use::all(analysis).iter().filter_map(|it| it.name_of(path)));
    let Some((top, values)) = analysis.input.chart().zip(analysis.input.values()) else {
        return places;
    };
    for node in top.supplied(values, path, analysis.input.options.helm) {
        places.extend(
            node.origin()
                .and_then(Origin::value)
                .and_then(|it| it.key_span.as_ref())
                .map(inside_quotes),
        );
    }
    for chart in top.all().into_iter().filter(|chart| path.starts_with(chart.prefix())) {
        let below = path.segments().split_off(chart.prefix().ancestors().count());
        places.extend(
            chart
                .schema()
                .and_then(|schema| places_in_schema(&schema.file, &below))
                .unwrap_or_default(),
        );
    }
    places
}

/// Its key under `properties`, and its name under `required`.
fn places_in_schema(file: &Arc<SourceFile>, path: &[&Segment]) -> Option<Vec<Span>> {
    let reading = yaml::read(&Text::of_file(file));
    let (root, [way @ .., Segment::Key(name)]) = (reading.root()?, path) else { return None };
    let mut schema = root;
    for segment in way {
        schema = match segment {
            Segment::Key(key) => schema.at(&["properties", key])?,
            Segment::Index(_) => schema.get("items")?,
        };
        if let Some(pointer) =
            schema.get("$ref").and_then(Node::as_str).and_then(|it| it.strip_prefix("#/"))
        {
            schema = root.at(&Vec::from_iter(pointer.split('/')))?;
        }
    }
    let required = schema
        .get("required")
        .into_iter()
        .flat_map(Node::items)
        .filter(|it| it.as_str() == Some(name));
    let key = schema.get("properties").and_then(|it| it.entry(name)).map(|it| &it.key);
    Some(required.chain(key).map(|it| inside_quotes(&Span::new(file, it.range()))).collect())
}

fn inside_quotes(key: &Span) -> Span {
    let (range, quote) = (key.range(), usize::from(key.source().starts_with(['"', '\''])));
    Span::new(&key.file, range.start + quote..range.end - quote)
}

/// The places are in one file, and in order.
fn renamed(places: &[Span], name: &str) -> Arc<SourceFile> {
    let mut bytes = places[0].file.bytes().to_vec();
    for place in places.iter().rev() {
        bytes.splice(place.range(), name.bytes());
    }
    places[0].file.edited(bytes)
}
