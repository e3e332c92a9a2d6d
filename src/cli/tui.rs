//! `helmloupe [CHART]`: the TUI.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{bail, ensure};

use super::report_flags::ReportFlags;
use super::setup::{InputFlags, Setup};
use super::{Status, console};
use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::{LoadError, LoadErrorKind};
use helmloupe_lint::check::Policy;
use helmloupe_project::Environment;
use helmloupe_text::SourceFile;
use helmloupe_tui::{Ended, Ending, Project, Settings};

pub fn run(inputs: &[PathBuf], flags: &InputFlags, report: &ReportFlags) -> anyhow::Result<Status> {
    ensure!(
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "the TUI needs a terminal; give --check to print the findings instead"
    );
    let path = match inputs {
        [] => Path::new("."),
        [path] => path,
        _ => bail!("the TUI opens one chart at a time; --check takes several"),
    };
    let project = Opened::new(path, flags)?;
    // What Helm would refuse too is shown as a finding, and can be put right while the TUI runs.
    let loaded = match project.load() {
        Err(error) if error.kind != LoadErrorKind::Invalid => return Err(error.into()),
        loaded => loaded.ok(),
    };
    let settings =
        Settings { has_colour: report.has_colour(), reveals_secrets: report.show_secrets };
    let Ended { how, rescued } = helmloupe_tui::run(Arc::new(project), loaded, settings)?;
    for (name, copy) in rescued {
        console::complain(&format!("your unsaved version of {name} is in {}", copy.display()));
    }
    match how {
        Ending::Quit => Ok(Status::Success),
        Ending::Failed(error) => Err(error.into()),
        Ending::Signal(signal) => {
            signal_hook::low_level::emulate_default_handler(signal)?;
            Ok(Status::Trouble)
        }
    }
}

struct Opened {
    path: PathBuf,
    /// The files after `-f`. The sandbox reads them, and a pipe can be read only once.
    given: Vec<PathBuf>,
    environments: Vec<Environment>,
    names: Vec<String>,
    /// And when its configuration was last written.
    setup: Mutex<(Arc<Setup>, Option<SystemTime>)>,
}

impl Opened {
    fn new(path: &Path, flags: &InputFlags) -> anyhow::Result<Self> {
        let mut flags = flags.clone();
        let given = std::mem::take(&mut flags.helm.values);
        let setup = Setup::new(&flags)?;
        let first = setup.environment(path)?;
        let mut environments = setup.environments(path);
        environments.retain(|other| other.label() != first.label());
        environments.insert(0, first);
        let unnamed = if given.is_empty() { "defaults" } else { "as given" };
        let names = environments.iter().map(|it| it.label().unwrap_or(unnamed.into())).collect();
        let written = written(&setup);
        let setup = Mutex::new((Arc::new(setup), written));
        Ok(Self { path: path.into(), given, environments, names, setup })
    }

    fn lock(&self) -> MutexGuard<'_, (Arc<Setup>, Option<SystemTime>)> {
        self.setup.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn setup(&self) -> Arc<Setup> {
        Arc::clone(&self.lock().0)
    }
}

fn written(setup: &Setup) -> Option<SystemTime> {
    setup.settings_file()?.metadata().and_then(|file| file.modified()).ok()
}

impl Project for Opened {
    fn path(&self) -> &Path {
        &self.path
    }

    fn settings_file(&self) -> Option<PathBuf> {
        self.setup().settings_file().map(Into::into)
    }

    fn environments(&self) -> &[String] {
        &self.names
    }

    fn files(&self, environment: usize) -> Result<Vec<PathBuf>, LoadError> {
        let (setup, own) = (self.setup(), &self.environments[environment].values);
        for path in own {
            match path.starts_with(&self.path) {
                true => super::setup::admit(setup.flags.helm.links(), &self.path, path)?,
                false => setup.admit(path)?,
            }
        }
        let own =
            own.iter().map(|path| if path == Path::new("-") { "./-".into() } else { path.clone() });
        Ok(own.chain(self.given.iter().cloned()).collect())
    }

    fn load(&self) -> Result<Subject, LoadError> {
        let (setup, known) = self.lock().clone();
        let now = written(&setup);
        if now != known {
            let message = |error: anyhow::Error| format!("{error:#}").into();
            let unusable = |error| LoadError {
                kind: LoadErrorKind::Unusable,
                message: message(error),
                span: None,
            };
            let new = Arc::new(Setup::new(&setup.flags).map_err(unusable)?);
            *self.lock() = (new, now);
        }
        setup.load(&self.path)
    }

    fn input(
        &self,
        loaded: &Subject,
        environment: usize,
        files: &[Arc<SourceFile>],
    ) -> Result<Input, LoadError> {
        self.setup().input_from(loaded, &self.environments[environment], files)
    }

    fn policy(&self) -> Arc<Policy> {
        Arc::clone(self.setup().policy())
    }
}
