//! The loop around the app: the terminal, the threads and the watches. It sleeps until one of them
//! has something to say.

mod input;
mod lane;
mod message;
mod terminal;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use self::lane::Lane;
use self::message::Message;
use self::terminal::Screen;
use super::app::{App, Effect, Event};
use super::scene::{Job, Renderer};
use super::task::Task;
use helmloupe_session::{Watch, Workbench};

/// A render that takes longer is announced.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// A render that takes less is shown in the same frame as the key that caused it.
const INSTANT: Duration = Duration::from_millis(4);

pub enum Ending {
    Quit,
    Signal(i32),
    Failed(io::Error),
}

pub struct Ended {
    pub how: Ending,
    /// The files with edits that there was no time to ask about, and where those are now.
    pub rescued: Vec<(String, PathBuf)>,
}

pub fn run(mut app: App, workbench: Arc<Workbench>, has_colour: bool) -> Ended {
    let serve = || Session::start(workbench)?.serve(&mut app, has_colour);
    let served = catch_unwind(AssertUnwindSafe(serve));
    let served = served.unwrap_or_else(|_| Err(io::Error::other("the TUI failed, which is a bug")));
    let how = served.unwrap_or_else(Ending::Failed);
    let rescued = if matches!(how, Ending::Quit) { Vec::new() } else { app.rescue() };
    Ended { how, rescued }
}

struct Session {
    screen: Screen,
    messages: Receiver<Message>,
    read_on: Sender<()>,
    is_away: Arc<AtomicBool>,
    renders: Lane<Job>,
    tasks: Lane<Task>,
    background: Lane<Task>,
    survey: Lane<()>,
    watch: Watch,
    /// When the app is told that it is slow.
    deadline: Option<Instant>,
}

impl Session {
    fn start(workbench: Arc<Workbench>) -> io::Result<Self> {
        let ((sender, messages), is_away) = (channel(), Arc::<AtomicBool>::default());
        input::catch_signals(sender.clone(), Arc::clone(&is_away))?;
        let mut renderer = Renderer::new(Arc::clone(&workbench));
        let surveyed = Arc::clone(&workbench);
        let survey = move |(), _: &_| {
            Some(
                surveyed
                    .survey()
                    .map_or_else(|it| Event::Failed(it.to_string()), |()| Event::Surveyed),
            )
        };
        let answer = move |task: Task, cancel: &_| {
            Some(Event::Answered(task.serial, Box::new(task.run(&workbench, cancel))))
        };
        let render = move |job, cancel: &_| renderer.run(job, cancel).map(Event::Rendered);
        Ok(Self {
            screen: Screen::open()?,
            renders: Lane::spawn(sender.clone(), render)?,
            tasks: Lane::spawn(sender.clone(), answer.clone())?,
            background: Lane::spawn(sender.clone(), answer)?,
            survey: Lane::spawn(sender.clone(), survey)?,
            watch: watch(sender.clone())?,
            read_on: input::read_terminal(sender)?,
            messages,
            is_away,
            deadline: None,
        })
    }

    fn serve(&mut self, app: &mut App, has_colour: bool) -> io::Result<Ending> {
        let (mut has_read, mut has_waited) = (false, false);
        loop {
            if self.carry_out(app)? {
                return Ok(Ending::Quit);
            }
            let mut early = None;
            if std::mem::take(&mut has_read) {
                let _ = self.read_on.send(());
                let may_wait = app.is_waiting() && !has_waited;
                early = may_wait.then(|| self.messages.recv_timeout(INSTANT).ok()).flatten();
            }
            has_waited = early.is_some();
            if early.is_none() && app.is_worth_drawing() {
                self.screen.draw(|frame| app.draw(frame, has_colour))?;
            }
            match early.unwrap_or_else(|| self.next(app)) {
                Message::Input(events) => {
                    events?.into_iter().for_each(|event| app.handle(Event::Terminal(event)));
                    has_read = true;
                }
                Message::App(event) => app.handle(event),
                Message::Signal(signal) => return Ok(Ending::Signal(signal)),
            }
        }
    }

    fn next(&mut self, app: &App) -> Message {
        self.deadline =
            app.is_waiting().then(|| self.deadline.unwrap_or_else(|| Instant::now() + NOTICEABLE));
        let message = match self.deadline {
            Some(deadline) => {
                self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => self.messages.recv().ok(),
        };
        message.unwrap_or(Message::App(Event::Slow))
    }

    /// Tells whether it is time to quit.
    fn carry_out(&mut self, app: &mut App) -> io::Result<bool> {
        while let Some(effect) = app.next_effect() {
            match effect {
                Effect::Render(job) => {
                    self.tasks.cancel();
                    self.background.cancel();
                    self.renders.submit(job);
                }
                Effect::Survey => self.survey.submit(()),
                Effect::Ask(task) => self.tasks.submit(task),
                Effect::Prepare(task) => self.background.submit(task),
                Effect::Watch(paths) => self.watch.renew(Some(paths)),
                Effect::Copy(text) => self.screen.copy(&text)?,
                Effect::Edit(path, line) => {
                    self.is_away.store(true, Ordering::Relaxed);
                    let edited = self.screen.edit(&path, line)?;
                    self.is_away.store(false, Ordering::Relaxed);
                    app.handle(edited.map_or_else(Event::Failed, |()| Event::DiskChanged));
                }
                Effect::Quit => return Ok(true),
            }
        }
        Ok(false)
    }
}

fn watch(messages: Sender<Message>) -> io::Result<Watch> {
    Watch::spawn(move |change| {
        let failed = |error| Event::Failed(format!("Cannot watch for changes: {error}"));
        let _ = messages.send(Message::App(change.map_or_else(failed, |()| Event::DiskChanged)));
    })
}
