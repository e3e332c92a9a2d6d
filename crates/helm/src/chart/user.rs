//! What the user supplies: `-f` files and `--set` flags, in layers.

use std::sync::Arc;

use super::assignment::Assignment;
use super::set_flag::{self, SetFlag};
use super::table::{empty, overlay};
use super::values_file::PerHelm;
use super::{Helm, LoadError, ValuesFile};
use helmloupe_text::data::{Node, stamp};
use helmloupe_text::{Layer, SourceFile, Text, ValuePath};

#[derive(Debug)]
enum Source {
    File(Box<ValuesFile>),
    Assignments(Vec<Assignment>),
    /// `--set-json '{…}'`, stamped.
    Object(Node),
}

/// One `-f` file or one `--set` flag.
#[derive(Debug)]
pub struct ValuesLayer {
    file: Arc<SourceFile>,
    source: Source,
    trees: PerHelm,
}

impl ValuesLayer {
    fn new(file: Arc<SourceFile>, source: Source) -> Arc<Self> {
        Arc::new(Self { file, source, trees: PerHelm::default() })
    }

    /// For a flag, its argument under a name such as `--set`.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    /// `None` for a flag.
    pub fn values_file(&self) -> Option<&ValuesFile> {
        match &self.source {
            Source::File(file) => Some(file),
            _ => None,
        }
    }

    /// What this layer alone sets, stamped.
    pub fn tree(&self, helm: Helm) -> &Node {
        self.trees.get(helm, || match &self.source {
            Source::File(file) => file.stamped(helm, &ValuePath::default(), Layer::User),
            Source::Assignments(all) => Assignment::apply_all(all, &empty()),
            Source::Object(tree) => tree.clone(),
        })
    }

    fn apply(&self, values: Node, helm: Helm) -> Result<Node, LoadError> {
        match &self.source {
            Source::Assignments(all) => all
                .iter()
                .try_fold(values, |values, one| one.check(&values).map(|()| one.apply(&values))),
            Source::Object(_) if helm == Helm::V3 => {
                Err(LoadError::invalid("in Helm 3, --set-json takes only KEY=JSON", None))
            }
            _ => Ok(overlay(&values, self.tree(helm))),
        }
    }
}

/// What the user supplied, lowest precedence first.
#[derive(Clone, Debug, Default)]
pub struct UserValues {
    layers: Vec<Arc<ValuesLayer>>,
    /// Applied after every layer.
    pub(super) experiments: Vec<Assignment>,
}

impl UserValues {
    pub fn layers(&self) -> &[Arc<ValuesLayer>] {
        &self.layers
    }

    /// Replaces the layer of that file's name, or adds one on top.
    pub fn with_file(&self, file: Arc<SourceFile>) -> Result<Self, LoadError> {
        let mut changed = self.clone();
        match changed.layers.iter().rposition(|layer| layer.file.name() == file.name()) {
            Some(at) => changed.layers[at] = file_layer(file)?,
            None => changed.push_file(file)?,
        }
        Ok(changed)
    }

    /// With each file replaced by what `other` gives for it, or left out. Flags stay.
    pub fn with_other_files(
        &self,
        other: impl Fn(&Arc<SourceFile>) -> Result<Option<Arc<SourceFile>>, LoadError>,
    ) -> Result<Self, LoadError> {
        let mut changed = Self { layers: Vec::new(), ..self.clone() };
        for layer in &self.layers {
            changed.layers.extend(match layer.values_file() {
                Some(_) => other(&layer.file)?.map(file_layer).transpose()?,
                None => Some(Arc::clone(layer)),
            });
        }
        Ok(changed)
    }

    /// Adds a layer on top, even if the same file is already below.
    pub fn push_file(&mut self, file: Arc<SourceFile>) -> Result<(), LoadError> {
        self.layers.push(file_layer(file)?);
        Ok(())
    }

    /// Adds the layers of `top` on top.
    pub fn extend(&mut self, top: &Self) {
        self.layers.extend_from_slice(&top.layers);
    }

    /// Adds a flag on top. The second `--set` is named `--set (2)`.
    pub fn push_flag(&mut self, flag: SetFlag, argument: &str) -> Result<(), LoadError> {
        let same =
            |layer: &&Arc<ValuesLayer>| layer.file.name().split(' ').next() == Some(flag.name());
        let name = match self.layers.iter().filter(same).count() {
            0 => flag.name().to_owned(),
            earlier => format!("{} ({})", flag.name(), earlier + 1),
        };
        let file = SourceFile::new(name, argument);
        let text = Text::of_file(&file);
        let source = match (flag == SetFlag::Json).then(|| set_flag::whole_object(&text)).flatten()
        {
            Some(tree) => Source::Object(stamp(&tree, &text, &ValuePath::default(), Layer::User)),
            None => Source::Assignments(set_flag::parse(flag, &file)?),
        };
        self.layers.push(ValuesLayer::new(file, source));
        Ok(())
    }

    /// For experiments: sets one path above every layer. An item of a list that only the chart's
    /// defaults supply is set in a copy of that list.
    pub fn with_value(mut self, path: &ValuePath, value: Node) -> Self {
        self.experiments.push(Assignment::unspelt(path, value));
        self
    }

    pub fn has_experiments(&self) -> bool {
        !self.experiments.is_empty()
    }

    /// All layers merged, without the chart's defaults and without experiments.
    pub fn merged(&self, helm: Helm) -> Result<Node, LoadError> {
        self.layers.iter().try_fold(empty(), |values, layer| layer.apply(values, helm))
    }
}

fn file_layer(file: Arc<SourceFile>) -> Result<Arc<ValuesLayer>, LoadError> {
    let source = Source::File(Box::new(ValuesFile::parse(Arc::clone(&file))?));
    Ok(ValuesLayer::new(file, source))
}
