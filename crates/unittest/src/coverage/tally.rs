//! The renders of one chart, added up.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use helmloupe_helm::chart::{Chart, Helm, TemplateFile, UserValues};
use helmloupe_template::Reached;
use helmloupe_text::ValuePath;
use helmloupe_text::data::Node;

pub struct Tally {
    pub(super) chart: Arc<Chart>,
    with_subcharts: bool,
    pub(super) reached: Reached,
    /// Each path that was set, or that leads to one.
    pub(super) touched: FxHashSet<ValuePath>,
}

impl Tally {
    pub(crate) fn new(chart: &Arc<Chart>, with_subcharts: bool) -> Self {
        let (reached, touched) = Default::default();
        Self { chart: Arc::clone(chart), with_subcharts, reached, touched }
    }

    pub(crate) fn add(&mut self, reached: &Reached, values: &UserValues) {
        self.reached.add(reached);
        for layer in values.layers() {
            layer.tree(Helm::V3).walk(&mut |_, node| {
                self.touched.extend(node.origin().and_then(|it| it.path()).cloned());
            });
        }
    }

    /// Packed dependencies are somebody else's to test.
    pub(super) fn templates(&self) -> impl Iterator<Item = &Arc<TemplateFile>> {
        let own = |(at, chart): &(usize, &Chart)| {
            let is_wanted = self.with_subcharts || chart.metadata().is_library();
            *at == 0 || (is_wanted && chart.chart_file().disk_path().is_some())
        };
        self.chart
            .all()
            .into_iter()
            .enumerate()
            .filter(own)
            .flat_map(|(_, chart)| chart.templates())
    }

    pub(super) fn unset(&self, defaults: &Node, path: &ValuePath, found: &mut Vec<ValuePath>) {
        for entry in defaults.effective_entries() {
            let path = path.key(&entry.name().to_str());
            match self.touched.contains(&path) {
                true => self.unset(&entry.value, &path, found),
                false => found.push(path),
            }
        }
    }
}
