//! `--baseline` and `--update-baseline`.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;

use crate::cli::console;
use crate::cli::setup::Setup;
use helmloupe_lint::check::FailOn;
use helmloupe_lint::finding::Severity;
use helmloupe_report::{Baseline, Report, ShownFinding, counted};
use helmloupe_text::{SourceFile, write_atomically};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Baseline, for --check")]
pub struct BaselineFlags {
    /// Report only the findings that are not in this file
    #[arg(long, value_name = "FILE", requires = "check")]
    baseline: Option<PathBuf>,
    /// Accept today's findings, by writing them to the baseline
    #[arg(long, requires = "check")]
    update_baseline: bool,
    /// Report every finding, although the configuration names a baseline
    #[arg(long, requires = "check", conflicts_with_all = ["baseline", "update_baseline"])]
    no_baseline: bool,
}

/// The baseline of a run, read before the work starts so that a fault in it is told at once.
pub struct Accepted {
    path: PathBuf,
    baseline: Baseline,
    update: bool,
}

impl Accepted {
    pub fn load(flags: &BaselineFlags, setup: &Setup) -> anyhow::Result<Option<Self>> {
        let update = flags.update_baseline;
        let path = match (&flags.baseline, setup.settings.baseline()) {
            (Some(path), _) => path.clone(),
            (None, Some(path)) if !flags.no_baseline => setup.admit(&path).map(|()| path)?,
            _ if update => {
                bail!("--update-baseline needs --baseline FILE, or `baseline` in .helmloupe.yaml")
            }
            _ => return Ok(None),
        };
        let baseline = match SourceFile::read(&path) {
            Ok(file) if update && file.bytes().is_empty() => Ok(Baseline::default()),
            Ok(file) => Baseline::parse(file.bytes()).map_err(anyhow::Error::from),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            Err(_) if update => Ok(Baseline::default()),
            Err(_) => bail!("there is no baseline {}; --update-baseline writes it", path.display()),
        };
        let baseline = baseline.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(Self { path, baseline, update }))
    }

    pub fn apply(
        mut self,
        report: &mut Report,
        is_whole: bool,
        fail_on: FailOn,
    ) -> anyhow::Result<()> {
        let name = self.path.display();
        if self.update {
            let counts = |it: &ShownFinding| {
                it.severity > Severity::Note || fail_on.is_reached_by(it.severity)
            };
            self.baseline.update(report, is_whole, counts);
            write_atomically(&self.path, self.baseline.to_json()?.as_bytes())
                .with_context(|| format!("cannot write {name}"))?;
        }
        let stale = self.baseline.apply(report);
        if stale > 0 {
            let stale = counted(stale, "finding");
            console::complain(&format!(
                "note: {name} still has {stale} that this run does not; --update-baseline tidies it"
            ));
        }
        Ok(())
    }
}
