//! Checks one chart in each of its environments, or one file of manifests.

use std::path::Path;

use super::examine::{Examiner, Render};
use super::ignores::IgnoreUse;
use super::plan::{Job, Plan};
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_helm::chart::{LoadError, LoadErrorKind};
use helmloupe_helm::render::{ErrorKind, RenderError};
use helmloupe_lint::check::Sifted;
use helmloupe_lint::finding::Severity;
use helmloupe_lint::rules::TemplateFailed;
use helmloupe_project::Environment;
use helmloupe_report::{Mask, ShownDocument, Status, Target};
use helmloupe_text::cores;
use helmloupe_text::{Span, Text};

type Outcome = (Target, IgnoreUse);

/// What all the jobs of a run share.
pub struct Runner<'a> {
    pub examiner: Examiner<'a>,
    pub plan: &'a Plan,
}

impl Runner<'_> {
    pub fn run(&self, job: &Job) -> Vec<Outcome> {
        let loaded = match self.examiner.setup.load(&job.path) {
            Ok(loaded) => loaded,
            Err(error) => {
                return vec![self.not_loaded(job, job.target(&Environment::default()), error)];
            }
        };
        let check = |environment: &Environment| {
            self.check(job, &loaded, environment, job.target(environment))
        };
        cores::map_long(&job.environments, check)
    }

    fn check(
        &self,
        job: &Job,
        loaded: &Subject,
        environment: &Environment,
        target: Target,
    ) -> Outcome {
        let analysis = match self.examiner.setup.input(loaded, environment) {
            Ok(input) => Analysis::of(input),
            Err(error) => return self.not_loaded(job, target, error),
        };
        let render = Render { path: &job.path, environment, analysis: &analysis };
        let outcome = self.judge(job, &render, target.of_input(&analysis.input));
        if self.plan.is_single() {
            // Freeing its trees would be wasted time.
            std::mem::forget(analysis);
        }
        outcome
    }

    fn judge(&self, job: &Job, render: &Render<'_>, mut target: Target) -> Outcome {
        let Examiner { setup, report, .. } = &self.examiner;
        let analysis = render.analysis;
        let mask = report.mask(Some(analysis));
        let severity = if self.plan.is_whole { Severity::Warning } else { Severity::Note };
        let runs = |family: &str| self.examiner.runs(family);
        let if_unused = setup.policy().comments_if_unused(&analysis.input, severity, runs);
        let unchecked = |target: Target, status, reason| {
            let ignores = IgnoreUse::of(Sifted::default(), &if_unused, &mask).in_doubt();
            (target.with_status(status, reason), ignores)
        };
        if let Some((status, error)) = obstacle(job, render) {
            return unchecked(target, status, reason(&error.message, &error.span, &mask));
        }
        if analysis.rendered.is_none() && analysis.renders() {
            // A command that failed upstream leaves nothing, or its error. That must not pass.
            let is_all_there_is = self.plan.jobs.len() == 1 || job.path == Path::new("-");
            let has_object = analysis.resources.iter().any(|it| !it.kind().is_empty());
            if !has_object && (is_all_there_is || analysis.resources.is_empty()) {
                let status = if is_all_there_is { Status::Failed } else { Status::NotChecked };
                return unchecked(target, status, "it holds no Kubernetes object".into());
            }
        }
        let sifted = match self.examiner.examine(render, &mut target) {
            Ok(sifted) => sifted,
            Err(error) => {
                return unchecked(target, Status::Failed, mask.name(&format!("{error:#}")));
            }
        };
        if report.shows_output() {
            target.output =
                ShownDocument::all_in(analysis, &sifted.findings, self.plan.is_single(), &mask);
        }
        let target = target.with_configs(analysis, &mask).with_findings(&sifted.findings, &mask);
        let ignores = IgnoreUse::of(sifted, &if_unused, &mask);
        (target, if analysis.renders() { ignores } else { ignores.in_doubt() })
    }

    /// What Helm would refuse too is a finding. Anything else kept helmloupe from its job.
    fn not_loaded(&self, job: &Job, mut target: Target, error: LoadError) -> Outcome {
        let mask = self.examiner.report.mask(None);
        if error.kind != LoadErrorKind::Invalid {
            let reason = reason(&error.message, &error.span, &mask);
            return (target.with_status(Status::Failed, reason), IgnoreUse::default());
        }
        // The name in Chart.yaml may be what cannot be read.
        let folder = job.path.canonicalize().ok();
        target.chart = folder.and_then(|it| Some(mask.name(&it.file_name()?.to_string_lossy())));
        let sifted =
            self.examiner.setup.policy().apply(vec![TemplateFailed::finding(&error.into())]);
        (target.with_findings(&sifted.findings, &mask), IgnoreUse::of(sifted, &[], &mask))
    }
}

/// What keeps a render from being judged at all.
pub fn obstacle(job: &Job, render: &Render<'_>) -> Option<(Status, RenderError)> {
    for (_, manifest) in render.analysis.manifests() {
        if let Some(error) = manifest.reading.error.as_ref().filter(|it| it.is_past_a_limit()) {
            let span = manifest.text.written_at(error.range.clone());
            let error = RenderError::new(ErrorKind::Limit, error.message.clone(), span);
            return Some((Status::Failed, error));
        }
    }
    let errors = &render.analysis.rendered.as_ref()?.errors;
    let of_kind = |kind| errors.iter().find(|error| error.kind == kind);
    if let Some(error) = of_kind(ErrorKind::Limit) {
        return Some((Status::Failed, error.clone()));
    }
    // A chart that was only found may need values that nobody has given, unless it is broken anyway.
    let lacks_value = |error: &&RenderError| {
        error.kind == ErrorKind::Schema && error.message.to_str().contains("missing propert")
    };
    let asks = of_kind(ErrorKind::Refused).or_else(|| errors.iter().find(lacks_value));
    let asks = asks.filter(|_| !render.environment.is_declared);
    let excuse = of_kind(ErrorKind::Library).or(asks);
    let is_excused = job.was_found && of_kind(ErrorKind::Parse).is_none();
    excuse.filter(|_| is_excused).map(|error| (Status::NotChecked, error.clone()))
}

/// An error on one line.
pub fn reason(message: &Text, span: &Option<Span>, mask: &Mask<'_>) -> String {
    const LONGEST: usize = 240;
    let words = mask.text(message).split_whitespace().collect::<Vec<_>>().join(" ");
    let cut = words.floor_char_boundary(LONGEST);
    let place = span.as_ref().map(|span| format!(" ({})", mask.name(&span.to_string())));
    let more = if cut < words.len() { "…" } else { "" };
    format!("{}{more}{}", &words[..cut], place.unwrap_or_default())
}
