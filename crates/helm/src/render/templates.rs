//! Running the templates of the enabled charts, in Helm's order and with Helm's `.`.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::dots::Dots;
use super::lookup::lookup;
use super::memory::{File, Memory, Surroundings};
use super::{ErrorKind, Manifest, Options, Purpose, RenderError};
use crate::chart::{Chart, Enabled, Helm, TemplateFile};
use helmloupe_template::{Evaluator, Lack, Reached, Settings, Template, TemplateSet};
use helmloupe_text::Text;
use helmloupe_text::cores::{self, beside};
use helmloupe_text::data::Node;

/// The templates that take part, each with its chart.
pub(super) struct Plan<'a>(Vec<(&'a Chart, &'a Arc<TemplateFile>)>);

impl<'a> Plan<'a> {
    pub fn of(top: &Enabled<'a>, options: &Options) -> Self {
        let charts = top.all().into_iter().map(|enabled| enabled.chart);
        let mut plan: Vec<_> =
            charts.flat_map(|chart| chart.templates().iter().map(move |it| (chart, it))).collect();
        if let Some(harness) = &options.harness {
            plan.retain(|(_, it)| it.is_partial() || harness.loads(&it.name));
        }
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

    fn template_set(&self) -> TemplateSet {
        TemplateSet::new(self.parsed().cloned())
    }

    fn parsed(&self) -> impl Iterator<Item = &'a Arc<Template>> {
        self.0.iter().filter_map(|(_, template)| template.parsed().ok())
    }

    /// Runs each file, or takes its result over from the `earlier` render or a recent experiment.
    pub fn run(
        &self,
        top: &Enabled,
        values: &Node,
        options: &Options,
        earlier: Option<&Memory>,
        is_experiment: bool,
    ) -> (Memory, Vec<RenderError>, Reached) {
        let (surroundings, is_first) =
            (Surroundings::of(top, options), earlier.is_none() && options.harness.is_none());
        let earlier = earlier.filter(|earlier| earlier.surroundings.reads_as(options));
        let alike = earlier.filter(|earlier| earlier.surroundings == surroundings);
        if is_first {
            parse(self.0.iter().map(|(_, template)| *template));
        }
        let same_set = earlier.map(|it| &it.set).filter(|set| set.is_of(self.parsed()));
        let set = same_set.cloned().unwrap_or_else(|| Arc::new(self.template_set()));
        let kin = alike.filter(|it| is_experiment && same_set.is_some() && it.has_apis_of(options));
        let (recent, mut changed) = (kin.map(|it| &it.recent), Vec::new());
        let (mut errors, mut recordings) = (self.parse_errors(options.helm), Vec::new());
        let manifests: Vec<_> = self.0.iter().map(|_| OnceLock::new()).collect();
        let reached = beside(is_first, |aside| {
            let dots = Dots::new(top, values, options);
            let mut evaluator = Evaluator::new(&set, settings(options));
            evaluator.reached = options.records_reach.then(Reached::default);
            evaluator.set_built_ins(&dots.built_ins);
            evaluator.set_same_templates(same_set.is_some());
            for ((chart, template), manifests) in self.0.iter().zip(&manifests) {
                if errors.last().is_some_and(|error| ends_render(error, options)) {
                    break;
                } else if template.is_partial() || template.parsed().is_err() {
                    continue;
                }
                let (name, dot) = (&template.name, dots.for_template(chart, &template.name));
                let known = earlier.and_then(|earlier| earlier.file(name));
                let reusable = known.filter(|it| alike.is_some_and(|old| old.answers(it, options)));
                let take_over =
                    |it: Arc<File>| Some((evaluator.take_over(&it.recording, &dot)?, it));
                let mut taken = reusable.cloned().and_then(take_over);
                if let Some(recent) = recent.filter(|_| taken.is_none()) {
                    taken = recent.runs_of(name).into_iter().find_map(take_over);
                    changed.push((recordings.len(), reusable));
                }
                let (recording, taken) = taken.unzip();
                let recording = recording.unwrap_or_else(|| evaluator.record(name, &dot));
                let mut asked = dots.asked.take();
                taken.iter().for_each(|file| asked.add_all(&file.asked));
                let known = taken.or(known.cloned());
                options.served_apis.iter().for_each(|served| served.questions().add_all(&asked));
                match recording.output.clone() {
                    Err(error) => add_error(&mut errors, RenderError::in_template(error, name)),
                    Ok(output) if output.is_empty() || name.ends_with("NOTES.txt") => {}
                    // A harness reads the output in its own way.
                    Ok(_) if options.harness.is_some() && options.purpose == Purpose::Apply => {}
                    Ok(output) => aside.run(move || {
                        manifests.get_or_init(|| read(name, &output, known.as_deref(), options));
                    }),
                }
                recordings.push((template, recording, manifests, asked));
            }
            evaluator.reached.take().unwrap_or_default()
        });
        let files = recordings.into_iter().map(|(template, recording, manifests, asked)| {
            let manifests = manifests.get().cloned().unwrap_or_default();
            Arc::new(File { template: Arc::clone(template), recording, manifests, asked })
        });
        let files = Vec::from_iter(files);
        let recent = recent.cloned().unwrap_or_default();
        for (at, before) in changed {
            before.into_iter().chain([&files[at]]).for_each(|file| recent.note(file));
        }
        (Memory::new(surroundings, set, files, recent), errors, reached)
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

    fn parse_errors(&self, helm: Helm) -> Vec<RenderError> {
        let error = |(_, it): &(_, &Arc<TemplateFile>)| {
            let error = match it.parsed() {
                Ok(parsed) => parsed.error_in(helm)?,
                Err(error) => error.clone(),
            };
            Some(RenderError::in_template(error, &it.name))
        };
        self.0.iter().filter_map(error).collect()
    }
}

/// Parses those that are not parsed yet, on all cores.
pub(super) fn parse<'a>(templates: impl Iterator<Item = &'a Arc<TemplateFile>>) {
    cores::map(templates.filter(|it| !it.is_parsed()), |template| _ = template.parsed());
}

fn read(name: &str, output: &Text, earlier: Option<&File>, options: &Options) -> Arc<[Manifest]> {
    match earlier {
        Some(earlier) if earlier.output().is_some_and(|old| old.id() == output.id()) => {
            Arc::clone(&earlier.manifests)
        }
        _ => Manifest::all_in(name, output, options, earlier.map_or(&[], |it| &it.manifests)),
    }
}

fn ends_render(error: &RenderError, options: &Options) -> bool {
    options.purpose == Purpose::Apply
        || matches!(error.kind, ErrorKind::Limit | ErrorKind::Cancelled)
}

/// Leaves out a repeat, and the calls of what a file that does not parse may have defined.
fn add_error(errors: &mut Vec<RenderError>, error: RenderError) {
    let undefined = matches!(error.lack, Some(Lack::Definition(_)));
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
    let harness = options.harness.clone();
    Settings {
        traced: analyse,
        stand_ins: analyse,
        keys: harness.as_ref().map(|harness| harness.keys()),
        helm: options.helm,
        now: options.now,
        cancel: Arc::clone(&options.cancel),
        lookup: Box::new(move |version, kind, namespace, name| match &harness {
            Some(harness) => harness.lookup(version, kind, namespace, name),
            None => lookup(&cluster, version, kind, namespace, name),
        }),
        host: None,
    }
}
