//! Running the templates of the enabled charts, in Helm's order and with Helm's `.`.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::dots::Dots;
use super::lookup::lookup;
use super::memory::{File, Memory, Surroundings};
use super::{ErrorKind, Manifest, Options, Purpose, RenderError};
use crate::chart::{Chart, Enabled, Helm, TemplateFile};
use crate::data::Node;
use crate::template::{Evaluator, Recording, Settings, TemplateSet};
use crate::text::Text;

/// The templates that take part, each with its chart.
pub(super) struct Plan<'a>(Vec<(&'a Chart, &'a Arc<TemplateFile>)>);

impl<'a> Plan<'a> {
    pub fn of(top: &Enabled<'a>) -> Self {
        let charts = top.all().into_iter().map(|enabled| enabled.chart);
        let mut plan: Vec<_> =
            charts.flat_map(|chart| chart.templates().iter().map(move |it| (chart, it))).collect();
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

    fn template_set(&self) -> TemplateSet {
        TemplateSet::new(self.0.iter().filter_map(|(_, it)| it.parsed().ok().cloned()))
    }

    /// Runs each file, or takes its result over from the `earlier` render.
    pub fn run(
        &self,
        top: &Enabled,
        values: &Node,
        options: &Options,
        earlier: Option<&Memory>,
    ) -> (Memory, Vec<RenderError>) {
        let surroundings = Surroundings::of(top, self.0.iter().map(|(_, it)| *it), options);
        let earlier = earlier.filter(|earlier| earlier.surroundings.helm() == options.helm);
        let alike = earlier.filter(|earlier| earlier.surroundings == surroundings);
        let set = alike.map_or_else(|| Arc::new(self.template_set()), |it| Arc::clone(&it.set));
        let (mut errors, mut files) = (self.parse_errors(), Vec::new());
        let (dots, mut evaluator) =
            (Dots::new(top, values, options), Evaluator::new(&set, settings(options)));
        evaluator.set_built_ins(&dots.built_ins);
        for (chart, template) in &self.0 {
            if errors.last().is_some_and(|error| ends_render(error, options)) {
                break;
            } else if template.is_partial() || template.parsed().is_err() {
                continue;
            }
            let (name, dot) = (&template.name, dots.for_template(chart, &template.name));
            let known = earlier.and_then(|earlier| earlier.file(name));
            let reusable = known.filter(|_| alike.is_some()).map(|file| &file.recording);
            let recording = evaluator.record(name, &dot, reusable);
            if let Err(error) = &recording.output {
                add_error(&mut errors, RenderError::in_template(error.clone(), name));
            }
            let manifests = manifests(name, &recording, known, options.helm);
            files.push(File { template: Arc::clone(template), recording, manifests });
        }
        drop(evaluator);
        (Memory::new(surroundings, set, files), errors)
    }

    /// Runs a text with the `.` of the top chart.
    pub fn evaluate(
        &self,
        top: &Enabled,
        values: &Node,
        options: &Options,
        source: &Text,
    ) -> Result<Text, RenderError> {
        let (set, name) = (self.template_set(), format!("{}/templates/prompt", top.chart.path()));
        let dot = Dots::new(top, values, options).for_template(top.chart, &name);
        let output = Evaluator::new(&set, settings(options)).evaluate(source, &dot);
        output.map_err(|error| RenderError::in_template(error, &name))
    }

    fn parse_errors(&self) -> Vec<RenderError> {
        let error = |(_, it): &(_, &Arc<TemplateFile>)| {
            Some(RenderError::in_template(it.parsed().err()?.clone(), &it.name))
        };
        self.0.iter().filter_map(error).collect()
    }
}

fn manifests(
    name: &str,
    recording: &Recording,
    earlier: Option<&File>,
    helm: Helm,
) -> Arc<[Manifest]> {
    let output = recording.output.as_ref().ok().filter(|_| !name.ends_with("NOTES.txt"));
    match (output, earlier) {
        (None, _) => Arc::default(),
        (Some(new), Some(earlier)) if earlier.output().is_some_and(|old| old.id() == new.id()) => {
            Arc::clone(&earlier.manifests)
        }
        (Some(output), _) => {
            Manifest::all_in(name, output, helm, earlier.map_or(&[], |file| &file.manifests))
        }
    }
}

fn ends_render(error: &RenderError, options: &Options) -> bool {
    options.purpose == Purpose::Apply
        || matches!(error.kind, ErrorKind::Limit | ErrorKind::Cancelled)
}

/// Leaves out a repeat, and the calls of what a file that does not parse may have defined.
fn add_error(errors: &mut Vec<RenderError>, error: RenderError) {
    let message = error.message.to_str();
    let undefined = message.contains("no template \"") || message.ends_with("\" not defined");
    let explains = |earlier: &RenderError| {
        (undefined && earlier.kind == ErrorKind::Parse)
            || (earlier.span == error.span && earlier.message == error.message)
    };
    if !errors.iter().any(explains) {
        errors.push(error);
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
