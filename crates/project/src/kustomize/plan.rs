//! A kustomization with all its files read, and running it. Running does no I/O, so the same plan
//! gives first the plain objects, and later what becomes of each chart's output.

use rustc_hash::FxHashSet;

use super::configuration::Configuration;
use super::generator::{Generator, add_hash};
use super::object::Object;
use super::references::follow_renames;
use super::transformer::Transformer;
use super::tree::{as_string, changed_children, mentions, with, with_at, without, word};
use crate::problem::Problem;
use helmloupe_text::data::Node;

#[derive(Clone, Debug)]
pub enum Step {
    Add(Vec<Object>),
    /// Adds what these steps make from nothing. A component's steps simply stand among the others.
    Base(Vec<Step>),
    /// The place of a chart's output.
    Chart(usize),
    Configure(Configuration),
    Generate(Box<Generator>),
    Transform(Box<Transformer>),
    /// Objects that could not be had.
    Gap(Problem),
    /// A change that could not be made.
    Doubt(Problem, Reach),
}

/// The objects that a change may be for.
#[derive(Clone, Debug)]
pub enum Reach {
    All,
    CustomResources,
    Mentioning(String),
}

#[derive(Debug, Default)]
pub struct PlanOutput {
    pub objects: Vec<Object>,
    /// Each once, whether or not it is also the doubt of some objects.
    pub problems: Vec<Problem>,
    /// The doubts about the charts whose output was left out.
    pub chart_doubts: Vec<(usize, Problem)>,
}

/// `output` is that of one chart, with its number.
pub fn run(steps: &[Step], output: Option<(usize, &[Object])>) -> PlanOutput {
    let mut run = Run { output, outcome: PlanOutput::default(), late_doubts: Vec::new() };
    let mut scope = run.scope(steps);
    for (problem, reach) in std::mem::take(&mut run.late_doubts) {
        run.doubt(&mut scope, problem, reach);
    }
    scope.objects.iter_mut().filter(|it| it.needs_hash).for_each(add_hash);
    let finished = follow_renames(&mut scope.objects, &scope.configuration);
    if let Err(problem) = finished {
        run.doubt(&mut scope, &problem, &Reach::All);
    }
    scope.objects.retain(|it| !is_local(it.node()));
    scope.objects.iter_mut().for_each(|it| it.set(with_plain_annotations(it.node())));
    PlanOutput { objects: scope.objects, ..run.outcome }
}

struct Run<'a> {
    output: Option<(usize, &'a [Object])>,
    outcome: PlanOutput,
    /// Those about `vars`, which are filled in once everything is gathered.
    late_doubts: Vec<(&'a Problem, &'a Reach)>,
}

#[derive(Default)]
struct Scope {
    objects: Vec<Object>,
    configuration: Configuration,
    absent_charts: Vec<usize>,
    has_gaps: bool,
}

impl<'a> Run<'a> {
    fn scope(&mut self, steps: &'a [Step]) -> Scope {
        let mut scope = Scope::default();
        for step in steps {
            if let Err(problem) = self.step(&mut scope, step) {
                self.doubt(&mut scope, &problem, &Reach::All);
            }
        }
        drop_conditional_twins(&mut scope.objects);
        let mut seen = FxHashSet::default();
        // The real build drops what is marked as local only after it has refused its twin.
        if let Some(twin) = scope.objects.iter().find(|it| !seen.insert(it.id())) {
            let name = twin.node().at(&["metadata", "name"]).and_then(Node::place);
            let message = format!("kustomize refuses to add {} a second time", twin.id());
            self.report(&Problem::refused(message, name));
            let mut seen = FxHashSet::default();
            scope.objects.retain(|it| seen.insert(it.id().clone()));
        }
        scope
    }

    fn step(&mut self, scope: &mut Scope, step: &'a Step) -> Result<(), Problem> {
        let is_complete = !scope.has_gaps && scope.absent_charts.is_empty();
        match step {
            Step::Add(objects) => scope.objects.extend_from_slice(objects),
            Step::Base(steps) => {
                let base = self.scope(steps);
                scope.objects.extend(base.objects);
                scope.configuration.extend(&base.configuration);
                scope.absent_charts.extend(base.absent_charts);
                scope.has_gaps |= base.has_gaps;
            }
            Step::Chart(number) => match self.output {
                Some((given, objects)) if given == *number => {
                    scope.objects.extend_from_slice(objects)
                }
                _ => scope.absent_charts.push(*number),
            },
            Step::Configure(configuration) => scope.configuration.extend(configuration),
            Step::Generate(generator) => generator.apply(&mut scope.objects, is_complete)?,
            Step::Transform(it) => {
                it.apply(&mut scope.objects, &scope.configuration, is_complete)?
            }
            Step::Gap(problem) => {
                scope.has_gaps = true;
                self.report(problem);
            }
            Step::Doubt(problem, reach @ Reach::Mentioning(_)) => {
                self.late_doubts.push((problem, reach))
            }
            Step::Doubt(problem, reach) => self.doubt(scope, problem, reach),
        }
        Ok(())
    }

    fn doubt(&mut self, scope: &mut Scope, problem: &Problem, reach: &Reach) {
        let reaches = |object: &Object| match reach {
            Reach::All => true,
            Reach::CustomResources => !object.id().kind.is_built_in(),
            Reach::Mentioning(it) => {
                mentions(object.node(), &|node| node.text().to_str().contains(it))
            }
        };
        let mut is_felt = false;
        for object in scope.objects.iter_mut().filter(|it| reaches(it)) {
            object.doubt.get_or_insert_with(|| problem.clone());
            is_felt = true;
        }
        if matches!(reach, Reach::All) {
            let doubts = scope.absent_charts.iter().map(|it| (*it, problem.clone()));
            self.outcome.chart_doubts.extend(doubts);
            is_felt = true;
        }
        if is_felt {
            self.report(problem);
        }
    }

    fn report(&mut self, problem: &Problem) {
        if !self.outcome.problems.iter().any(|known| is_same(known, problem)) {
            self.outcome.problems.push(problem.clone());
        }
    }
}

/// Charts render most custom resources only if told of their API, which kustomize on its own does
/// not do. People then list such an object by hand, so its twin may not be in the real build.
fn drop_conditional_twins(objects: &mut Vec<Object>) {
    let is_conditional = |it: &Object| it.rendered.is_some() && !it.id().kind.is_built_in();
    if objects.iter().any(is_conditional) {
        let listed = objects.iter().filter(|it| it.rendered.is_none());
        let listed: FxHashSet<_> = listed.map(|it| it.id().clone()).collect();
        objects.retain(|it| !is_conditional(it) || !listed.contains(it.id()));
    }
}

pub fn is_same(one: &Problem, other: &Problem) -> bool {
    one.span == other.span && one.message == other.message
}

fn is_local(object: &Node) -> bool {
    let keys = ["metadata", "annotations", "config.kubernetes.io/local-config"];
    object.at(&keys).is_some() && word(object, &keys) != "false"
}

/// kustomize keeps its own notes among the annotations, and writes them all back as strings.
fn with_plain_annotations(object: &Node) -> Node {
    let Some(metadata) = object.get("metadata") else { return object.clone() };
    match metadata.get("annotations") {
        None => object.clone(),
        Some(it) if it.entries().is_empty() => {
            with(object, "metadata", without(metadata, "annotations"))
        }
        Some(annotations) => {
            let Ok(changed) =
                changed_children::<std::convert::Infallible>(annotations, |_, value| {
                    Ok(Some(as_string(value)).filter(|new| !new.is(value)))
                });
            changed.map_or(object.clone(), |it| with_at(object, &["metadata", "annotations"], it))
        }
    }
}
