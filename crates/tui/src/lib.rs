//! The TUI: edit values, and see at once what each program in the release will read.
//!
//! The [`sandbox`] holds the edits, a [`scene`] is one analysis of them, and the [`panes`] draw
//! both from the [`model`]. The [`app`] turns events into actions, and the [`session`] gives it a
//! terminal and threads. No rule lives here.

mod action;
mod app;
mod cached;
mod keys;
mod model;
mod overlays;
mod paint;
mod panes;
mod sandbox;
mod scene;
mod search;
mod session;
mod task;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use session::{Ended, Ending};

use helmloupe_session::Workbench;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub has_colour: bool,
    pub reveals_secrets: bool,
}

/// Runs until the user quits.
pub fn run(workbench: Arc<Workbench>, settings: Settings) -> Ended {
    let app = app::App::new(Arc::clone(&workbench), settings.reveals_secrets);
    session::run(app, workbench, settings.has_colour)
}
