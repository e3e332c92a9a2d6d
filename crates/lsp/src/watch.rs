//! Noticing changes on disk. Only the folders that releases read from are watched, each by itself.

use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use gen_lsp_types::MessageType;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::state::{Shared, spawn};

/// Changes this close together are one change.
const QUIET: Duration = Duration::from_millis(50);
const LONGEST_BURST: Duration = Duration::from_secs(1);

pub struct Watch(Option<RecommendedWatcher>);

impl Watch {
    pub fn new(shared: &Arc<Shared>) -> Self {
        let watcher = start(Arc::downgrade(shared)).inspect_err(|cause| {
            let message = format!("changes on disk are noticed only when you save: {cause}");
            shared.client.tell(MessageType::Warning, &message);
        });
        let mut watch = Self(watcher.ok());
        watch.add(&[".".into()]);
        watch
    }

    /// Again after each change, since `git checkout` replaces folders.
    pub fn add(&mut self, folders: &[PathBuf]) {
        let Some(watcher) = &mut self.0 else { return };
        for folder in folders.iter().filter_map(|it| it.canonicalize().ok()) {
            // It may be gone again, and the folder above then tells.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
    }
}

fn start(shared: Weak<Shared>) -> notify::Result<RecommendedWatcher> {
    let (changes, changed) = channel();
    spawn(move || {
        while changed.recv().is_ok() {
            let start = Instant::now();
            while start.elapsed() < LONGEST_BURST && changed.recv_timeout(QUIET).is_ok() {}
            shared.upgrade().inspect(|shared| shared.change(|state| state.changes += 1));
        }
    })?;
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|it| it.need_rescan() || it.paths.iter().any(|path| !is_scratch(path))) {
            let _ = changes.send(());
        }
    };
    // Reading a file is an event too, and every change leads to reading.
    RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
}

/// What git and editors write while the user types.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.iter().any(|part| part == ".git")
        || name.starts_with(".#")
        || ["~", ".swp", ".swx", ".log"].iter().any(|end| name.ends_with(end))
}
