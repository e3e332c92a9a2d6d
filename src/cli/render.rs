//! `helmloupe render`: what `helm template` prints. Nothing is masked, since it may be applied.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use clap::Args;

use super::helm_flags::{HelmFlags, release_name};
use super::{Status, console};
use helmloupe_helm::chart::{Chart, LoadError, LoadErrorKind, UserValues};
use helmloupe_helm::render::{ErrorKind, Options, Purpose, RenderError, Rendered, render};
use helmloupe_text::cores;
use helmloupe_text::{Span, write_atomically};

#[derive(Args)]
#[command(
    allow_missing_positional = true,
    after_help = "Examples:
  helmloupe render demo ./chart -f prod.yaml --set image.tag=1.2.3
  helmloupe render ./chart-1.0.0.tgz --helm 3 -s templates/service.yaml"
)]
pub struct Arguments {
    /// The release's name
    #[arg(conflicts_with = "release")]
    name: Option<String>,
    /// A chart's folder or .tgz
    chart: PathBuf,
    /// Write one file for each template into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "show_only")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    flags: HelmFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let flags = &arguments.flags;
    let mut options =
        Options { purpose: Purpose::Apply, now: SystemTime::now(), ..flags.options()? };
    if let Some(name) = &arguments.name {
        options.release = release_name(name).map_err(|cause| anyhow!("{name:?}: {cause}"))?;
    }
    let (chart, user) =
        match cores::join(|| flags.load_chart(&arguments.chart), || flags.user_values()) {
            (Ok(chart), Ok(user)) => (chart, user),
            (Err(error), _) | (_, Err(error)) => return refuse_input(error),
        };
    let rendered = render(&chart, &user, &options);
    let refusals = rendered.refusals();
    if !refusals.is_empty() {
        return Ok(explain(refusals, &chart, &user, options));
    }
    for warning in &rendered.warnings {
        console::complain(&format!(
            "warning: {}{}",
            warning.message.to_str(),
            place(warning.span.as_ref())
        ));
    }
    match &arguments.output_dir {
        Some(folder) => write_files(&rendered, folder)?,
        None if flags.show_only.is_empty() => console::print(rendered.printed())?,
        None => console::print(rendered.printed_only(&flags.show_only, options.helm)?)?,
    }
    // Freeing the trees one by one would take a good part of the run.
    std::mem::forget((chart, rendered));
    Ok(Status::Success)
}

fn refuse_input(error: LoadError) -> anyhow::Result<Status> {
    ensure!(error.kind == LoadErrorKind::Invalid, error);
    console::complain(&describe(&error.into(), None));
    Ok(Status::Failure)
}

/// Renders again with origins, which tell the value and the template line at fault.
fn explain(
    plain: Vec<RenderError>,
    chart: &Arc<Chart>,
    user: &UserValues,
    options: Options,
) -> Status {
    let limited = plain.iter().any(|error| error.kind == ErrorKind::Limit);
    let options = Options { purpose: Purpose::Analyse, ..options };
    let traced = (!limited).then(|| render(chart, user, &options));
    let better = traced.as_ref().map(Rendered::refusals).filter(|errors| !errors.is_empty());
    for error in better.unwrap_or(plain) {
        console::complain(&describe(&error, traced.as_ref()));
    }
    if limited { Status::Trouble } else { Status::Failure }
}

fn describe(error: &RenderError, rendered: Option<&Rendered>) -> String {
    const LONGEST_CHAIN: usize = 12;
    let mut text =
        format!("error: {}{}", error.message.to_str().trim(), place(error.span.as_ref()));
    for (name, span) in error.includes.iter().take(LONGEST_CHAIN) {
        let _ = write!(text, "\n   = in `{}`, called at {span}", name.to_str());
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

/// Where it is, and the start of that line.
fn place(span: Option<&Span>) -> String {
    const WIDEST: usize = 160;
    let Some(span) = span else { return String::new() };
    let line = String::from_utf8_lossy(&span.file.bytes()[span.file.line_range(span.start().line)]);
    format!("\n  --> {span}\n   | {}", line.chars().take(WIDEST).collect::<String>())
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
