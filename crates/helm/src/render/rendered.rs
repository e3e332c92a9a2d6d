//! One render, from the values to the sorted manifests.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::memory::Memory;
use super::preconditions::{Accepted, Validated};
use super::templates::{Plan, parse};
use super::{ErrorKind, Manifest, Options, Purpose, RenderError, order, preconditions};
use crate::chart::{
    Chart, Dependencies, Enabled, Resolved, UserValues, Warning, WarningKind, resolve,
};
use helmloupe_template::{Reached, Trace, Traces};
use helmloupe_text::cores::beside;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text, ValuePath};

#[derive(Debug)]
pub struct Rendered {
    /// Merged, as templates first see them.
    pub values: Node,
    /// In Helm's order, hooks last. One whose YAML is broken is here too, and not in `errors`.
    pub manifests: Vec<Manifest>,
    /// The files in `crds/` by their names, if they were asked for.
    pub crds: Vec<(String, Text)>,
    /// The top chart's `NOTES.txt`.
    pub notes: Option<Text>,
    pub errors: Vec<RenderError>,
    pub warnings: Vec<Warning>,
    pub dependencies: Dependencies,
    pub trace: Traces,
    /// What was run, if the options ask for that.
    pub reached: Reached,
    memory: Option<Memory>,
    accepted: Accepted,
}

pub fn render(chart: &Arc<Chart>, user: &UserValues, options: &Options) -> Rendered {
    render_after(None, chart, user, options)
}

/// Gives what [`render`] gives, but runs only the templates that can tell this render from the
/// `earlier` one, and parses only the manifests that changed. After an earlier one it stays on this
/// thread and takes up no other job, so a caller may hold a lock.
pub fn render_after(
    earlier: Option<&Rendered>,
    chart: &Arc<Chart>,
    user: &UserValues,
    options: &Options,
) -> Rendered {
    let is_plain = options.harness.is_none();
    let earlier = earlier.filter(|_| is_plain && !options.records_reach);
    let mut rendered = Rendered {
        values: Node::map(Vec::new(), 0..0),
        manifests: Vec::new(),
        crds: Vec::new(),
        notes: None,
        errors: if is_plain { preconditions::incomplete(chart) } else { Vec::new() },
        warnings: Vec::new(),
        dependencies: Dependencies::default(),
        trace: Traces::default(),
        reached: Reached::default(),
        memory: None,
        accepted: Accepted::default(),
    };
    let is_first = earlier.is_none() && is_plain;
    beside(is_first, |aside| {
        let validates = !options.skip_schema_validation && rendered.errors.is_empty();
        if let Some(schema) = chart.schema().filter(|_| validates) {
            aside.if_spare(|| schema.prepare());
        }
        let resolved = beside(is_first, |aside| {
            // Which subcharts take part is not known yet.
            if is_first {
                aside.run(|| parse(chart.templates().iter()));
            }
            resolve(chart, user, options.helm, options.purpose == Purpose::Analyse)
        });
        match resolved {
            Ok(Resolved { top, values, dependencies, warnings }) => {
                (rendered.values, rendered.dependencies) = (values, dependencies);
                rendered.warnings = warnings;
                if rendered.errors.is_empty() {
                    rendered.run(&top, options, earlier, user.has_experiments());
                }
            }
            Err(error) => rendered.errors.push(error.into()),
        }
    });
    rendered
}

/// Runs one more template, with the top chart's `.` and all that the chart defines.
pub fn evaluate(
    chart: &Chart,
    user: &UserValues,
    options: &Options,
    source: &Arc<SourceFile>,
) -> Result<Text, RenderError> {
    let Resolved { top, values, .. } =
        resolve(chart, user, options.helm, options.purpose == Purpose::Analyse)?;
    Plan::of(&top, options).evaluate(&top, &values, options, &Text::of_file(source))
}

impl Rendered {
    fn run(
        &mut self,
        top: &Enabled,
        options: &Options,
        earlier: Option<&Self>,
        is_experiment: bool,
    ) {
        let (known, earlier) =
            (earlier.map(|it| &it.accepted), earlier.and_then(|it| it.memory.as_ref()));
        let (plan, values, is_plain) =
            (Plan::of(top, options), &self.values, options.harness.is_none());
        let mut validated = Default::default();
        let (memory, failures, reached) = beside(earlier.is_none() && is_plain, |aside| {
            if !options.skip_schema_validation {
                aside.run(|| validated = preconditions::schemas(top, values, known));
            }
            plan.run(top, values, options, earlier, is_experiment)
        });
        let Validated { errors, warnings, accepted } = validated;
        self.accepted = accepted;
        self.errors.extend(
            errors
                .into_iter()
                .chain(preconditions::kube_version(top.chart, options).filter(|_| is_plain))
                .chain(failures),
        );
        self.warnings.extend(warnings);
        let mut seen = FxHashSet::default();
        let differences = memory.files().flat_map(|file| &file.recording.differences);
        self.warnings.extend(
            (differences.filter(|it| seen.insert((it.message, &it.span))))
                .map(|it| Warning::new(WarningKind::NotReproduced, it.message, it.span.clone())),
        );
        for manifest in memory.files().flat_map(|file| file.manifests.iter()) {
            self.add(manifest, options);
        }
        let notes = memory.file(&format!("{}/templates/NOTES.txt", top.chart.path()));
        self.notes = notes.and_then(|file| file.output().cloned());
        (self.trace, self.reached) = (memory.traces(), reached);
        self.memory = Some(memory);
        order::sort(&mut self.manifests, options.helm);
        if options.include_crds {
            self.crds = top.all().into_iter().flat_map(|enabled| crds(enabled.chart)).collect();
        }
    }

    fn add(&mut self, manifest: &Manifest, options: &Options) {
        let unwanted = (options.no_hooks && manifest.hook.is_some())
            || (options.skip_tests && manifest.is_test());
        match manifest.unknown_hook() {
            _ if manifest.reading.error.is_some() => self.manifests.push(manifest.clone()),
            Some(warning) => self.warnings.push(warning),
            None if unwanted => {}
            None => self.manifests.push(manifest.clone()),
        }
    }

    /// What each template that ran has printed, in the order of their names.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Text)> {
        let files = self.memory.iter().flat_map(Memory::files);
        files.filter_map(|file| Some((file.template.name.as_str(), file.output()?)))
    }

    /// The part of the [trace](Self::trace) that each template made, likewise.
    pub fn traces(&self) -> impl Iterator<Item = (&str, &Trace)> {
        let files = self.memory.iter().flat_map(Memory::files);
        files.map(|file| (file.template.name.as_str(), &*file.recording.trace))
    }

    /// Whether every template ran to its end, though Helm may refuse the release all the same.
    pub fn ran_to_the_end(&self) -> bool {
        use ErrorKind::{KubeVersion, PostRender, Schema};
        self.errors.iter().all(|error| matches!(error.kind, Schema | KubeVersion | PostRender))
    }

    /// Whether the schema refuses the value at this path, or one around or inside it.
    pub fn schema_refuses(&self, path: &ValuePath) -> bool {
        let errors = self.errors.iter().filter(|it| it.kind == ErrorKind::Schema);
        let mut refused = errors.filter(|it| !it.is_for_absence).filter_map(|it| it.value.as_ref());
        refused.any(|it| path.starts_with(it) || it.starts_with(path))
    }

    /// Every reason that Helm has to refuse the release, broken YAML included.
    pub fn refusals(&self) -> Vec<RenderError> {
        self.errors
            .iter()
            .cloned()
            .chain(self.manifests.iter().filter_map(Manifest::error))
            .collect()
    }
}

fn crds(chart: &Chart) -> impl Iterator<Item = (String, Text)> {
    let assets = chart.assets().iter().filter(|asset| asset.is_crd());
    assets.map(|asset| {
        (format!("{}/{}", chart.path(), asset.path), helmloupe_text::text![asset.text(), "\n"])
    })
}
