//! Noticing changes on disk.
//!
//! A watch on a file ends when an editor saves by renaming, and one on a folder when `git checkout`
//! replaces it. So the folders around each path are watched, and every change renews all watches.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Message;
use crate::tui::app::Event;

/// Changes this close together are one change.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_BURST: Duration = Duration::from_millis(400);

enum Note {
    Changed,
    Paths(Vec<PathBuf>),
}

pub struct Watch(Sender<Note>);

impl Watch {
    pub fn spawn(messages: Sender<Message>) -> io::Result<Self> {
        let (notes, received) = channel();
        let own = notes.clone();
        std::thread::Builder::new().spawn(move || serve(&received, &own, &messages))?;
        Ok(Self(notes))
    }

    pub fn only(&self, paths: Vec<PathBuf>) {
        let _ = self.0.send(Note::Paths(paths));
    }
}

fn serve(received: &Receiver<Note>, notes: &Sender<Note>, messages: &Sender<Message>) {
    let (mut paths, mut _watcher) = (Vec::new(), None);
    while let Ok(first) = received.recv() {
        let start = Instant::now();
        let more =
            || (start.elapsed() < LONGEST_BURST).then(|| received.recv_timeout(QUIET).ok())?;
        let is_change = matches!(first, Note::Changed);
        let burst = std::iter::from_fn(more).take(if is_change { usize::MAX } else { 0 });
        for note in std::iter::once(first).chain(burst) {
            if let Note::Paths(new) = note {
                paths = new;
            }
        }
        match watcher(&paths, notes.clone()) {
            Ok(new) => _watcher = Some(new),
            Err(error) => {
                _ = messages
                    .send(Message::App(Event::Failed(format!("Cannot watch for changes: {error}"))))
            }
        }
        if is_change && messages.send(Message::App(Event::DiskChanged)).is_err() {
            return;
        }
    }
}

fn watcher(paths: &[PathBuf], notes: Sender<Note>) -> notify::Result<RecommendedWatcher> {
    let both = |path: &PathBuf| [std::path::absolute(path), path.canonicalize()];
    let mut targets = Vec::from_iter(paths.iter().flat_map(both).flatten());
    targets.dedup();
    let known = targets.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        if event
            .is_ok_and(|it| it.need_rescan() || it.paths.iter().any(|path| concerns(path, &known)))
        {
            let _ = notes.send(Note::Changed);
        }
    };
    // Reading a file is an event too, and every change leads to reading.
    let mut watcher =
        RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
    let folders = Vec::from_iter(targets.iter().filter(|target| target.is_dir()));
    let around =
        targets.iter().filter_map(|target| target.ancestors().skip(1).find(|it| it.is_dir()));
    for folder in around.filter(|folder| !folders.iter().any(|it| folder.starts_with(it))) {
        // It may be unreadable, or gone again, and then what is inside is still worth watching.
        let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    for folder in folders {
        match watcher.watch(folder, RecursiveMode::Recursive) {
            Err(error) if folder.is_dir() => return Err(error),
            _ => {}
        }
    }
    Ok(watcher)
}

fn concerns(changed: &Path, targets: &[PathBuf]) -> bool {
    targets.iter().any(|target| match changed.strip_prefix(target) {
        Ok(inside) => inside.iter().all(|part| part != ".git"),
        Err(_) => target.starts_with(changed),
    })
}
