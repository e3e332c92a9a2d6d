//! What a user asks about a scene, where the answer takes renders of its own.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::render;
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::{compare, probe};
use helmloupe_project::Problem;
use helmloupe_report::{Comparison, Mask, ShownFinding};
use helmloupe_session::Buffers;
use helmloupe_session::Workbench;
use helmloupe_text::{SourceFile, Text, ValuePath};

pub enum Request {
    Evaluate(String),
    Probe(ValuePath, Vec<Finding>),
    Fix(Box<Finding>),
    Compare(Before),
}

/// The state that the sandbox is compared with.
pub struct Before {
    pub saved: Vec<Arc<SourceFile>>,
    /// `None` for the files as they are on disk.
    pub revision: Option<String>,
    pub reveals_secrets: bool,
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
    Fixed(Option<Fix>),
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
        let own = |input| self.analysis.again(input);
        match self.request {
            Request::Evaluate(expression) => Answer::Evaluated(evaluate(&input, &expression)),
            Request::Probe(path, known) => {
                let settings = probe::Settings { only: Some(path.clone()), ..Default::default() };
                let probe::Probed { findings, coverage } =
                    probe::run(&own(input), &known, &settings);
                let findings = workbench.policy().apply(findings).findings;
                Answer::Probed { path, findings, renders: coverage.renders }
            }
            Request::Fix(finding) => {
                Answer::Fixed(workbench.fix((self.release, &self.buffers), &own(input), &finding))
            }
            Request::Compare(before) => before
                .compare(workbench, self.release, &own(input))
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
    ) -> Result<Answer, Problem> {
        let (revision, cancel) = (self.revision.as_deref(), &after.input.options.cancel);
        let nothing =
            || Analysis::of(after.input.with_subject(Subject::Manifests(SourceFile::new("", ""))));
        let before = workbench
            .analyse_before(release, revision, self.saved, cancel)?
            .unwrap_or_else(nothing);
        let compared = compare::compare(&before, after, &workbench.policy());
        let mask = Mask::of_both(&before, after, self.reveals_secrets);
        Ok(Answer::Compared {
            with: self.revision.unwrap_or("the files on disk".into()),
            comparison: Comparison::of(&compared, &mask),
            new: compared.new.iter().map(|finding| ShownFinding::of(finding, &mask)).collect(),
        })
    }
}
