//! A whole build, and the releases that it makes.

use std::path::Path;
use std::sync::Arc;

use super::changes;
use super::edits::edited;
use super::load::{self, Loader, Place};
use super::object::Object;
use super::plan::{self, Step};
use super::post_render::Kustomize;
use super::settings::Settings;
use super::tree::{map_of, word};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, Release};
use helmloupe_analysis::PostRenderer;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// What `kustomize build --enable-helm` makes of a folder, as far as it can be told. A part that
/// fails is a problem, and the rest is built all the same.
#[derive(Debug, Default)]
pub struct Build {
    /// Located, in the order of their files. The output of charts is not among them.
    pub objects: Vec<Node>,
    /// Objects that the real build may make something else of, each with one of the `problems`.
    pub doubted: Vec<(Node, Problem)>,
    /// The entries of `helmCharts`, with the rest of the build as their post-renderer.
    pub charts: Vec<Release>,
    pub problems: Vec<Problem>,
}

impl Build {
    /// `edits` is a map with a kustomization's fields, to be written into the folder's file first.
    pub fn of(folder: &Path, edits: Option<&Node>, reader: &Reader) -> Self {
        match load::read(folder, reader) {
            Ok(file) => Self::of_file(&file, folder, edits, reader),
            Err(problem) => Self { problems: vec![problem], ..Self::default() },
        }
    }

    /// As [`of`](Self::of), with `file` in place of the folder's kustomization.
    pub fn of_file(file: &Node, folder: &Path, edits: Option<&Node>, reader: &Reader) -> Self {
        let file = edits.map_or_else(|| file.clone(), |edits| edited(file, edits));
        let mut loader = Loader::default();
        let steps: Arc<[Step]> =
            loader.steps(&file, Place { folder, reader, namespace: None }).into();
        let outcome = plan::run(&steps, None);
        let mut build =
            Self { charts: loader.charts, problems: outcome.problems, ..Self::default() };
        for (number, problem) in outcome.chart_doubts {
            build.charts[number].problems.push(problem);
        }
        for (number, chart) in build.charts.iter_mut().enumerate() {
            chart.post_renderer = Some(Arc::new(Kustomize {
                kustomizations: vec![file.clone()],
                folder: reader.relative(folder),
                builds: vec![(Arc::clone(&steps), number)],
                keeps_namespaces: true,
                skips_hooks: false,
                known: build.problems.clone(),
            }));
        }
        for object in outcome.objects {
            let node = object.node().clone();
            match object.doubt {
                Some(problem) => build.doubted.push((node, problem)),
                None => build.objects.push(node),
            }
        }
        build
    }

    /// The charts, a release of the objects, and one that is not checked for the problems. The last
    /// two are `declared`, and called after `folder`.
    pub fn releases(self, folder: &Path, declared: &Declaration, reader: &Reader) -> Vec<Release> {
        let release = |chart| {
            let release = Release::new(chart, declared.clone(), reader.reads());
            Release { name: declared.name.clone(), ..release }
        };
        let mut releases = self.charts;
        if !self.objects.is_empty() {
            let objects = self.objects.into();
            releases.push(release(ChartRef::Objects { name: reader.name(folder), objects }));
        }
        if !self.problems.is_empty() {
            let problems = self.problems.into_iter().map(|it| it.or_at(declared.span.clone()));
            releases.push(Release { problems: problems.collect(), ..release(ChartRef::Unknown) });
        }
        releases
    }
}

/// Runs kustomizations that name no files, one after the other, on a chart's output. One of them
/// may also be the configuration of a built-in transformer.
pub fn post_renderer(
    kustomizations: &[Node],
    skips_hooks: bool,
) -> Result<Arc<dyn PostRenderer>, Problem> {
    let mut builds = Vec::new();
    for kustomization in kustomizations {
        let changes = match word(kustomization, &["apiVersion"]) {
            "builtin" => changes::of_plugin(kustomization, &no_file),
            _ => changes::of_fields(Settings(kustomization), &no_file),
        };
        let mut steps = vec![Step::Chart(0)];
        for step in changes {
            match step {
                Step::Doubt(problem, _) => return Err(problem),
                step => steps.push(step),
            }
        }
        builds.push((steps.into(), 0));
    }
    let kustomizations = kustomizations.to_vec();
    Ok(Arc::new(Kustomize {
        kustomizations,
        folder: String::new(),
        builds,
        keeps_namespaces: false,
        skips_hooks,
        known: Vec::new(),
    }))
}

/// One object after those of the `patches` that apply to it.
pub fn patched(object: Node, patches: &[Node]) -> Node {
    let file = map_of([("patches", Node::list(patches.to_vec(), 0..0))]);
    let mut steps = vec![Step::Add(vec![Object::new(object.clone())])];
    steps.extend(changes::of_fields(Settings(&file), &no_file));
    plan::run(&steps, None).objects.first().map_or(object, |it| it.node().clone())
}

fn no_file(name: &Node) -> Result<Text, Problem> {
    Err(Problem::refused("a patch here cannot name a file", name.place()))
}
