//! The files that are being edited. Nothing reaches the disk until it is saved.

mod assign;
mod buffer;
mod disk;
mod history;

use std::sync::Arc;

pub use assign::{assign, inline, typed_value};
pub use buffer::{Buffer, Burst, Role, text_of};

use helmloupe_session::Buffers;
use helmloupe_text::SourceFile;

/// The name of the layer that takes edits when no values file was given.
pub const SCRATCH: &str = "scratch";

/// Never empty, and the layers of values come first.
pub struct Sandbox {
    pub buffers: Vec<Buffer>,
    /// The one in the editor.
    pub open: usize,
    /// Another version of the chart that is being tried.
    pub version: Option<String>,
}

impl Sandbox {
    pub fn new(values: Vec<Arc<SourceFile>>) -> Self {
        let mut sandbox = Self { buffers: Vec::new(), open: 0, version: None };
        sandbox.use_values(values);
        sandbox
    }

    /// Makes these files the layers of values. No unsaved edit is dropped.
    pub fn use_values(&mut self, mut files: Vec<Arc<SourceFile>>) {
        if files.is_empty() {
            files.push(SourceFile::new(SCRATCH, ""));
        }
        let mut earlier = std::mem::take(&mut self.buffers);
        // Of two mentions of one file, the later overrides all of the earlier.
        for (at, file) in files.iter().enumerate() {
            if files[at + 1..].iter().all(|later| later.name() != file.name()) {
                let known = earlier.iter().position(|buffer| buffer.file.name() == file.name());
                let new = || Buffer::new(Arc::clone(file), Role::Values);
                self.buffers.push(known.map_or_else(new, |at| earlier.remove(at)));
            }
        }
        self.buffers.iter_mut().for_each(|buffer| buffer.role = Role::Values);
        self.open = self.buffers.len() - 1;
        for mut buffer in earlier.into_iter().filter(Buffer::is_edited) {
            buffer.role = if buffer.role == Role::Chart { Role::Chart } else { Role::Idle };
            self.buffers.push(buffer);
        }
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffers[self.open]
    }

    pub fn buffer_mut(&mut self) -> &mut Buffer {
        &mut self.buffers[self.open]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.buffers.iter().position(|buffer| buffer.file.name() == name)
    }

    pub fn has_values_file(&self, name: &str) -> bool {
        self.position(name).is_some_and(|at| self.buffers[at].role == Role::Values)
    }

    /// The layer that wins over the other files.
    pub fn top_layer(&self) -> usize {
        self.buffers.iter().rposition(|buffer| buffer.role == Role::Values).unwrap_or(0)
    }

    /// Puts a file in the editor. A file of the chart takes the place of one that was only read.
    pub fn show(&mut self, file: &Arc<SourceFile>) {
        if self.position(file.name()).is_none() {
            self.buffers.retain(|buffer| buffer.role == Role::Values || buffer.is_edited());
            // The chart's loader drops a byte order mark, which saving must put back.
            let saved = file.disk_path().and_then(|path| SourceFile::read(path).ok());
            self.buffers.push(Buffer::new(saved.unwrap_or_else(|| Arc::clone(file)), Role::Chart));
        }
        self.open = self.position(file.name()).unwrap_or(0);
    }

    pub fn edited(&self) -> impl Iterator<Item = &Buffer> {
        self.buffers.iter().filter(|buffer| buffer.is_edited())
    }

    pub fn files(&self) -> Buffers {
        let values = self.buffers.iter().filter(|buffer| buffer.role == Role::Values);
        let chart = self.edited().filter(|buffer| buffer.role == Role::Chart && !buffer.is_gone());
        let file = |buffer: &Buffer| Arc::clone(&buffer.file);
        Buffers {
            values: values.map(file).collect(),
            chart: chart.map(file).collect(),
            version: self.version.clone(),
        }
    }

    /// Every unsaved edit, for a release other than the open one.
    pub fn edits(&self) -> Buffers {
        let files = self.edited().map(|buffer| Arc::clone(&buffer.file));
        Buffers {
            chart: files.filter(|it| it.disk_path().is_some()).collect(),
            ..Buffers::default()
        }
    }

    /// The layers of values without their unsaved edits.
    pub fn saved(&self) -> Buffers {
        let values = self.buffers.iter().filter(|buffer| buffer.role == Role::Values);
        Buffers {
            values: values.map(|it| Arc::clone(it.on_disk())).collect(),
            ..Buffers::default()
        }
    }

    /// Changes whenever a new step of editing begins.
    pub fn steps(&self) -> u64 {
        self.buffers.iter().map(Buffer::steps).sum()
    }
}
