//! `Chart.yaml`, and the `requirements.yaml` of `apiVersion: v1`.

use std::sync::Arc;

use super::budget::Weight;
use super::{Fields, LoadError};
use helmloupe_formats::{ParseError, yaml};
use helmloupe_template::semver::{Constraint, Version};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span, Text};

const WHAT: &str = "the chart's metadata";

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub name: String,
    pub home: String,
    pub sources: Vec<String>,
    pub version: String,
    pub description: String,
    pub keywords: Vec<String>,
    pub maintainers: Vec<Maintainer>,
    pub icon: String,
    pub api_version: String,
    pub condition: String,
    pub tags: String,
    pub app_version: String,
    pub deprecated: bool,
    pub annotations: Vec<(String, String)>,
    pub kube_version: String,
    /// Helm tells an empty list from none.
    pub dependencies: Option<Vec<Dependency>>,
    pub chart_type: String,
    pub kube_version_span: Option<Span>,
    pub type_span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Maintainer {
    pub name: String,
    pub email: String,
    pub url: String,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub version: String,
    pub repository: String,
    pub condition: String,
    pub tags: Vec<String>,
    pub enabled: bool,
    /// Dotted paths: from where in the subchart, and to where in the parent (`.` for its root).
    pub imports: Vec<(String, String)>,
    pub alias: String,
    pub span: Span,
}

impl Metadata {
    pub(super) fn parse(
        chart: &Arc<SourceFile>,
        requirements: Option<&Arc<SourceFile>>,
    ) -> Result<Self, LoadError> {
        let mut metadata = read(chart, WHAT, |fields| Self::from_fields(fields, chart))?;
        if let Some(file) = requirements {
            let listed = read(file, WHAT, |fields| dependencies(fields, file))?;
            metadata.dependencies = listed.or(metadata.dependencies);
        }
        Ok(metadata)
    }

    fn from_fields(fields: Fields, file: &Arc<SourceFile>) -> Result<Self, ParseError> {
        let span = |name| fields.node(name).map(|node| Span::new(file, node.range()));
        let api_version = fields.string("apiVersion")?;
        let maintainers = fields.list("maintainers")?.iter().map(Maintainer::from_node);
        let metadata = Self {
            name: line(fields, "name")?,
            home: line(fields, "home")?,
            sources: lines(fields, "sources")?,
            version: fields.string("version")?,
            description: line(fields, "description")?,
            keywords: lines(fields, "keywords")?,
            maintainers: maintainers.collect::<Result<_, _>>()?,
            icon: line(fields, "icon")?,
            api_version: if api_version.is_empty() { "v1".into() } else { api_version },
            condition: line(fields, "condition")?,
            tags: line(fields, "tags")?,
            app_version: line(fields, "appVersion")?,
            deprecated: fields.bool("deprecated")?,
            annotations: fields.string_map("annotations")?,
            kube_version: line(fields, "kubeVersion")?,
            dependencies: dependencies(fields, file)?,
            chart_type: fields.string("type")?,
            kube_version_span: span("kubeVersion"),
            type_span: span("type"),
        };
        let Some((field, fault)) = metadata.fault() else { return Ok(metadata) };
        let range = fields.node(field).map_or(0..0, Node::range);
        Err(ParseError::new(format!("chart.metadata.{field} {fault}"), range))
    }

    fn fault(&self) -> Option<(&'static str, String)> {
        let Self { name, version, .. } = self;
        Some(if name.is_empty() {
            ("name", "is required".into())
        } else if name.contains('/') || name == "." || name == ".." {
            ("name", format!("{name:?} is invalid"))
        } else if version.is_empty() {
            ("version", "is required".into())
        } else if Version::parse(version).is_err() {
            ("version", format!("{version:?} is invalid"))
        } else if !["", "application", "library"].contains(&self.chart_type.as_str()) {
            ("type", "must be application or library".into())
        } else {
            return None;
        })
    }

    pub fn is_library(&self) -> bool {
        self.chart_type == "library"
    }

    pub fn declared(&self) -> &[Dependency] {
        self.dependencies.as_deref().unwrap_or_default()
    }

    pub fn allows_kubernetes(&self, version: &str) -> bool {
        self.kube_version.is_empty() || in_range(&self.kube_version, version)
    }
}

impl Maintainer {
    fn from_node(node: &Node) -> Result<Self, ParseError> {
        let fields = item_fields(node, "maintainers")?;
        let (name, email) = (line(fields, "name")?, line(fields, "email")?);
        Ok(Self { name, email, url: line(fields, "url")? })
    }
}

impl Dependency {
    fn from_node(node: &Node, file: &Arc<SourceFile>) -> Result<Self, ParseError> {
        let fields = item_fields(node, "dependencies")?;
        let (name, alias) = (line(fields, "name")?, fields.string("alias")?);
        if !alias.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            let message = format!("dependency {name:?} has disallowed characters in the alias");
            return Err(ParseError::new(message, node.range()));
        }
        Ok(Self {
            name,
            version: line(fields, "version")?,
            repository: line(fields, "repository")?,
            condition: line(fields, "condition")?,
            tags: lines(fields, "tags")?,
            enabled: fields.bool("enabled")?,
            imports: fields.list("import-values")?.iter().filter_map(import).collect(),
            alias,
            span: Span::new(file, node.range()),
        })
    }

    /// The name that its values and templates go by.
    pub fn used_name(&self) -> &str {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }

    pub fn is_met_by(&self, chart: &Metadata) -> bool {
        self.name == chart.name && self.allows(&chart.version)
    }

    pub fn allows(&self, version: &str) -> bool {
        in_range(&self.version, version)
    }
}

/// Reads a file that is one Go struct, which errors call `what`.
pub(super) fn read<T>(
    file: &Arc<SourceFile>,
    what: &str,
    convert: impl FnOnce(Fields) -> Result<T, ParseError>,
) -> Result<T, LoadError> {
    let reading = yaml::read_kubernetes_first(&Text::plain(file.bytes()));
    Weight::default().add(Weight::of(&reading.documents), file.name())?;
    let fields = match &reading.error {
        Some(error) => Err(error.clone()),
        None => Fields::of(reading.root(), what),
    };
    fields.and_then(convert).map_err(|error| LoadError::in_yaml(file, &error))
}

fn dependencies(
    fields: Fields,
    file: &Arc<SourceFile>,
) -> Result<Option<Vec<Dependency>>, ParseError> {
    let mut names = rustc_hash::FxHashSet::default();
    let mut all = Vec::new();
    for node in fields.list("dependencies")? {
        let dependency = Dependency::from_node(node, file)?;
        let name = dependency.used_name();
        if !names.insert(name.to_owned()) {
            let message = format!("more than one dependency with name or alias {name:?}");
            return Err(ParseError::new(message, node.range()));
        }
        all.push(dependency);
    }
    Ok(fields.node("dependencies").map(|_| all))
}

fn import(node: &Node) -> Option<(String, String)> {
    let side = |name| node.get(name).and_then(Node::as_str).unwrap_or("<nil>").to_owned();
    match node.as_str() {
        Some(export) => Some((format!("exports.{export}"), ".".into())),
        None => node.is_map().then(|| (side("child"), side("parent"))),
    }
}

fn item_fields<'a>(item: &'a Node, list: &str) -> Result<Fields<'a>, ParseError> {
    if item.is_null() {
        let message = format!("{list} must not contain empty or null nodes");
        return Err(ParseError::new(message, item.range()));
    }
    Fields::of(Some(item), list)
}

pub(super) fn in_range(constraint: &str, version: &str) -> bool {
    match (Constraint::parse(constraint), Version::parse(version)) {
        (Ok(constraint), Ok(version)) => constraint.allows(&version),
        _ => false,
    }
}

fn line(fields: Fields, name: &str) -> Result<String, ParseError> {
    fields.string(name).map(|text| printable(&text))
}

fn lines(fields: Fields, name: &str) -> Result<Vec<String>, ParseError> {
    Ok(fields.strings(name)?.iter().map(|text| printable(text)).collect())
}

fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    spaced.filter(|c| helmloupe_formats::go_syntax::is_printable(*c)).collect()
}
