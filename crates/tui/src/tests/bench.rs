//! Drives the app as a session would, but does all its work at once.

use std::path::Path;
use std::sync::Arc;

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use unicode_width::UnicodeWidthStr;

use crate::app::{App, Effect, Event};
use crate::keys;
use crate::scene::Renderer;
use helmloupe_project::{Configuration, Project, Request};
use helmloupe_session::Workbench;

const CHART: &str = "tests/data/tui/mailer";
const SETTINGS: &str = "tests/data/tui/helmloupe.yaml";

pub struct Bench {
    pub app: App,
    project: Arc<Workbench>,
    renderer: Renderer,
    terminal: Terminal<TestBackend>,
    pub has_colour: bool,
    /// While set, work waits, as it would behind a slow chart.
    pub is_busy: bool,
    pub copied: Option<String>,
    pub has_quit: bool,
}

impl Bench {
    pub fn with_values_file() -> Self {
        Self::new(Some("prod"))
    }

    pub fn with_defaults() -> Self {
        Self::new(None)
    }

    fn new(environment: Option<&str>) -> Self {
        let (configuration, environment) =
            (Configuration::At(SETTINGS.into()), environment.map(Into::into));
        Self::open(Path::new(CHART), Request { configuration, environment, ..Request::default() })
    }

    pub fn open(input: &Path, request: Request) -> Self {
        let mut bench = Self::open_busy(input, request);
        bench.is_busy = false;
        bench.settle();
        bench
    }

    /// With nothing rendered yet.
    pub fn open_busy(input: &Path, request: Request) -> Self {
        let project = Arc::new(Workbench::open(Project::open(request).unwrap(), input).unwrap());
        let mut bench = Self {
            app: App::new(project.clone(), false),
            renderer: Renderer::new(project.clone()),
            project,
            terminal: Terminal::new(TestBackend::new(120, 36)).unwrap(),
            has_colour: true,
            is_busy: true,
            copied: None,
            has_quit: false,
        };
        bench.settle();
        bench
    }

    pub fn settle(&mut self) -> &mut Self {
        while let Some(effect) = if self.is_busy { None } else { self.app.next_effect() } {
            match effect {
                Effect::Render(job) => {
                    self.app
                        .handle(Event::Rendered(self.renderer.run(job, &Arc::default()).unwrap()));
                }
                Effect::Ask(task) | Effect::Prepare(task) => {
                    self.app.handle(Event::Answered(
                        task.serial,
                        Box::new(task.run(&self.project, &Arc::default())),
                    ));
                }
                Effect::Survey => {
                    self.project.survey().unwrap();
                    self.app.handle(Event::Surveyed);
                }
                Effect::Copy(text) => self.copied = Some(text),
                Effect::Quit => self.has_quit = true,
                Effect::Watch(_) | Effect::Edit(..) => {}
            }
        }
        self.terminal.draw(|frame| self.app.draw(frame, self.has_colour)).unwrap();
        self
    }

    fn send(&mut self, event: event::Event) -> &mut Self {
        self.app.handle(Event::Terminal(event));
        self.settle()
    }

    pub fn notice_disk(&mut self) -> &mut Self {
        self.app.handle(Event::DiskChanged);
        self.settle()
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.settle()
    }

    /// Keys by their names, with spaces between.
    pub fn press(&mut self, names: &str) -> &mut Self {
        names.split(' ').fold(self, |bench, name| bench.send(event::Event::Key(key_named(name))))
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, |bench, it| bench.send(event::Event::Key(KeyCode::Char(it).into())))
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(event::Event::Paste(text.into()))
    }

    pub fn mouse(&mut self, kind: MouseEventKind, Position { x, y }: Position) -> &mut Self {
        self.send(event::Event::Mouse(MouseEvent {
            kind,
            column: x,
            row: y,
            modifiers: KeyModifiers::NONE,
        }))
    }

    pub fn cells(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    pub fn screen(&self) -> String {
        let row = |cells: &[Cell]| {
            let mut row = String::new();
            let mut cells = cells.iter();
            while let Some(cell) = cells.next() {
                row += cell.symbol();
                cells.by_ref().take(cell.symbol().width().saturating_sub(1)).for_each(drop);
            }
            row.trim_end().to_owned() + "\n"
        };
        self.cells().content.chunks(self.cells().area.width.max(1).into()).map(row).collect()
    }

    /// Where a text first stands on the screen.
    pub fn find(&self, text: &str) -> Position {
        let screen = self.screen();
        let found =
            screen.lines().zip(0..).find_map(|(row, y)| Some((row[..row.find(text)?].width(), y)));
        let (x, y) = found.unwrap_or_else(|| panic!("no `{text}` in\n{screen}"));
        Position::new(x.try_into().unwrap(), y)
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no `{text}` in\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "`{text}` in\n{}", self.screen());
        self
    }

    /// The file in the editor.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.app.model.sandbox.buffer().file().bytes()).into()
    }
}

fn key_named(name: &str) -> KeyEvent {
    use KeyCode::{
        BackTab, Backspace, Delete, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Right,
        Tab, Up,
    };
    if let Some(rest) = name.strip_prefix("Shift-").filter(|rest| *rest != "Tab") {
        return KeyEvent::new(key_named(rest).code, KeyModifiers::SHIFT);
    }
    let special = [
        BackTab,
        Backspace,
        Delete,
        Down,
        End,
        Enter,
        Esc,
        F(1),
        Home,
        Left,
        PageDown,
        PageUp,
        Right,
        Tab,
        Up,
    ];
    let codes = (' '..='~').rev().map(KeyCode::Char).chain(special);
    let held = [
        KeyModifiers::NONE,
        KeyModifiers::CONTROL,
        KeyModifiers::ALT,
        KeyModifiers::CONTROL | KeyModifiers::ALT,
    ];
    let mut all = codes.flat_map(|code| held.map(|held| KeyEvent::new(code, held)));
    all.find(|key| keys::name(*key) == name).unwrap_or_else(|| panic!("no key `{name}`"))
}
