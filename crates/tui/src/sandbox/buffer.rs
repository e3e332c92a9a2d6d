//! One file as it is in the sandbox.

use std::ops::Range;
use std::sync::Arc;

use ratatui_textarea::{CursorMove, DataCursor, TextArea};

use super::history::{Edit, History};
use crate::paint::by_line;
use helmloupe_analysis::Secrets;
use helmloupe_lint::fix::is_encrypted;
use helmloupe_text::{Encoding, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A layer of the user's values.
    Values,
    /// A template or another file of the chart.
    Chart,
    /// A values file of another environment, kept for its unsaved edits.
    Idle,
}

/// Changes of one kind in a row are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Burst {
    Typing,
    Deleting,
    Assigning,
    /// Always a step of its own.
    Single,
}

/// How the file on disk compares with the version that the buffer started from.
pub(super) enum Disk {
    AsSaved,
    /// Someone else changed it, while the buffer had edits.
    Changed(Arc<SourceFile>),
    Gone,
    /// The first save creates it.
    New,
}

pub struct Buffer {
    pub role: Role,
    /// Holds the cursor and the selection, and carries out keys. It is never drawn, since it
    /// cannot mask a part of a line.
    area: TextArea<'static>,
    pub(super) file: Arc<SourceFile>,
    pub(super) saved: Arc<SourceFile>,
    pub(super) disk: Disk,
    line_end: &'static str,
    history: History,
    /// The step that is under way, and the file before it.
    burst: Option<(Burst, Arc<SourceFile>)>,
    /// How many steps were begun, undone or redone.
    steps: u64,
    hidden: Vec<Range<usize>>,
    /// Text that nobody typed and no analysis has seen yet, so that any value in it may be secret.
    doubtful: Option<Range<usize>>,
}

impl Buffer {
    pub fn new(file: Arc<SourceFile>, role: Role) -> Self {
        let is_new = file.bytes().is_empty() && file.disk_path().is_some_and(|it| !it.exists());
        let mut buffer = Self {
            role,
            area: TextArea::default(),
            doubtful: Some(0..file.bytes().len()),
            saved: Arc::clone(&file),
            file,
            disk: if is_new { Disk::New } else { Disk::AsSaved },
            line_end: "\n",
            history: History::default(),
            burst: None,
            steps: 0,
            hidden: Vec::new(),
        };
        buffer.fill_area(0);
        buffer
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    pub fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.file, &self.saved)
    }

    /// Why it cannot be edited, if it cannot.
    pub fn lock(&self) -> Option<&'static str> {
        if self.role == Role::Chart && self.file.disk_path().is_none() {
            return Some("it is not a file on disk");
        } else if is_encrypted(&self.saved) {
            return Some("SOPS could no longer decrypt it");
        }
        std::str::from_utf8(self.file.bytes()).is_err().then_some("it is not UTF-8")
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn lines(&self) -> usize {
        self.area.lines().len()
    }

    /// The line of the cursor, counted from 1.
    pub fn line(&self) -> usize {
        self.area.cursor().0 + 1
    }

    /// The cursor, as an offset into the file.
    pub fn cursor(&self) -> usize {
        let DataCursor(row, column) = self.area.cursor();
        self.offset((row, column))
    }

    pub fn selection(&self) -> Option<Range<usize>> {
        self.area.selection_range().map(|(start, end)| self.offset(start)..self.offset(end))
    }

    fn offset(&self, (row, column): (usize, usize)) -> usize {
        let before: usize = self.area.lines()[row].chars().take(column).map(char::len_utf8).sum();
        (self.file.line_range(row + 1).start + before).min(self.file.bytes().len())
    }

    pub fn move_to(&mut self, offset: usize) {
        self.area.cancel_selection();
        self.jump(offset);
    }

    pub fn select_to(&mut self, offset: usize) {
        if !self.area.is_selecting() {
            self.area.start_selection();
        }
        self.jump(offset);
    }

    fn jump(&mut self, offset: usize) {
        let position = self.file.position(offset);
        let narrow = |number: usize| u16::try_from(number - 1).unwrap_or(u16::MAX);
        self.area.move_cursor(CursorMove::Jump(narrow(position.line), narrow(position.column)));
        for _ in self.line()..position.line {
            self.area.move_cursor(CursorMove::Down);
        }
    }

    /// Lets `change` work on the text. If it only moves the cursor, that ends the burst.
    pub fn change(&mut self, burst: Burst, change: impl FnOnce(&mut TextArea<'static>) -> bool) {
        if !change(&mut self.area) {
            return self.end_burst();
        }
        self.begin(burst);
        self.take(self.area.lines().join(self.line_end));
    }

    /// Replaces the whole text. Its lines may end either way.
    pub fn replace(&mut self, burst: Burst, text: &str) {
        let crlf = Encoding { crlf: self.line_end == "\r\n", ..Encoding::default() };
        self.replace_exactly(burst, &String::from_utf8_lossy(&crlf.encode(text.as_bytes())));
    }

    /// Replaces the whole text as one step, and goes to the end of what is new.
    pub fn replace_and_follow(&mut self, text: &str) {
        let before = Arc::clone(&self.file);
        self.replace(Burst::Single, text);
        let edit = Edit::between(&text_of(&before), &text_of(&self.file));
        self.move_to(edit.at + edit.inserted.trim_end().len());
    }

    pub(super) fn replace_exactly(&mut self, burst: Burst, text: &str) {
        self.begin(burst);
        let cursor = self.cursor();
        let edit = self.take(text.into());
        self.doubt(&edit);
        self.fill_area(edit.moved(cursor));
    }

    fn doubt(&mut self, edit: &Edit) {
        let new = edit.at..edit.at + edit.inserted.len();
        let old = self.doubtful.take().unwrap_or(new.clone());
        self.doubtful = Some(old.start.min(new.start)..old.end.max(new.end));
    }

    pub fn undo(&mut self) -> bool {
        self.travel(History::undo)
    }

    pub fn redo(&mut self) -> bool {
        self.travel(History::redo)
    }

    fn travel(&mut self, step: fn(&mut History) -> Option<Edit>) -> bool {
        self.end_burst();
        let Some(edit) = step(&mut self.history) else { return false };
        self.steps += 1;
        self.take(edit.applied_to(&text_of(&self.file)));
        self.fill_area(edit.at + edit.inserted.len());
        self.doubt(&edit);
        true
    }

    fn begin(&mut self, burst: Burst) {
        if burst == Burst::Single || self.burst.as_ref().is_none_or(|(open, _)| *open != burst) {
            self.end_burst();
            self.burst = Some((burst, Arc::clone(&self.file)));
            self.steps += 1;
        }
    }

    pub fn end_burst(&mut self) {
        if let Some((_, before)) = self.burst.take() {
            self.history.record(Edit::between(&text_of(&before), &text_of(&self.file)));
        }
    }

    /// Makes `text` the file. Secrets stay masked in the frames before the next analysis.
    fn take(&mut self, text: String) -> Edit {
        let edit = Edit::between(&text_of(&self.file), &text);
        self.file = match text.as_bytes() == self.saved.bytes() {
            true => Arc::clone(&self.saved),
            false => self.saved.edited(text),
        };
        let line = |at: usize| self.file.line_range(self.file.position(at).line);
        let touched = line(edit.at).start..line(edit.at + edit.inserted.len()).end;
        let lines = SourceFile::new("", self.file.bytes().get(touched.clone()).unwrap_or_default());
        let plain_to_see = Secrets::default().hidden_in_editor(&lines).into_iter();
        let hidden = plain_to_see.map(|it| touched.start + it.start..touched.start + it.end);
        let hidden = hidden.chain(self.hidden.iter().map(|secret| edit.moved_secret(secret)));
        self.hidden = by_line(self.file.bytes(), hidden.collect());
        self.doubtful = self.doubtful.as_ref().map(|doubtful| edit.moved_secret(doubtful));
        edit
    }

    fn fill_area(&mut self, cursor: usize) {
        let (_, encoding) = Encoding::decode(self.file.bytes().to_vec());
        let is_crlf = encoding.crlf || self.saved.encoding().crlf;
        self.line_end = if is_crlf { "\r\n" } else { "\n" };
        let text = text_of(&self.file);
        let lines = text.split('\n').map(|line| match is_crlf {
            true => line.strip_suffix('\r').unwrap_or(line).to_owned(),
            false => line.to_owned(),
        });
        self.area = TextArea::new(lines.collect());
        self.area.set_max_histories(0);
        self.jump(cursor);
    }

    pub fn hidden(&self) -> &[Range<usize>] {
        &self.hidden
    }

    pub fn doubtful(&self) -> Option<&Range<usize>> {
        self.doubtful.as_ref()
    }

    /// Takes an analysis's word on what is secret. One that failed can only add to what is known.
    pub fn vet(&mut self, secrets: &Secrets, is_complete: bool) {
        let mut hidden = secrets.hidden_in_editor(&self.file);
        if !is_complete {
            hidden.append(&mut self.hidden);
        }
        self.hidden = by_line(self.file.bytes(), hidden);
        self.doubtful = None;
    }
}

pub fn text_of(file: &SourceFile) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(file.bytes())
}
