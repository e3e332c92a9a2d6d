//! `helmloupe diff`: what a change does, to manifests and to the configs inside them.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{ArgGroup, Args};

use super::Status;
use super::check::reason;
use super::helm_flags::read;
use super::report_flags::ReportFlags;
use super::setup::{InputFlags, Setup};
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::{LoadError, LoadErrorKind};
use helmloupe_helm::render::ErrorKind;
use helmloupe_lint::compare;
use helmloupe_lint::rules::TemplateFailed;
use helmloupe_project::git;
use helmloupe_report::{Comparison, Mask, Report, ShownDocument, Target};
use helmloupe_text::cores;
use helmloupe_text::typed_name;

const EXAMPLES: &str = "Examples:
  helmloupe diff ./web -f new.yaml --before-values old.yaml
  helmloupe diff ./web -f prod.yaml --before-ref origin/main --format markdown
  helmloupe diff web-2.0.0.tgz -f prod.yaml --before-chart web-1.9.0.tgz
  helm get manifest web | helmloupe diff ./web --release web -f prod.yaml --before-manifests -";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("before").required(true).multiple(true))]
pub struct Arguments {
    /// The state after: a chart's folder or .tgz, or a file of manifests
    #[arg(default_value = ".")]
    chart: PathBuf,
    /// The values before, in place of -f and --set; /dev/null for the chart's defaults
    #[arg(long, value_name = "FILE", value_delimiter = ',', group = "before")]
    before_values: Vec<PathBuf>,
    /// The chart before
    #[arg(long, value_name = "PATH", group = "before")]
    before_chart: Option<PathBuf>,
    /// The git revision that has the chart and the values files before
    #[arg(long, value_name = "GIT_REF", group = "before")]
    before_ref: Option<String>,
    /// The manifests before, as `helm get manifest` prints them; - for standard input
    #[arg(long, value_name = "FILE", group = "before")]
    #[arg(conflicts_with_all = ["before_values", "before_chart", "before_ref"])]
    before_manifests: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: InputFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let setup = Setup::new(&arguments.flags)?;
    let flags = arguments.report.under(&setup.settings);
    let environment = setup.environment(&arguments.chart)?;
    let name =
        if arguments.chart == Path::new(".") { ".".into() } else { typed_name(&arguments.chart) };
    let target = Target::new(&name, environment.label().as_deref());
    let target = match setup.load(&arguments.chart).and_then(|it| setup.input(&it, &environment)) {
        Ok(after) => match arguments.before(&setup, &after) {
            Ok(before) => compared(before, after, &setup, &flags, target),
            Err(error) => bail!(
                "the state before: {}",
                reason(&error.message, &error.span, &flags.mask(None))
            ),
        },
        Err(error) if error.kind == LoadErrorKind::Invalid => {
            target.with_findings(&[TemplateFailed::finding(&error.into())], &flags.mask(None))
        }
        Err(error) => return Err(error.into()),
    };
    flags.print(&Report::of(vec![target]))
}

impl Arguments {
    /// The state after, with each part replaced that a flag names.
    fn before(&self, setup: &Setup, after: &Input) -> Result<Input, LoadError> {
        if let Some(path) = &self.before_manifests {
            return Ok(after.with_subject(Subject::Manifests(read(path)?)));
        }
        let mut before = match &self.before_ref {
            Some(revision) => git::input_at(after, revision)?,
            None => after.clone(),
        };
        let Subject::Chart { chart, values } = &mut before.subject else {
            return match after.chart() {
                // The chart is not in that revision.
                Some(_) => Ok(before),
                None if self.before_chart.is_none() && self.before_values.is_empty() => Ok(before),
                None => {
                    Err(unusable("manifests are compared with --before-manifests or --before-ref"))
                }
            };
        };
        if let Some(path) = &self.before_chart {
            *chart = setup.flags.helm.load_chart(path)?;
        }
        if !self.before_values.is_empty() {
            *values = Default::default();
            self.before_values.iter().try_for_each(|path| values.push_file(read(path)?))?;
        }
        Ok(before)
    }
}

fn unusable(message: &str) -> LoadError {
    LoadError { kind: LoadErrorKind::Unusable, message: message.into(), span: None }
}

fn compared(
    before: Input,
    after: Input,
    setup: &Setup,
    flags: &ReportFlags,
    target: Target,
) -> Target {
    cores::engage();
    let (before, after) = cores::join(|| Analysis::of(before), || Analysis::of(after));
    let mask = Mask::of_both(&before, &after, flags.show_secrets);
    let mut target = target.of_input(&after.input);
    let compared = compare::compare(&before, &after, setup.policy());
    if flags.shows_output() {
        target.output = ShownDocument::all_in(&after, &compared.new, true, &mask);
    }
    let target = target.with_findings(&compared.new, &mask);
    let refusal =
        [("after", &after), ("before", &before)].into_iter().find(|(_, it)| !it.renders());
    let Some((which, broken)) = refusal else {
        return target.with_comparison(Comparison::of(&compared, &mask));
    };
    let errors = broken.rendered.iter().flat_map(|rendered| rendered.refusals());
    let why = errors.take(1).map(|it| (it.kind, reason(&it.message, &it.span, &mask))).next();
    let (kind, why) = why.unwrap_or_else(|| (ErrorKind::Failed, broken_manifest(broken, &mask)));
    // Without a new finding to fail the run, it must not pass as if nothing had changed.
    let is_reported =
        which == "after" && compared.new.iter().any(|it| it.is_loud()) && kind != ErrorKind::Limit;
    let status = if is_reported {
        helmloupe_report::Status::NotChecked
    } else {
        helmloupe_report::Status::Failed
    };
    target.with_status(
        status,
        format!("nothing is compared, as the state {which} does not render: {why}"),
    )
}

fn broken_manifest(analysis: &Analysis, mask: &Mask<'_>) -> String {
    let mut errors =
        analysis.manifests().filter_map(|(_, it)| Some((it, it.reading.error.as_ref()?)));
    let why = errors.next().map(|(manifest, error)| {
        reason(&error.message, &manifest.text.written_at(error.range.clone()), mask)
    });
    why.unwrap_or_default()
}
