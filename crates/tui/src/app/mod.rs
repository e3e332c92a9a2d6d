//! The state of the TUI. Events become actions, actions change the state, and whatever needs a
//! thread or the terminal is left to the session as an effect.

mod actions;
mod assigning;
mod background;
mod bars;
mod events;
mod fixing;
mod follow;
mod inserting;
mod layout;
mod preparing;
mod prompts;
mod purpose;
mod saving;
mod screen;
mod switching;
mod tabs;
mod tasks;

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use rustc_hash::FxHashMap;

use self::background::Background;
use self::layout::{Areas, Divider, Split};
use self::purpose::Purpose;
use super::action::{Action, Slot};
use super::model::{Look, Model, Target};
use super::overlays::{Picker, Prompt, Question};
use super::paint::theme;
use super::panes::Pane;
use super::panes::details::Details;
use super::panes::editor::Editor;
use super::panes::findings::Findings;
use super::panes::output::Output;
use super::panes::places::Places;
use super::panes::releases::Releases;
use super::panes::resources::Resources;
use super::panes::tree::Tree;
use super::sandbox::Sandbox;
use super::scene::{Job, Rendering};
use super::task::{Answer, Request, Task};
use helmloupe_analysis::Analysis;
use helmloupe_session::Workbench;
use helmloupe_text::typed_name;

pub enum Event {
    Terminal(crossterm::event::Event),
    Rendered(Rendering),
    /// With the serial of the render that it is about.
    Answered(u64, Box<Answer>),
    /// The charts of all releases were fetched and rendered once.
    Surveyed,
    DiskChanged,
    /// The render has taken long enough for a person to notice.
    Slow,
    Failed(String),
}

pub enum Effect {
    Render(Job),
    Survey,
    Ask(Task),
    /// As `Ask`, for what nobody is waiting for.
    Prepare(Task),
    /// Watch these files and folders, and no others.
    Watch(Vec<PathBuf>),
    Copy(String),
    /// Open a file at a line in the user's editor.
    Edit(PathBuf, usize),
    Quit,
}

pub(super) enum Overlay {
    Picker(Picker),
    Question(Question),
    Prompt(Box<Prompt>, Purpose),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Idle,
    Rendering,
    Slow,
}

/// The list at the bottom left.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum List {
    #[default]
    Findings,
    Fallbacks,
    Landings,
}

#[derive(Default)]
struct Panes {
    releases: Releases,
    /// Whether the list of releases takes the place of all other panes.
    shows_releases: bool,
    editor: Editor,
    tree: Tree,
    shows_tree: bool,
    resources: Resources,
    findings: Findings,
    fallbacks: Places,
    landings: Places,
    list: List,
    output: Output,
}

pub struct App {
    workbench: Arc<Workbench>,
    pub(super) model: Model,
    panes: Panes,
    details: Details,
    focus: Slot,
    is_zoomed: bool,
    pub(super) overlay: Option<Overlay>,
    /// In the footer, until the next key.
    notice: Option<Span<'static>>,
    /// What the focused pane's cursor is on, and what the details describe.
    target: Target,
    described: Target,
    /// The newest.
    job: Job,
    progress: Progress,
    /// Until [`Event::Surveyed`].
    is_surveying: bool,
    /// To be asked once the render under way is there.
    postponed: Option<(Request, String)>,
    /// What the user is waiting for an answer to.
    asked: Option<(Request, String)>,
    background: Background,
    /// The first render of each release that was opened.
    starts: FxHashMap<usize, Arc<Analysis>>,
    split: Split,
    /// The border that the mouse holds, and where.
    dragged: Option<(Divider, Position)>,
    quits_when_saved: bool,
    effects: Vec<Effect>,
    /// Of the last frame.
    areas: Areas,
    buttons: Vec<(Rect, Action)>,
}

impl Panes {
    fn at(&mut self, slot: Slot) -> &mut dyn Pane {
        match (slot, self.list) {
            _ if self.shows_releases => &mut self.releases,
            (Slot::Values, _) if self.shows_tree => &mut self.tree,
            (Slot::Values, _) => &mut self.editor,
            (Slot::Resources, _) => &mut self.resources,
            (Slot::Findings, List::Findings) => &mut self.findings,
            (Slot::Findings, List::Fallbacks) => &mut self.fallbacks,
            (Slot::Findings, List::Landings) => &mut self.landings,
            (Slot::Output, _) => &mut self.output,
        }
    }
}

impl App {
    pub fn new(workbench: Arc<Workbench>, reveals_secrets: bool) -> Self {
        let look = Look { reveals_secrets, ..Look::default() };

        let mut app = Self {
            model: Model::new(Sandbox::new(Vec::new()), &typed_name(workbench.path()), look),
            is_surveying: !workbench.is_surveyed(),
            workbench,
            panes: Panes::default(),
            details: Details::default(),
            focus: Slot::Values,
            is_zoomed: false,
            overlay: None,
            notice: None,
            target: Target::Nothing,
            described: Target::Nothing,
            job: Job::default(),
            progress: Progress::Idle,
            postponed: None,
            asked: None,
            background: Background::default(),
            starts: FxHashMap::default(),
            split: Split::default(),
            dragged: None,
            quits_when_saved: false,
            effects: Vec::new(),
            areas: Areas::default(),
            buttons: Vec::new(),
        };
        app.start();
        app.prepare();
        app
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Terminal(event) => self.on_terminal(event),
            Event::Rendered(outcome) if outcome.serial == self.job.serial => self.accept(outcome),
            Event::Answered(serial, answer) if serial == self.job.serial => self.answer(*answer),
            Event::Surveyed => self.take_survey(),
            Event::DiskChanged => self.reload(),
            Event::Slow if self.progress == Progress::Rendering => self.progress = Progress::Slow,
            Event::Failed(reason) => {
                self.progress = Progress::Idle;
                self.asked = None;
                self.give_up_background();
                self.complain(reason);
            }
            Event::Rendered(_) | Event::Answered(..) | Event::Slow => return,
        }
        if !self.panes.shows_releases {
            if !self.model.sandbox.files().is(&self.job.files) {
                self.render();
            }
            self.follow_cursor();
        }
        self.prepare();
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        (!self.effects.is_empty()).then(|| self.effects.remove(0))
    }

    /// Whether [`Event::Slow`] is due if nothing happens soon.
    pub fn is_waiting(&self) -> bool {
        self.progress == Progress::Rendering
    }

    /// Text that no analysis has seen is masked throughout, which is not worth a flash.
    pub fn is_worth_drawing(&self) -> bool {
        let is_typing = matches!(self.overlay, Some(Overlay::Prompt(..)));
        !self.is_waiting() || is_typing || self.model.sandbox.buffer().doubtful().is_none()
    }

    fn is_in_editor(&self) -> bool {
        self.focus == Slot::Values && !self.panes.shows_tree && !self.panes.shows_releases
    }

    fn render(&mut self) {
        let sandbox = &self.model.sandbox;
        (self.job.files, self.job.steps) = (sandbox.files(), sandbox.steps());
        self.job.serial += 1;
        self.asked = None;
        self.background.forget();
        self.effects.push(Effect::Render(self.job.clone()));
        if self.progress == Progress::Idle {
            self.progress = Progress::Rendering;
        }
    }

    /// For a change that the user did not make here, which must not cost them their answer.
    fn render_again(&mut self) {
        self.postponed = self.postponed.take().or(self.asked.take());
        self.render();
    }

    fn notify(&mut self, text: impl Into<String>) {
        self.say(text, theme::GOOD);
    }

    fn complain(&mut self, text: impl Into<String>) {
        self.say(text, theme::CAUTION.bold());
    }

    fn say(&mut self, text: impl Into<String>, style: Style) {
        self.notice = Some(Span::styled(self.model.name(text.into()), style));
    }
}
