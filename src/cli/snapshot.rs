//! `helmloupe snapshot`: compares renders with their approved output, or approves them.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;

use super::Status;
use super::check::{Job, Render, jobs, obstacle, reason};
use super::report_flags::ReportFlags;
use super::setup::{InputFlags, Setup, is_chart};
use helmloupe_analysis::Analysis;
use helmloupe_helm::chart::{LoadError, LoadErrorKind};
use helmloupe_lint::check::{self};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::TemplateFailed;
use helmloupe_project::Environment;
use helmloupe_report::{Approval, Comparison, Mask, Report, ShownFinding, Target};
use helmloupe_session::snapshot::{Approved, Header, KEY_VARIABLE, Key, Store, Verdict};
use helmloupe_text::cores;
use helmloupe_text::typed_name;

const EXAMPLES: &str = "Examples:
  helmloupe snapshot --update                 approve every chart below the working folder
  helmloupe snapshot                          exit 1 if any has drifted
  helmloupe snapshot ./web -f prod.yaml --update

With a key in HELMLOUPE_SNAPSHOT_KEY, a changed secret counts as drift too.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A chart's folder or .tgz, or a folder to search for charts [default: .]
    #[arg(value_name = "CHART")]
    charts: Vec<PathBuf>,
    /// Write the snapshots, and delete the stale ones
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: InputFlags,
}

/// The snapshots below the working folder, as this run's flags see them.
pub struct Snapshots<'a> {
    store: Store,
    setup: &'a Setup,
}

/// What became of one render.
struct Outcome {
    target: Target,
    /// Its snapshot, if it got that far.
    path: Option<PathBuf>,
    /// `None` unless it was approved.
    was_written: Option<bool>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let setup = Setup::new(&arguments.flags)?;
    let flags = arguments.report.under(&setup.settings);
    let snapshots = Snapshots::open(&setup)?;
    // With values or an environment, the run is about one snapshot of a chart and not about all.
    let is_narrow = setup.has_values() || setup.flags.environment.is_some();
    let scope =
        if arguments.charts.is_empty() { &[PathBuf::from(".")][..] } else { &arguments.charts };
    let mut known = if is_narrow { Vec::new() } else { snapshots.store.all()? };
    known.retain(|approved| scope.iter().any(|path| snapshots.store.is_below(approved, path)));

    let mut renders = Vec::new();
    let jobs = jobs(&arguments.charts, &setup)?;
    for job in &jobs {
        let environments = match is_narrow {
            true if setup.flags.environment.is_none() => job.environments.clone(),
            true => vec![setup.environment(&job.path)?],
            false => snapshots.environments(&job.path, &known),
        };
        renders.extend(environments.into_iter().map(|environment| (job, environment)));
    }
    let visit = |(job, environment): &(&Job, Environment)| {
        snapshots.visit(job, environment, arguments.update, &flags)
    };
    let outcomes = cores::map_long(&renders, visit);

    known.retain(|approved| outcomes.iter().all(|it| it.path.as_ref() != Some(&approved.path)));
    let (mut loose, mut deleted) = (Vec::new(), Vec::new());
    for approved in &known {
        match snapshots.staleness(approved) {
            Some(_) if arguments.update => {
                deleted.push(snapshots.store.remove(approved).map(|()| &approved.path)?)
            }
            stale => loose.push(stale.unwrap_or_else(|| approved.passed_over())),
        }
    }
    let mask = flags.mask(None);
    let name = |path: &PathBuf| mask.name(&typed_name(path));
    let approved = |is_new| {
        let outcomes = outcomes.iter().filter(|it| it.was_written == Some(is_new));
        outcomes.flat_map(|it| &it.path).map(name).collect()
    };
    let approval = arguments.update.then(|| Approval {
        written: approved(true),
        unchanged: approved(false),
        deleted: deleted.into_iter().map(name).collect(),
    });
    let targets = outcomes.into_iter().map(|it| it.target).collect();
    flags.print(&Report { approval, ..Report::with_loose(targets, snapshots.shown(loose, &flags)) })
}

impl<'a> Snapshots<'a> {
    pub fn open(setup: &'a Setup) -> anyhow::Result<Self> {
        let key = std::env::var_os(KEY_VARIABLE).and_then(|key| Key::new(key.as_encoded_bytes()));
        Ok(Self {
            store: Store::new(Path::new("."), key).context("cannot find the working folder")?,
            setup,
        })
    }

    /// For `--check`: the findings of comparing a render with its snapshot, if it has one.
    pub fn check(
        &self,
        render: &Render<'_>,
        target: &mut Target,
        mask: &Mask<'_>,
    ) -> anyhow::Result<Vec<Finding>> {
        if !self.store.exists() || !render.analysis.renders() {
            return Ok(Vec::new());
        }
        let Verdict { findings, drift } =
            self.store.compare_if_approved(render.analysis, &self.header(render))?;
        target.comparison = drift.map(|drift| Comparison::of_changes(&drift.pairs(), mask));
        Ok(findings)
    }

    /// A finding for each stale snapshot.
    pub fn stale(&self, flags: &ReportFlags) -> anyhow::Result<Vec<ShownFinding>> {
        let all = self.store.all()?;
        Ok(self.shown(all.iter().filter_map(|approved| self.staleness(approved)).collect(), flags))
    }

    fn shown(&self, findings: Vec<Finding>, flags: &ReportFlags) -> Vec<ShownFinding> {
        let findings = self.setup.policy().apply(findings).findings;
        findings.iter().map(|finding| ShownFinding::of(finding, &flags.mask(None))).collect()
    }

    fn staleness(&self, approved: &Approved) -> Option<Finding> {
        self.store.staleness(approved, |chart| {
            self.setup.environments(chart).iter().map(name_of).collect()
        })
    }

    fn header(&self, render: &Render<'_>) -> Header {
        // Values from the command line make another snapshot than the environment's own.
        let name = name_of(render.environment).filter(|_| !self.setup.has_values());
        self.store.header(render.path, name.as_deref(), render.analysis)
    }

    /// Those that a chart has, and one for each snapshot that was made of it with `-f`.
    fn environments(&self, chart: &Path, known: &[Approved]) -> Vec<Environment> {
        let mut all = if is_chart(chart) {
            self.setup.environments(chart)
        } else {
            self.setup.defaults(chart)
        };
        let real = |files: &[PathBuf]| {
            files.iter().map(|file| file.canonicalize().ok()).collect::<Vec<_>>()
        };
        for approved in known {
            let Some(values) = self.store.values_of(approved, chart) else { continue };
            if all.iter().all(|it| real(&it.values) != real(&values)) {
                all.push(repeating(&approved.header, values));
            }
        }
        all
    }

    fn visit(
        &self,
        job: &Job,
        environment: &Environment,
        update: bool,
        flags: &ReportFlags,
    ) -> Outcome {
        let name = if job.path == Path::new(".") { ".".into() } else { typed_name(&job.path) };
        let target = Target::new(&name, environment.label().as_deref());
        let analysis =
            match self.setup.load(&job.path).and_then(|it| self.setup.input(&it, environment)) {
                Ok(input) => Analysis::of(input),
                Err(error) => {
                    return Outcome {
                        target: not_loaded(target, error, flags),
                        path: None,
                        was_written: None,
                    };
                }
            };
        let render = Render { path: &job.path, environment, analysis: &analysis };
        let (mask, header) = (flags.mask(Some(&analysis)), self.header(&render));
        let (path, target) = (self.store.path_of(&header), target.of_input(&analysis.input));
        // A chart that has a snapshot once rendered, so it has no excuse.
        let obstacle = obstacle(job, &render)
            .filter(|(status, _)| *status == helmloupe_report::Status::Failed || !path.exists());
        let mut was_written = None;
        let judged = match obstacle {
            Some((status, error)) => {
                Ok(target.clone().with_status(status, reason(&error.message, &error.span, &mask)))
            }
            None if !analysis.renders() => {
                let findings = check::check_rules(&analysis, |page| page.family() == "render");
                Ok(target.clone().with_findings(&findings, &mask))
            }
            None if update => self.store.approve(&analysis, &header).map(|is_new| {
                was_written = Some(is_new);
                target.clone()
            }),
            None => self
                .store
                .compare(&analysis, &header)
                .map(|it| self.with_verdict(target.clone(), it, &mask)),
        };
        let target = judged.unwrap_or_else(|error| {
            target.with_status(helmloupe_report::Status::Failed, mask.name(&error.to_string()))
        });
        Outcome { target, path: Some(path), was_written }
    }

    fn with_verdict(&self, target: Target, verdict: Verdict, mask: &Mask<'_>) -> Target {
        let comparison = verdict.drift.map(|drift| Comparison::of_changes(&drift.pairs(), mask));
        let findings = self.setup.policy().apply(verdict.findings).findings;
        target.with_comparison(comparison.unwrap_or_default()).with_findings(&findings, mask)
    }
}

/// What Helm would refuse too is a finding. Anything else kept helmloupe from its job.
fn not_loaded(target: Target, error: LoadError, flags: &ReportFlags) -> Target {
    let mask = flags.mask(None);
    match error.kind {
        LoadErrorKind::Invalid => {
            target.with_findings(&[TemplateFailed::finding(&error.into())], &mask)
        }
        _ => target.with_status(
            helmloupe_report::Status::Failed,
            reason(&error.message, &error.span, &mask),
        ),
    }
}

/// `prod`, or `prod@v1.33` where it is one of several Kubernetes versions.
fn name_of(environment: &Environment) -> Option<String> {
    match environment.kube_version.as_ref().filter(|_| environment.label() != environment.name) {
        Some(version) => {
            Some(format!("{}@{version}", environment.name.as_deref().unwrap_or("default")))
        }
        None => environment.name.clone(),
    }
}

/// The environment in which a snapshot was made.
fn repeating(header: &Header, values: Vec<PathBuf>) -> Environment {
    let mut environment = Environment::default();
    environment.name = header.values.last().cloned();
    environment.values = values;
    environment.release = Some(header.release.clone());
    environment.namespace = Some(header.namespace.clone());
    environment.helm = Some(header.rendered_by());
    environment.kube_version =
        header.kube_version.as_ref().and_then(|version| version.parse().ok());
    environment
}
