//! `helmloupe [CHART]`: the TUI.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::project_flags::{AnalysisFlags, open};
use super::report_flags::ReportFlags;
use super::status::Status;
use super::{console, progress};
use helmloupe_session::Workbench;
use helmloupe_tui::{Ended, Ending, Settings};

pub fn run(
    inputs: &[PathBuf],
    flags: &AnalysisFlags,
    report: &ReportFlags,
) -> anyhow::Result<Status> {
    ensure!(
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "the TUI needs a terminal; give --check to print the findings instead"
    );
    let path = match inputs {
        [] => Path::new("."),
        [path] => path,
        _ => bail!("the TUI opens one chart at a time; --check takes several"),
    };
    let workbench = Workbench::open(open(flags.request(inputs))?, path)?;
    progress::hide();
    let settings =
        Settings { has_colour: report.has_colour(), reveals_secrets: report.show_secrets };
    let Ended { how, rescued } = helmloupe_tui::run(Arc::new(workbench), settings);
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
