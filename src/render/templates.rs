//! Running the templates of the enabled charts, in Helm's order and with Helm's `.`.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::capabilities::capabilities;
use super::chart_object::chart_object;
use super::files::Files;
use super::lookup::lookup;
use super::{ErrorKind, Options, Purpose, RenderError};
use crate::chart::{Chart, Enabled, Helm, TemplateFile};
use crate::data::Node;
use crate::template::{Evaluator, Map, MapType, Settings, TemplateSet, Trace, Value};
use crate::text::Text;

/// The templates that take part, each with its chart.
pub(super) struct Plan<'a>(Vec<(&'a Chart, &'a TemplateFile)>);

#[derive(Default)]
pub(super) struct Outputs<'a> {
    /// By the name of the template.
    pub texts: Vec<(&'a str, Text)>,
    pub errors: Vec<RenderError>,
    pub trace: Trace,
}

impl<'a> Plan<'a> {
    pub fn of(top: &Enabled<'a>) -> Self {
        let charts = top.all().into_iter().map(|enabled| enabled.chart);
        let mut plan: Vec<_> = charts
            .flat_map(|chart| chart.templates().iter().map(move |it| (chart, &**it)))
            .collect();
        // Helm takes the deepest first, so that a parent's definition replaces its subchart's.
        plan.sort_by_cached_key(|&(_, it)| Reverse((it.name.matches('/').count(), &it.name)));
        plan.reverse();
        plan.dedup_by_key(|(_, template)| &template.name);
        // Of several copies of one library, only the one whose definitions win needs parsing.
        let mut seen = FxHashMap::default();
        plan.retain(|(chart, template)| {
            let bytes = template.file.bytes();
            !chart.metadata().is_library()
                || template.is_partial() && seen.insert(bytes.len(), bytes) != Some(bytes)
        });
        plan.reverse();
        Self(plan)
    }

    pub fn is_parsed(&self) -> bool {
        self.0.iter().all(|(_, template)| template.is_parsed())
    }

    pub fn parse(&self) {
        self.0.par_iter().for_each(|(_, template)| _ = template.parsed());
    }

    pub fn run(&self, top: &Enabled, values: &Node, options: &Options) -> Outputs<'a> {
        let mut outputs = Outputs::default();
        for (_, template) in &self.0 {
            let error = template.parsed().err().cloned();
            outputs
                .errors
                .extend(error.map(|error| RenderError::in_template(error, &template.name)));
        }
        let set = TemplateSet::new(self.0.iter().filter_map(|(_, it)| it.parsed().ok().cloned()));
        let mut evaluator = Evaluator::new(&set, settings(options));
        let mut dots = Dots::new(options);
        dots.add(top, Value::from_node(values));
        for (chart, template) in &self.0 {
            let ends = |error: &RenderError| {
                options.purpose == Purpose::Apply
                    || matches!(error.kind, ErrorKind::Limit | ErrorKind::Cancelled)
            };
            if outputs.errors.last().is_some_and(ends) {
                break;
            } else if template.is_partial() || template.parsed().is_err() {
                continue;
            }
            match evaluator.render(&template.name, &dots.for_template(chart, &template.name)) {
                Ok(text) => outputs.texts.push((&template.name, text)),
                Err(error) => outputs.add_error(RenderError::in_template(error, &template.name)),
            }
        }
        outputs.texts.sort_by_key(|(name, _)| *name);
        outputs.trace = evaluator.finish();
        outputs
    }
}

impl Outputs<'_> {
    /// Leaves out a repeat, and the calls of what a file that does not parse may have defined.
    fn add_error(&mut self, error: RenderError) {
        let message = error.message.to_str();
        let undefined = message.contains("no template \"") || message.ends_with("\" not defined");
        let explains = |earlier: &RenderError| {
            (undefined && earlier.kind == ErrorKind::Parse)
                || (earlier.span == error.span && earlier.message == error.message)
        };
        if !self.errors.iter().any(explains) {
            self.errors.push(error);
        }
    }
}

fn settings(options: &Options) -> Settings {
    let (analyse, cluster) = (options.purpose == Purpose::Analyse, Arc::clone(&options.cluster));
    Settings {
        traced: analyse,
        stand_ins: analyse,
        helm3: options.helm == Helm::V3,
        now: options.now,
        cancel: Arc::clone(&options.cancel),
        lookup: Box::new(move |version, kind, namespace, name| {
            lookup(&cluster, version, kind, namespace, name)
        }),
    }
}

/// What `.` is in each chart. A chart's templates share one map, and see each other's changes.
struct Dots<'a> {
    helm: Helm,
    release: Value,
    capabilities: Value,
    by_chart: FxHashMap<&'a str, Map>,
}

impl<'a> Dots<'a> {
    fn new(options: &Options) -> Self {
        let release = Map::from_iter([
            ("Name", Value::from(options.release.as_str())),
            ("Namespace", options.namespace.as_str().into()),
            ("IsUpgrade", options.is_upgrade.into()),
            ("IsInstall", (!options.is_upgrade).into()),
            ("Revision", Value::int(1)),
            ("Service", "Helm".into()),
        ]);
        let (release, capabilities) = (release.into(), capabilities(options));
        Self { helm: options.helm, release, capabilities, by_chart: FxHashMap::default() }
    }

    fn add(&mut self, enabled: &Enabled<'a>, values: Value) -> Map {
        let values = values.as_map().cloned().unwrap_or_default();
        let subcharts = enabled.subcharts.iter().map(|subchart| {
            let name = subchart.chart.name();
            (name, self.add(subchart, values.get(name).unwrap_or(Value::NIL)))
        });
        let dot = Map::from_iter([
            ("Subcharts", subcharts.collect::<Map>().into()),
            ("Chart", chart_object(enabled, self.helm)),
            ("Files", Files::value(Arc::clone(enabled.chart.assets()))),
            ("Release", self.release.clone()),
            ("Capabilities", self.capabilities.clone()),
            ("Values", self.as_values(values)),
        ]);
        self.by_chart.insert(enabled.chart.path(), dot.clone());
        dot
    }

    fn for_template(&self, chart: &Chart, name: &str) -> Value {
        let dot = self.by_chart.get(chart.path()).cloned().unwrap_or_default();
        let template = [("Name", name), ("BasePath", &format!("{}/templates", chart.path()))];
        dot.insert("Template", self.as_values(Map::from_iter(template)));
        self.as_values(dot)
    }

    fn as_values(&self, map: Map) -> Value {
        map.typed(if self.helm == Helm::V3 { MapType::Values3 } else { MapType::Values }).into()
    }
}
