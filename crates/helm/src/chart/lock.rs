//! `Chart.lock` and `requirements.lock`. They choose what is fetched; Helm refuses a damaged one.

use std::sync::Arc;

use super::metadata::{in_range, read};
use super::{Dependency, Fields, LoadError};
use helmloupe_formats::ParseError;
use helmloupe_template::Time;
use helmloupe_text::SourceFile;
use helmloupe_text::data::Node;

const RFC_3339: &str = "2006-01-02T15:04:05Z07:00";

/// The versions that `helm dependency update` chose.
#[derive(Clone, Debug)]
pub struct Lock {
    pub file: Arc<SourceFile>,
    pub dependencies: Vec<Locked>,
}

#[derive(Clone, Debug)]
pub struct Locked {
    pub name: String,
    pub version: String,
    pub repository: String,
}

impl Lock {
    /// The entry for the dependency at that position in `Chart.yaml`. Helm writes them in the same
    /// order, and without their aliases. `None` if the lock has none in the dependency's range.
    pub fn entry(&self, position: usize, wanted: &Dependency) -> Option<&Locked> {
        let mut entries = self.dependencies.get(position).into_iter().chain(&self.dependencies);
        entries.find(|it| {
            it.name == wanted.name
                && (it.version == wanted.version || in_range(&wanted.version, &it.version))
        })
    }

    pub(super) fn parse(file: &Arc<SourceFile>) -> Result<Self, LoadError> {
        read(file, "a lock file", |fields| {
            let is_time =
                |node: &&Node| node.as_str().is_some_and(|it| Time::parse(RFC_3339, it).is_ok());
            if let Some(node) = fields.node("generated").filter(|node| !is_time(node)) {
                let message = "`generated` must be a time such as 2025-01-31T12:00:00Z";
                return Err(ParseError::new(message, node.range()));
            }
            fields.string("digest")?;
            let listed = fields.list("dependencies")?.iter().filter(|node| !node.is_null());
            let dependencies = listed.map(Locked::from_node);
            Ok(Self {
                file: Arc::clone(file),
                dependencies: dependencies.collect::<Result<_, _>>()?,
            })
        })
    }
}

impl Locked {
    fn from_node(node: &Node) -> Result<Self, ParseError> {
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
        })
    }
}
