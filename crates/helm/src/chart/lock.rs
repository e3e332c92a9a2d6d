//! `Chart.lock` and `requirements.lock`. Rendering uses neither, but Helm refuses a damaged one.

use std::sync::Arc;

use super::metadata::read;
use super::{Fields, LoadError};
use helmloupe_formats::ParseError;
use helmloupe_template::Time;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span};

const RFC_3339: &str = "2006-01-02T15:04:05Z07:00";

/// The versions that `helm dependency update` chose.
#[derive(Clone, Debug)]
pub struct Lock {
    pub file: Arc<SourceFile>,
    /// Of the declared and the locked dependencies together: `sha256:…`.
    pub digest: String,
    pub dependencies: Vec<Locked>,
}

#[derive(Clone, Debug)]
pub struct Locked {
    pub name: String,
    pub version: String,
    pub repository: String,
    pub span: Span,
}

impl Lock {
    pub(super) fn parse(file: &Arc<SourceFile>) -> Result<Self, LoadError> {
        read(file, "a lock file", |fields| {
            let is_time =
                |node: &&Node| node.as_str().is_some_and(|it| Time::parse(RFC_3339, it).is_ok());
            if let Some(node) = fields.node("generated").filter(|node| !is_time(node)) {
                let message = "`generated` must be a time such as 2025-01-31T12:00:00Z";
                return Err(ParseError::new(message, node.range()));
            }
            let listed = fields.list("dependencies")?.iter().filter(|node| !node.is_null());
            let dependencies = listed.map(|node| Locked::from_node(node, file));
            Ok(Self {
                file: Arc::clone(file),
                digest: fields.string("digest")?,
                dependencies: dependencies.collect::<Result<_, _>>()?,
            })
        })
    }
}

impl Locked {
    fn from_node(node: &Node, file: &Arc<SourceFile>) -> Result<Self, ParseError> {
        let fields = Fields::of(Some(node), "dependencies")?;
        // Helm reads every field of a dependency, so each must have its type.
        fields.string("condition")?;
        fields.string("alias")?;
        fields.strings("tags")?;
        fields.bool("enabled")?;
        fields.list("import-values")?;
        Ok(Self {
            name: fields.string("name")?,
            version: fields.string("version")?,
            repository: fields.string("repository")?,
            span: Span::new(file, node.range()),
        })
    }
}
