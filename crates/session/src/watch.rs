//! Noticing changes on disk.
//!
//! A watch on a file ends when an editor saves by renaming, and one on a folder when `git checkout`
//! replaces it. So the folders around each path are watched, and every change renews all watches.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Changes this close together are one change.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_BURST: Duration = Duration::from_millis(400);

/// Hears of each change, or of why changes cannot be noticed.
type Listener = Arc<dyn Fn(io::Result<()>) + Send + Sync>;

pub struct Watch(Arc<Mutex<Watches>>);

struct Watches {
    paths: Vec<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    changes: Sender<()>,
    listener: Listener,
}

impl Watch {
    pub fn spawn(listener: impl Fn(io::Result<()>) + Send + Sync + 'static) -> io::Result<Self> {
        let ((changes, changed), listener): (_, Listener) = (channel(), Arc::new(listener));
        let watches =
            Watches { paths: Vec::new(), watcher: None, changes, listener: Arc::clone(&listener) };
        let shared = Arc::new(Mutex::new(watches));
        let own = Self(Arc::clone(&shared));
        std::thread::Builder::new().spawn(move || {
            while changed.recv().is_ok() {
                let start = Instant::now();
                while start.elapsed() < LONGEST_BURST && changed.recv_timeout(QUIET).is_ok() {}
                own.renew(None);
                listener(Ok(()));
            }
        })?;
        Ok(Self(shared))
    }

    /// Watches anew: other paths, or the same.
    pub fn renew(&self, paths: Option<Vec<PathBuf>>) {
        let mut watches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(paths) = paths {
            watches.paths = paths;
        }
        match watcher(&watches.paths, watches.changes.clone()) {
            Ok(new) => watches.watcher = Some(new),
            Err(error) => (watches.listener)(Err(io::Error::other(error))),
        }
    }
}

fn watcher(paths: &[PathBuf], changes: Sender<()>) -> notify::Result<RecommendedWatcher> {
    let both = |path: &PathBuf| [std::path::absolute(path), path.canonicalize()];
    let mut targets = Vec::from_iter(paths.iter().flat_map(both).flatten());
    targets.dedup();
    let known = targets.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        if event
            .is_ok_and(|it| it.need_rescan() || it.paths.iter().any(|path| concerns(path, &known)))
        {
            let _ = changes.send(());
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
