//! What the user supplies: `-f` files and `--set` flags, in layers.

use std::sync::Arc;

use super::as_json::as_json;
use super::assignment::Assignment;
use super::budget::{Weight, check_parts};
use super::set_flag::{self, ReadFile, SetFlag};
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
    /// A located map, typed inside a file that is not a values file.
    Inline(Node),
}

/// One `-f` file, one `--set` flag, or the values inside a deployment tool's file.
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

    /// Inline values as they were typed: located, not stamped, and with duplicate keys.
    pub fn inline(&self) -> Option<&Node> {
        match &self.source {
            Source::Inline(tree) => Some(tree),
            _ => None,
        }
    }

    /// Whether it was typed as YAML, and not as a flag.
    pub fn is_yaml(&self) -> bool {
        matches!(self.source, Source::File(_) | Source::Inline(_))
    }

    /// What this layer alone sets, stamped.
    pub fn tree(&self, helm: Helm) -> &Node {
        self.trees.get(helm, || match &self.source {
            Source::File(file) => file.stamped(helm, &ValuePath::default(), Layer::User),
            Source::Assignments(all) => Assignment::apply_all(all, &empty()),
            Source::Object(tree) => tree.clone(),
            Source::Inline(tree) => {
                stamp(&as_json(tree), &Text::EMPTY, &ValuePath::default(), Layer::User)
            }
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
        let is_it = |layer: &Arc<ValuesLayer>| {
            layer.values_file().is_some() && layer.file.name() == file.name()
        };
        match changed.layers.iter().rposition(is_it) {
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
        self.push_argument(flag, &argument.into(), &set_flag::from_disk)
    }

    /// As [`push_flag`](Self::push_flag). An argument that was typed in a file keeps its place.
    pub fn push_argument(
        &mut self,
        flag: SetFlag,
        argument: &Text,
        read: ReadFile<'_>,
    ) -> Result<(), LoadError> {
        check_parts(self.layers.len(), "the release")?;
        let (file, text) = match argument.places().next() {
            Some(place) => (place.file, argument.clone()),
            None => {
                let file = SourceFile::new(self.name_for(flag), argument.as_bytes());
                (Arc::clone(&file), Text::of_file(&file))
            }
        };
        let source = match (flag == SetFlag::Json).then(|| set_flag::whole_object(&text)).flatten()
        {
            Some(tree) => Source::Object(stamp(&tree, &text, &ValuePath::default(), Layer::User)),
            None => Source::Assignments(set_flag::parse(flag, &text, read)?),
        };
        self.layers.push(ValuesLayer::new(file, source));
        Ok(())
    }

    fn name_for(&self, flag: SetFlag) -> String {
        let same =
            |layer: &&Arc<ValuesLayer>| layer.file.name().split(' ').next() == Some(flag.name());
        match self.layers.iter().filter(same).count() {
            0 => flag.name().to_owned(),
            earlier => format!("{} ({})", flag.name(), earlier + 1),
        }
    }

    /// Adds a located map on top. Null adds nothing.
    pub fn push_inline(&mut self, tree: &Node) -> Result<(), LoadError> {
        check_parts(self.layers.len(), "the release")?;
        if tree.is_null() {
            return Ok(());
        } else if !tree.is_map() {
            return Err(LoadError::invalid("the values must be a map", tree.place()));
        }
        let first_key = || tree.entries().first()?.key.place();
        let place = tree.place().or_else(first_key);
        let file = place.map_or_else(|| SourceFile::new("values", ""), |place| place.file);
        Weight::default().add(Weight::of([tree]), file.name())?;
        self.layers.push(ValuesLayer::new(file, Source::Inline(tree.clone())));
        Ok(())
    }

    /// Adds a layer called `name` on top, which sets paths to values that nobody typed there.
    pub fn push_values(&mut self, name: &str, values: impl Iterator<Item = (ValuePath, Node)>) {
        let all = values.map(|(path, value)| Assignment::unspelt(&path, value)).collect();
        self.layers.push(ValuesLayer::new(SourceFile::new(name, ""), Source::Assignments(all)));
    }

    /// For experiments: sets paths above every layer. An item of a list that only the chart's
    /// defaults supply is set in a copy of that list.
    pub fn with_values(&self, changes: &[(ValuePath, Node)]) -> Self {
        let mut values = self.clone();
        let changes = changes.iter().map(|(path, value)| Assignment::unspelt(path, value.clone()));
        values.experiments.extend(changes);
        values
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
