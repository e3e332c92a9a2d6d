//! One release, loaded and rendered: either there is something to judge, or a reason why not.

use helmloupe_analysis::Analysis;
use helmloupe_helm::render::ErrorKind;
use helmloupe_lint::check::move_to_users_file;
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::TemplateFailed;
use helmloupe_project::{
    Aim, Analysed, ChartRef, Loaded, Problem, ProblemKind, Project, Release, Survey,
};
use helmloupe_report::{Mask, Status, Target};
use helmloupe_text::Span;

use crate::target::{reason, target_of};

pub struct Examination {
    pub analysis: Option<Analysis>,
    /// What keeps the rules from judging it.
    pub obstacle: Option<Obstacle>,
    /// What is known to be wrong before any rule has run.
    pub findings: Vec<Finding>,
}

pub struct Obstacle {
    /// `Checked` where the verdict is that it does not load.
    pub status: Status,
    pub problem: Problem,
}

impl Examination {
    pub fn of(project: &Project, survey: &Survey, release: &Release, aim: Aim) -> Self {
        let (analysed, problems) = project.analyse_once_more(survey, release, aim);
        Self::new(release, analysed, problems)
    }

    /// `earlier` only saves time.
    pub fn after(earlier: Option<&Analysis>, release: &Release, loaded: Loaded) -> Self {
        Self::new(
            release,
            loaded.input.map(|input| release.analyse(input, earlier)),
            loaded.problems,
        )
    }

    fn new(release: &Release, analysed: Option<Analysed>, mut problems: Vec<Problem>) -> Self {
        let (analysis, mut obstacle) = match analysed {
            Some(Analysed { analysis, lack }) => {
                problems.extend(lack.into_iter().chain(past_a_limit(&analysis)));
                let library = library(release, &analysis, &mut problems);
                (Some(analysis), library)
            }
            None => (None, None),
        };
        let status = |problem: &Problem| match problem.kind {
            ProblemKind::Unusable => Status::Failed,
            ProblemKind::NotChecked => Status::NotChecked,
            _ => Status::Checked,
        };
        let stopping = problems.iter().filter(|problem| problem.stops());
        if let Some(problem) = stopping.min_by_key(|it| std::cmp::Reverse(status(it) as u8)) {
            obstacle = Some(Obstacle { status: status(problem), problem: problem.clone() });
        }
        let reported = problems.iter().filter(|problem| problem.kind != ProblemKind::Unusable);
        Self { analysis, obstacle, findings: reported.map(Problem::finding).collect() }
    }

    /// The analysis, if the rules are to judge it.
    pub fn judged(&self) -> Option<&Analysis> {
        self.analysis.as_ref().filter(|_| self.obstacle.is_none())
    }

    pub fn target(&self, project: &Project, release: &Release, mask: &Mask<'_>) -> Target {
        let target = target_of(project, release, self.analysis.as_ref());
        match &self.obstacle {
            Some(Obstacle { status, problem }) if *status != Status::Checked => {
                target.with_status(*status, reason(&problem.message, problem.span.as_ref(), mask))
            }
            _ => target,
        }
    }
}

/// For a chart that was fetched, puts each finding's main place in one of the user's files.
pub fn move_to_users_files(
    release: &Release,
    analysis: Option<&Analysis>,
    findings: &mut [Finding],
) {
    let chart = analysis.and_then(|analysis| analysis.input.chart());
    let own = chart.map(|chart| chart.chart_file()).filter(|file| file.disk_path().is_some());
    if own.is_none() && !release.is_deployed() && !matches!(release.chart, ChartRef::Remote(_)) {
        return;
    }
    let declared = release.declared.span.clone();
    // What the user named after `-f` is theirs, though it may be at a URL.
    let is_given = |span: &Span| release.given.iter().any(|it| it.name() == span.file.name());
    for finding in findings.iter_mut().filter(|it| !it.span.as_ref().is_some_and(is_given)) {
        // A dependency's own fault belongs to the entry that brings it in.
        let dependency = || {
            let (chart, file) = (chart?, finding.span.as_ref()?.file.name());
            let is_in = |name: &str| file.contains(&format!(".tgz/{name}/"));
            chart.metadata().declared().iter().find(|it| is_in(&it.name)).map(|it| it.span.clone())
        };
        let place = own.and_then(|_| dependency()).or(declared.clone());
        move_to_users_file(finding, place.as_ref());
    }
}

fn past_a_limit(analysis: &Analysis) -> Option<Problem> {
    let in_manifest = analysis.manifests().find_map(|(_, manifest)| {
        let error = manifest.reading.error.as_ref().filter(|it| it.is_past_a_limit())?;
        Some((error.message.clone(), manifest.text.written_at(error.range.clone())))
    });
    let mut errors = analysis.rendered.iter().flat_map(|rendered| &rendered.errors);
    let in_render = errors.find(|it| it.kind == ErrorKind::Limit);
    let (message, span) =
        in_manifest.or(in_render.map(|it| (it.message.clone(), it.span.clone())))?;
    Some(Problem::new(ProblemKind::Unusable, message, span))
}

/// A library chart that a search found has nothing to install, but its templates must parse.
fn library(
    release: &Release,
    analysis: &Analysis,
    problems: &mut Vec<Problem>,
) -> Option<Obstacle> {
    let errors = &analysis.rendered.as_ref().filter(|_| release.was_found)?.errors;
    let refusal = errors.iter().find(|error| error.kind == ErrorKind::Library)?;
    let broken = errors.iter().filter(|error| error.kind != ErrorKind::Library);
    problems.extend(
        broken.map(TemplateFailed::finding).map(|it| Problem::refused(it.message, it.span)),
    );
    let problem = Problem::not_checked(refusal.message.clone(), refusal.span.clone());
    Some(Obstacle { status: Status::NotChecked, problem })
}
