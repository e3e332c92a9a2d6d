//! `helmloupe render`: what `helm template` prints. Only its errors are masked, since the output
//! may be applied.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use clap::Args;

use super::console;
use super::helm_flags::release_name;
use super::project_flags::{ProjectFlags, open};
use super::render_flags::TemplateFlags;
use super::status::Status;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::Warning;
use helmloupe_helm::render::{ErrorKind, Purpose, RenderError, Rendered, evaluate, render};
use helmloupe_project::{Aim, Configuration, Loaded, Problem, ProblemKind, Release, Request};
use helmloupe_report::Mask;
use helmloupe_session::one_release;
use helmloupe_text::{SourceFile, Span, Text, write_atomically};

#[derive(Args)]
#[command(after_help = "Examples:
  helmloupe render demo ./chart -f prod.yaml --set image.tag=1.2.3
  helmloupe render demo oci://registry.example.com/charts/demo --version 1.0.0
  helmloupe render --only monitoring/grafana")]
pub struct Arguments {
    /// The release's name, if you give one, and the chart; with --only, a folder of releases
    #[arg(value_names = ["NAME", "CHART"], num_args = 1..=2, required_unless_present = "only")]
    positional: Vec<PathBuf>,
    /// Write one file for each template into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "show_only")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    flags: ProjectFlags,
    #[command(flatten)]
    template: TemplateFlags,
}

impl Arguments {
    /// As Helm knows no `.helmloupe.yaml`, it is read only if a flag asks for what it declares.
    fn request(&self, chart: &Path) -> anyhow::Result<Request> {
        let mut request = self.flags.request(&[chart.into()]);
        if let [name, _] = self.positional.as_slice() {
            let TemplateFlags { name_template, generate_name, .. } = &self.template;
            let is_named_twice =
                request.release.is_some() || name_template.is_some() || *generate_name;
            ensure!(
                !is_named_twice,
                "NAME cannot be used with --release, --name-template or --generate-name"
            );
            let name = name.to_string_lossy();
            request.release =
                Some(release_name(&name).map_err(|cause| anyhow!("{name:?}: {cause}"))?);
        }
        let is_plain = request.environment.is_none() && request.only.is_empty();
        if is_plain && matches!(request.configuration, Configuration::Nearest) {
            request.configuration = Configuration::None;
        }
        Ok(request)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let path = arguments.positional.last().map_or(Path::new("."), PathBuf::as_path);
    let project = open(Request { takes_only_charts: true, ..arguments.request(path)? })?;
    let (mut release, _) = one_release(&project, path)?;
    let from_helm = std::env::var("HELM_NAMESPACE").ok().filter(|name| !name.is_empty());
    if project.request().namespace.is_none() && !release.is_configured {
        release.namespace = from_helm.unwrap_or(release.namespace);
    }
    let Loaded { input, problems, .. } = project.load(&release, Aim::Print);
    let (stopping, others): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::stops);
    let Some(input) = input else { return refuse(&release, stopping) };
    let mut input = named(release.completed(input), arguments.template.name_template.as_deref())?;
    (input.options.purpose, input.options.now) = (Purpose::Apply, SystemTime::now());
    let (chart, values) = match &input.subject {
        Subject::Chart { chart, values } => (chart, values),
        Subject::Built { text, .. } => {
            return Ok(console::print(text.as_bytes()).map(|()| Status::Success)?);
        }
        Subject::Manifests(file) => {
            return Ok(console::print(file.bytes()).map(|()| Status::Success)?);
        }
    };
    let mut rendered = render(chart, values, &input.options);
    input.post_render(&mut rendered);
    let refusals = rendered.refusals();
    if !refusals.is_empty() {
        return Ok(explain(refusals, input));
    }
    warn(&release, &input, &rendered.warnings, &others);
    let show_only = &arguments.flags.helm.show_only;
    match &arguments.output_dir {
        Some(folder) if arguments.template.uses_release_folder => {
            write_files(&rendered, &folder.join(&input.options.release))?;
        }
        Some(folder) => write_files(&rendered, folder)?,
        None if show_only.is_empty() => console::print(rendered.printed())?,
        None => console::print(rendered.printed_only(show_only, input.options.helm)?)?,
    }
    // Freeing the trees one by one would take a good part of the run.
    std::mem::forget((project, input, rendered));
    Ok(Status::Success)
}

/// Under the name that `--name-template` gives.
fn named(mut input: Input, template: Option<&str>) -> anyhow::Result<Input> {
    if let (Some(template), Subject::Chart { chart, values }) = (template, &input.subject) {
        let options =
            helmloupe_helm::render::Options { purpose: Purpose::Apply, ..input.options.clone() };
        let name = match template.contains("{{") {
            true => {
                evaluate(chart, values, &options, &SourceFile::new("--name-template", template))
                    .map_err(|error| {
                        Problem::new(ProblemKind::Unusable, error.message, error.span)
                    })?
            }
            false => template.into(),
        };
        let name = name.to_str();
        input.options.release =
            release_name(&name).map_err(|cause| anyhow!("{name:?}: {cause}"))?;
    }
    Ok(input)
}

fn warn(release: &Release, input: &Input, warnings: &[Warning], problems: &[Problem]) {
    let mask = Mask::of_kept(&release.kept_secret, false);
    let warnings = warnings.iter().map(|it| (&it.message, &it.span));
    for (message, span) in warnings.chain(problems.iter().map(|it| (&it.message, &it.span))) {
        console::complain(&format!("warning: {}", placed(message, span.as_ref(), &mask)));
    }
    for source in release.unavailable() {
        console::complain(&format!(
            "warning: the values of {} are not at hand, and are left out",
            mask.name(source)
        ));
    }
    if (release.is_deployed() || release.is_adopted) && helmloupe_project::has_stand_ins(input) {
        console::complain(
            "warning: secrets and variables that are kept elsewhere have stand-ins; do not apply this",
        );
    }
}

/// What Helm or the deployment tool would refuse is the release's fault. Anything else is trouble.
fn refuse(release: &Release, problems: Vec<Problem>) -> anyhow::Result<Status> {
    let (mut status, mask) = (Status::Failure, Mask::of_kept(&release.kept_secret, false));
    for problem in problems {
        match problem.kind {
            ProblemKind::Unusable => return Err(problem.into()),
            ProblemKind::NotChecked => status = Status::Trouble,
            _ => {}
        }
        let said = placed(&problem.message, problem.span.as_ref(), &mask);
        let help = problem.help.map(|help| format!("\n   = help: {help}")).unwrap_or_default();
        console::complain(&format!("error: {said}{help}"));
    }
    Ok(status)
}

/// Renders again with origins, which tell the value and the template line at fault.
fn explain(plain: Vec<RenderError>, mut input: Input) -> Status {
    let limited = plain.iter().any(|error| error.kind == ErrorKind::Limit);
    input.options.purpose = Purpose::Analyse;
    let traced = (!limited).then(|| Analysis::of(input));
    let rendered = traced.as_ref().and_then(|analysis| analysis.rendered.as_ref());
    let better = rendered.map(Rendered::refusals).filter(|errors| !errors.is_empty());
    for error in better.unwrap_or(plain) {
        console::complain(&describe(&error, traced.as_ref()));
    }
    if limited { Status::Trouble } else { Status::Failure }
}

fn describe(error: &RenderError, traced: Option<&Analysis>) -> String {
    const LONGEST_CHAIN: usize = 12;
    let (mask, rendered) = (Mask::of(traced, false), traced.and_then(|it| it.rendered.as_ref()));
    let mut text = format!("error: {}", placed(&error.message, error.span.as_ref(), &mask));
    for (name, span) in error.includes.iter().take(LONGEST_CHAIN) {
        let _ = write!(text, "\n   = in `{}`, called at {span}", mask.text(name));
    }
    if error.includes.len() > LONGEST_CHAIN {
        let _ = write!(text, "\n   = and {} more calls", error.includes.len() - LONGEST_CHAIN);
    }
    if let Some(path) = error.value.as_ref().filter(|_| error.kind != ErrorKind::Schema) {
        let set_at =
            rendered.and_then(|it| it.values.at_path(path)?.origin()?.value()?.span.as_ref());
        let set_at = set_at.map(|span| format!(", set at {span}")).unwrap_or_default();
        let _ = write!(text, "\n   = value: {path}{set_at}");
    }
    text
}

/// A message, where it is, and the start of that line.
fn placed(message: &Text, span: Option<&Span>, mask: &Mask<'_>) -> String {
    const WIDEST: usize = 160;
    let message = mask.message(message, span).trim().to_owned();
    let Some(span) = span else { return message };
    let line: String = mask.line(span).chars().take(WIDEST).collect();
    format!("{message}\n  --> {span}\n   | {line}")
}

fn write_files(rendered: &Rendered, folder: &Path) -> anyhow::Result<()> {
    let fence = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let fence = fence.with_context(|| format!("cannot create {}", folder.display()))?;
    for (name, bytes) in rendered.files() {
        let path = folder.join(name);
        let real = path.ancestors().find_map(|existing| existing.canonicalize().ok());
        let inside = real.is_some_and(|real| real.starts_with(&fence));
        ensure!(inside, "{} leads outside {}", path.display(), folder.display());
        write_atomically(&path, &bytes)
            .with_context(|| format!("cannot write {}", path.display()))?;
        console::print(format!("wrote {}\n", path.display()))?;
    }
    Ok(())
}
