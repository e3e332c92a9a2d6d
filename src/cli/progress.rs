//! Progress bars. indicatif draws only where standard error is a terminal.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use helmloupe_project::fetch::Progress;
use helmloupe_report::inert;
use helmloupe_session::check::Watcher;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

fn bar(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}

/// For as long as the TUI has the screen.
pub fn hide() {
    BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
}

pub struct Bars;

impl Watcher for Bars {
    fn begin(&self, doing: &'static str, steps: usize) -> Box<dyn Fn() + Sync> {
        let bar =
            bar(ProgressBar::new(steps as u64).with_message(doing), "{msg} {bar:30} {pos}/{len}");
        Box::new(move || bar.inc(1))
    }
}

/// One line while anything is being downloaded.
pub fn of_downloads() -> helmloupe_project::Progress {
    let state: Mutex<(usize, Option<ProgressBar>)> = Mutex::default();
    Arc::new(move |event| {
        let (running, line) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Progress::Started(url) => {
                *running += 1;
                let new =
                    || bar(ProgressBar::new_spinner(), "{spinner} fetching {bytes} {wide_msg}");
                line.get_or_insert_with(new).set_message(inert(url));
            }
            Progress::Received(bytes) => line.iter().for_each(|line| line.inc(bytes)),
            Progress::Finished(_) => {
                *running = running.saturating_sub(1);
                line.take_if(|_| *running == 0);
            }
        }
    })
}
