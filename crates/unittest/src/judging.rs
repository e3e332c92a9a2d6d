//! Running one test.

use std::cell::RefCell;
use std::time::Instant;

use crate::assert::{Trial, Verdict};
use crate::bench::Bench;
use crate::case::{Case, Planned};
use crate::explain::Explainer;
use crate::miss::Miss;
use crate::render::{self, Output};
use crate::results::{Failure, Status, TestResult};
use crate::snapshot::Taker;
use helmloupe_analysis::Secrets;
use helmloupe_helm::chart::UserValues;
use helmloupe_helm::render::{self as helm, Purpose, Rendered};
use helmloupe_project::{Problem, check_release_name};
use helmloupe_template::Reached;
use helmloupe_text::Text;

/// Helm's words, which suites match.
const BAD_RELEASE_NAME: &str = "invalid release name, must match regex \
    ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$ and the length must not be longer than 53";

pub struct Ran {
    pub result: TestResult,
    pub snapshots: Vec<String>,
    pub warnings: Vec<Problem>,
    pub values: UserValues,
    pub reached: Reached,
    /// Each template's output, if it is to be kept.
    pub texts: Vec<(String, Text)>,
}

/// A test's assertions on one render.
#[derive(Default)]
struct Pass {
    /// With the position of each assertion that fails, or `None` if the test as a whole does.
    misses: Vec<(Option<usize>, Vec<Miss>)>,
    skipped: usize,
    snapshots: Vec<String>,
    warnings: Vec<Problem>,
    reached: Reached,
    texts: Vec<(String, Text)>,
}

impl Pass {
    fn stopped(problem: Problem) -> Self {
        Self { misses: vec![(None, vec![problem.into()])], ..Self::default() }
    }
}

impl Planned<'_> {
    pub fn run(&self, bench: &Bench<'_>) -> Ran {
        let (Self { suite, test, .. }, start) = (self, Instant::now());
        let values = match &test.skip {
            Some(_) => Ok(UserValues::default()),
            None => bench.files.of_test(&test.setup, &suite.route),
        };
        let case = Case::new(bench, self, values.clone().unwrap_or_default());
        let (pass, failures) = match values {
            _ if test.skip.is_some() => Default::default(),
            Ok(_) => case.judged(),
            Err(problem) => {
                let pass = Pass::stopped(problem);
                let failures = case.explained(&pass.misses, &Secrets::default());
                (pass, failures)
            }
        };
        // helm-unittest counts a test as passed even if it has skipped every assertion.
        let is_idle = pass.skipped == test.assertions.len() && failures.is_empty();
        let reason = test.skip.clone().or(is_idle.then(|| "no document is selected".into()));
        let status = match &test.skip {
            Some(_) => Status::Skipped,
            None if failures.is_empty() => Status::Passed,
            None => Status::Failed,
        };
        let result = TestResult::new(test, status, reason, failures, start.elapsed());
        let Pass { snapshots, mut warnings, reached, texts, .. } = pass;
        let idle = || {
            Problem::refused("the test asserts nothing: it selects no document", test.span.clone())
        };
        warnings.extend(is_idle.then(idle));
        if status == Status::Passed && self.loaded.is_empty() {
            let message = "the test asserts nothing: its suite's `templates` match no file";
            warnings.push(Problem::refused(message, test.span.clone()));
        }
        Ran { result, snapshots, warnings, values: case.values, reached, texts }
    }
}

impl Case<'_> {
    fn judged(&self) -> (Pass, Vec<Failure>) {
        let pass = self.pass(Purpose::Apply);
        if pass.misses.is_empty() {
            return (pass, Vec::new());
        }
        // Only a render with origins can be masked, and can say what made a line.
        let traced = self.pass(Purpose::Analyse).misses;
        let again = |(at, _): &(Option<usize>, _)| {
            let unstable = || vec![Miss::new("it fails only with some random values or times")];
            traced
                .iter()
                .find(|(other, _)| other == at)
                .cloned()
                .unwrap_or_else(|| (*at, unstable()))
        };
        let failures =
            self.explained(&Vec::from_iter(pass.misses.iter().map(again)), self.whole().secrets());
        (pass, failures)
    }

    fn explained(&self, misses: &[(Option<usize>, Vec<Miss>)], secrets: &Secrets) -> Vec<Failure> {
        let shown = Secrets::shown();
        let explainer = Explainer(if self.bench.options.shows_secrets { &shown } else { secrets });
        let of_one = |(at, misses): &(Option<usize>, Vec<Miss>)| {
            explainer.failures(at.map(|at| (at, &self.test.assertions[at])), misses)
        };
        misses.iter().flat_map(of_one).collect()
    }

    fn pass(&self, purpose: Purpose) -> Pass {
        let (mut pass, output) = match self.output(purpose) {
            Ok(both) => both,
            Err(problem) => return Pass::stopped(problem),
        };
        let snapshots = Taker::new(self.planned.stored, self.bench.options.snapshots);
        for (at, assertion) in self.test.assertions.iter().enumerate() {
            if let Some(failure) = output.failure.as_ref().filter(|_| assertion.needs_output()) {
                let whole = Pass::stopped(failure.problem.clone()).misses;
                pass.misses.retain(|(at, _)| at.is_some());
                pass.misses.extend(whole);
                continue;
            }
            let trial = Trial {
                assertion,
                case: self,
                output: &output,
                snapshots: &snapshots,
                doubt: RefCell::default(),
            };
            match trial.judge() {
                Verdict::Failed(misses) => pass.misses.push((Some(at), misses)),
                Verdict::Skipped => pass.skipped += 1,
                Verdict::Passed => pass.warnings.extend(trial.doubt.take().map(|why| {
                    Problem::refused(format!("`{}` {why}", assertion.name), assertion.span.clone())
                })),
            }
            if self.bench.options.fails_fast && !pass.misses.is_empty() {
                break;
            }
        }
        let unmatched = snapshots.unmatched();
        if pass.misses.is_empty() && unmatched > 0 {
            let message =
                format!("nothing is rendered for {unmatched} of its snapshots; -u removes them");
            pass.misses.push((None, vec![Miss::new(message)]));
        }
        let texts =
            if self.bench.options.debug_folder.is_some() { output.texts } else { Vec::new() };
        Pass { snapshots: snapshots.finish(), texts, ..pass }
    }

    fn output(&self, purpose: Purpose) -> Result<(Pass, Output), Problem> {
        let Self { bench, suite, test, values, .. } = self;
        if let Some(command) =
            test.setup.post_renderer.as_ref().filter(|_| !bench.options.runs_post_renderers)
        {
            let message =
                format!("the test would run `{}`; --allow-post-renderer lets it", command.program);
            return Err(Problem::refused(message, None));
        } else if test.setup.release.as_deref().is_some_and(|it| check_release_name(it).is_err()) {
            return Ok((
                Pass::default(),
                Output::refused(Problem::refused(BAD_RELEASE_NAME, None)),
            ));
        }
        let options = helm::Options {
            purpose,
            include_crds: suite.includes_crds,
            records_reach: bench.options.measures_coverage && purpose == Purpose::Apply,
            ..self.options(Some(&self.planned.loaded))
        };
        let mut rendered: Rendered = helm::render(&bench.chart, values, &options);
        let pass = Pass { reached: std::mem::take(&mut rendered.reached), ..Pass::default() };
        Ok((
            pass,
            Output::of(&rendered, &render::Input { chart: &bench.chart, values, suite, test })?,
        ))
    }
}
