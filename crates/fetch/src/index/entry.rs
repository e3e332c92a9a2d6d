//! One version of a chart, in an index.

use serde::{Deserialize, Serialize};

use crate::version;

/// The fields that matter, as they are written.
#[derive(Default, Deserialize)]
pub struct Entry {
    pub name: Option<String>,
    pub version: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub digest: Option<String>,
    pub urls: Option<Vec<String>>,
    #[serde(rename = "<<")]
    merged: Option<Box<Self>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub version: String,
    /// The first, which is the only one that Helm tries.
    pub url: Option<String>,
    pub digest: Option<String>,
}

impl Entry {
    /// With the fields that it lacks taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            version: self.version.or(other.version),
            kind: self.kind.or(other.kind),
            digest: self.digest.or(other.digest),
            urls: self.urls.or(other.urls),
            merged: self.merged.or(other.merged),
        }
    }

    /// `None` for an entry that Helm passes over.
    pub fn listed(mut self) -> Option<Listed> {
        while let Some(merged) = self.merged.take() {
            self = self.or(*merged);
        }
        let is_valid = self.name.is_some_and(|name| !name.is_empty() && !name.contains('/'))
            && matches!(self.kind.as_deref(), None | Some("" | "application" | "library"));
        let version = self.version.filter(|version| is_valid && version::is_version(version))?;
        Some(Listed { version, url: self.urls.into_iter().flatten().next(), digest: self.digest })
    }
}
