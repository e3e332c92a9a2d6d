//! Charts and their values: loading folders and archives, dependencies, merging, `--set`, schemas.
//!
//! Only loading does I/O. A loaded chart is immutable and keeps whatever depends on it alone.

mod problem;

use std::path::Path;
use std::sync::Arc;

pub use problem::{LoadError, LoadErrorKind, Warning, WarningKind};

use crate::data::Node;
use crate::dialect::Reading;
use crate::text::{SourceFile, ValuePath};

/// Whose behaviour to follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Helm {
    /// 3.19
    V3,
    /// 4.2
    #[default]
    V4,
}

/// Which symbolic links in a chart folder are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    /// Those that stay inside the enclosing repository.
    #[default]
    InsideRepository,
    Anywhere,
}

/// A chart, or one use of a subchart under its name or alias.
#[derive(Debug)]
pub struct Chart {
    name: String,
    prefix: ValuePath,
    subcharts: Vec<Arc<Chart>>,
}

impl Chart {
    /// Loads a folder or a `.tgz`.
    pub fn load(_path: &Path, _links: Links) -> Result<Arc<Self>, LoadError> {
        todo!()
    }

    /// The chart with the file of that name replaced.
    pub fn with_file(&self, _file: Arc<SourceFile>) -> Result<Arc<Self>, LoadError> {
        todo!()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the user sets this chart's values: the root, or `redis` for a subchart.
    pub fn prefix(&self) -> &ValuePath {
        &self.prefix
    }

    pub fn subcharts(&self) -> &[Arc<Self>] {
        &self.subcharts
    }

    /// This chart and every subchart, enabled or not, parents first.
    pub fn all(&self) -> Vec<&Self> {
        todo!()
    }

    /// Its own `values.yaml`, stamped under its prefix.
    pub fn defaults(&self, _helm: Helm) -> &Node {
        todo!()
    }

    pub fn values_file(&self) -> Option<&ValuesFile> {
        todo!()
    }

    /// Its own files under `templates/`.
    pub fn template_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        std::iter::empty()
    }

    /// Everything that was supplied for `path`, the one that wins first.
    pub fn supplied(&self, _user: &UserValues, _path: &ValuePath, _helm: Helm) -> Vec<Node> {
        todo!()
    }
}

/// A parsed values file.
#[derive(Debug)]
pub struct ValuesFile {
    pub file: Arc<SourceFile>,
    /// As it was typed: not stamped, with comments and duplicate keys.
    pub reading: Reading,
}

/// One `-f` file or one `--set` flag.
#[derive(Debug)]
pub struct ValuesLayer {}

impl ValuesLayer {
    pub fn file(&self) -> &Arc<SourceFile> {
        todo!()
    }

    /// `None` for a flag.
    pub fn values_file(&self) -> Option<&ValuesFile> {
        todo!()
    }

    /// What this layer alone sets, stamped.
    pub fn tree(&self, _helm: Helm) -> &Node {
        todo!()
    }
}

/// What the user supplied, lowest precedence first.
#[derive(Clone, Debug, Default)]
pub struct UserValues {
    layers: Vec<Arc<ValuesLayer>>,
}

impl UserValues {
    pub fn layers(&self) -> &[Arc<ValuesLayer>] {
        &self.layers
    }

    pub fn with_file(&self, _file: Arc<SourceFile>) -> Result<Self, LoadError> {
        todo!()
    }

    pub fn with_value(&self, _path: &ValuePath, _value: Node) -> Self {
        todo!()
    }

    /// All layers merged, without the chart's defaults.
    pub fn merged(&self, _helm: Helm) -> Result<Node, LoadError> {
        todo!()
    }
}

/// A subchart that was switched off.
#[derive(Clone, Debug)]
pub struct Disabled {
    pub chart: Arc<Chart>,
    /// The condition or tag that did it.
    pub switch: ValuePath,
}

/// What `import-values` copied.
#[derive(Clone, Debug)]
pub struct Import {
    pub from: ValuePath,
    pub to: ValuePath,
}

/// What Helm itself did with the values, outside any template.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// Every condition and tag that a `Chart.yaml` names.
    pub switches: Vec<ValuePath>,
    pub disabled: Vec<Disabled>,
    pub imports: Vec<Import>,
}
