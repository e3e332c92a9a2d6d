//! The `.` that Helm hands to each template.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::capabilities::capabilities;
use super::chart_object::chart_object;
use super::files::Files;
use super::served::Questions;
use super::{Facts, Options};
use crate::chart::{Chart, Enabled, Helm};
use helmloupe_template::{Map, MapType, Value};
use helmloupe_text::data::Node;

/// What `.` is in each chart. A chart's templates share one map, and see each other's changes.
pub(super) struct Dots<'a> {
    helm: Helm,
    release: Value,
    capabilities: Value,
    by_chart: FxHashMap<&'a str, Map>,
    /// `.Capabilities`, and each `.Chart` and `.Files`.
    pub built_ins: Vec<Value>,
    /// What templates have asked `.Capabilities.APIVersions`.
    pub asked: Rc<RefCell<Questions>>,
}

impl<'a> Dots<'a> {
    pub fn new(top: &Enabled<'a>, values: &Node, options: &Options) -> Self {
        let release = Map::from_iter([
            ("Name", Value::from(options.release.as_str())),
            ("Namespace", options.namespace.as_str().into()),
            ("IsUpgrade", options.is_upgrade.into()),
            ("IsInstall", (!options.is_upgrade).into()),
            ("Revision", Value::int(options.facts().revision)),
            ("Service", "Helm".into()),
        ]);
        let asked = Rc::default();
        let (release, capabilities) = (release.into(), capabilities(options, Rc::clone(&asked)));
        let (by_chart, built_ins) = (FxHashMap::default(), vec![capabilities.clone()]);
        let mut dots =
            Self { helm: options.helm, release, capabilities, by_chart, built_ins, asked };
        dots.add(top, Value::from_node(values), &[options.facts(); 2]);
        dots
    }

    /// `facts` has those of this chart, and then of each level below that has any.
    fn add(&mut self, enabled: &Enabled<'a>, values: Value, facts: &[Facts<'_>]) -> Map {
        let values = values.as_map().cloned().unwrap_or_default();
        let chart = chart_object(enabled, self.helm, facts.first().copied().unwrap_or_default());
        let below = facts.get(1..).unwrap_or_default();
        let files = Files::value(Arc::clone(enabled.chart.assets()));
        self.built_ins.extend([chart.clone(), files.clone()]);
        let subcharts = enabled.subcharts.iter().map(|subchart| {
            let name = subchart.chart.name();
            (name, self.add(subchart, values.get(name).unwrap_or(Value::NIL), below))
        });
        let dot = Map::from_iter([
            ("Subcharts", subcharts.collect::<Map>().into()),
            ("Chart", chart),
            ("Files", files),
            ("Release", self.release.clone()),
            ("Capabilities", self.capabilities.clone()),
            ("Values", self.as_values(values)),
        ]);
        self.by_chart.insert(enabled.chart.path(), dot.clone());
        dot
    }

    pub fn for_template(&self, chart: &Chart, name: &str) -> Value {
        let dot = self.by_chart.get(chart.path()).cloned().unwrap_or_default();
        let template = [("Name", name), ("BasePath", &format!("{}/templates", chart.path()))];
        dot.insert("Template", self.as_values(Map::from_iter(template)));
        self.as_values(dot)
    }

    fn as_values(&self, map: Map) -> Value {
        map.typed(if self.helm == Helm::V3 { MapType::Values3 } else { MapType::Values }).into()
    }
}
