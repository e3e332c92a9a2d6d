//! What a user asks about a scene, where the answer takes renders of its own.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::model::Look;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::render;
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::rules::UnusedValue;
use helmloupe_lint::{compare, probe};
use helmloupe_project::Problem;
use helmloupe_report::{Comparison, Mask, ShownFinding};
use helmloupe_session::{Buffers, Verdict, Workbench};
use helmloupe_text::{SourceFile, Text, ValuePath};

#[derive(Clone)]
pub enum Request {
    Evaluate(String),
    Probe(ValuePath, Vec<Finding>),
    Compare(Before, Look),
    /// The same probe after an edit.
    ProbeAgain(ValuePath, Vec<Finding>),
    /// The finding, and its place in the list.
    Fix(usize, Box<Finding>),
    /// Another release, under these edits.
    Check(usize, Buffers),
}

/// The state that the editor is compared with.
#[derive(Clone)]
pub enum Before {
    Saved(Buffers),
    /// The same values with the chart that the release names.
    OwnVersion(Buffers),
    Revision(String),
    Start(Arc<Analysis>),
}

/// What `r` would do about a finding.
#[derive(Clone)]
pub struct Offer {
    pub fix: Fix,
    /// Whether it renames a key to one that may not have been meant.
    pub is_guess: bool,
}

pub struct Task {
    /// Of the render that it is about. An answer about an older one is dropped.
    pub serial: u64,
    /// The release that it is of, and what was in the editor.
    pub release: usize,
    pub buffers: Buffers,
    pub analysis: Arc<Analysis>,
    pub request: Request,
}

pub enum Answer {
    /// What the expression prints, or why it fails.
    Evaluated(Result<Text, Text>),
    Probed {
        path: ValuePath,
        findings: Vec<Finding>,
        renders: usize,
    },
    ProbedAgain(Vec<Finding>),
    Fixed(usize, Option<Offer>),
    Checked(usize, Verdict),
    Compared {
        with: String,
        comparison: Comparison,
        new: Vec<ShownFinding>,
    },
    Failed(Text),
}

impl Task {
    pub fn run(self, workbench: &Workbench, cancel: &Arc<AtomicBool>) -> Answer {
        let mut input = self.analysis.input.clone();
        input.options.cancel = Arc::clone(cancel);
        // The scene's own analysis would take its experiments for cancelled at the next key.
        let own = || self.analysis.again(input.clone());
        let probe = |path: &ValuePath, known: &[Finding]| {
            let settings = probe::Settings { only: Some(path.clone()), ..Default::default() };
            let probe::Probed { findings, coverage } = probe::run(&own(), known, &settings);
            (workbench.policy().apply(findings).findings, coverage.renders)
        };
        match self.request {
            Request::Evaluate(expression) => Answer::Evaluated(evaluate(&input, &expression)),
            Request::Probe(path, known) => {
                let (findings, renders) = probe(&path, &known);
                Answer::Probed { path, findings, renders }
            }
            Request::ProbeAgain(path, known) => Answer::ProbedAgain(probe(&path, &known).0),
            Request::Fix(at, finding) => {
                let proven = workbench.fix((self.release, &self.buffers), &own(), &finding);
                let guess =
                    || UnusedValue::guess(&finding).map(|fix| Offer { fix, is_guess: true });
                Answer::Fixed(at, proven.map(|fix| Offer { fix, is_guess: false }).or_else(guess))
            }
            Request::Check(release, edits) => {
                Answer::Checked(release, workbench.verdict(release, &edits, cancel))
            }
            Request::Compare(before, look) => before
                .compare(workbench, self.release, &own(), look)
                .unwrap_or_else(|error| Answer::Failed(error.message)),
        }
    }
}

fn evaluate(input: &Input, expression: &str) -> Result<Text, Text> {
    let Subject::Chart { chart, values } = &input.subject else {
        return Err("plain manifests have no templates".into());
    };
    let template = if expression.contains("{{") {
        expression.into()
    } else {
        format!("{{{{ {expression} }}}}")
    };
    let source = SourceFile::new("expression", template);
    render::evaluate(chart, values, &input.options, &source).map_err(|error| error.message)
}

impl Before {
    fn compare(
        self,
        workbench: &Workbench,
        release: usize,
        after: &Analysis,
        look: Look,
    ) -> Result<Answer, Problem> {
        let cancel = &after.input.options.cancel;
        let analyse = |revision, files| workbench.analyse_before(release, revision, files, cancel);
        let (with, before) = match &self {
            Self::Saved(files) => ("the saved files", analyse(None, files)?),
            Self::OwnVersion(files) => ("the release's own version", analyse(None, files)?),
            Self::Revision(name) => (name.as_str(), analyse(Some(name), &Buffers::default())?),
            Self::Start(start) => {
                let mut input = start.input.clone();
                input.options.cancel = Arc::clone(cancel);
                ("the start of the session", Some(start.again(input)))
            }
        };
        let nothing =
            || Analysis::of(after.input.with_subject(Subject::Manifests(SourceFile::new("", ""))));
        let before = before.unwrap_or_else(nothing);
        let compared = compare::compare(&before, after, &workbench.policy());
        let mask = Mask::of_both(&before, after, look.reveals_secrets);
        Ok(Answer::Compared {
            with: with.into(),
            comparison: Comparison::of(&compared, &mask),
            new: compared.new.iter().map(|finding| ShownFinding::of(finding, &mask)).collect(),
        })
    }
}
