//! Everything that a key or a click can ask for.

use helmloupe_formats::Dialect;

/// The four places on the screen that can have the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Values,
    Resources,
    Findings,
    Output,
}

impl Slot {
    pub const ALL: [Self; 4] = [Self::Values, Self::Resources, Self::Findings, Self::Output];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
    Scroll(isize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Forward, but the place of the cursor counts too.
    Here,
    Forward,
    Backward,
}

impl Direction {
    /// Each of `count` positions once, starting at or beside `at` and going round at the ends.
    pub fn round(self, at: usize, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |steps| match self {
            Self::Here => (at + steps) % count,
            Self::Forward => (at + 1 + steps) % count,
            Self::Backward => (at + count - 1 - steps) % count,
        })
    }

    pub fn next(self, at: usize, count: usize) -> usize {
        self.round(at, count).next().unwrap_or(0)
    }
}

/// What to do about a file that changed on disk under unsaved edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Merge,
    KeepMine,
    TakeDisk,
}

/// What a key does inside the editor, beyond typing and moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editing {
    NewLine,
    Indent,
    Outdent,
    Complete,
    SelectAll,
    Cut,
    Copy,
    Paste,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    // Moving about
    Move(Motion),
    Focus(Slot),
    CycleFocus(Direction),
    OpenTab(Slot, usize),
    CycleTab(Direction),
    ScrollDetails(isize),
    Fold,
    Zoom,
    /// Moves the editor's right and lower borders by so many columns and rows.
    Resize(i16, i16),
    Releases,
    FindValue,
    Back,
    Accept,
    Search,
    SearchAgain(Direction),
    // Following
    CycleFinding(Direction),
    Fallbacks,
    Landings,
    GoToValue,
    GoToTemplate,
    // Looking
    Help,
    Reveal,
    Origins,
    Invisibles,
    Dialects,
    TryDialect(Option<&'static Dialect>),
    Environments,
    UseEnvironment(usize),
    Copy,
    CopyAll,
    // Asking
    Expression,
    Probe,
    TryCounterexample,
    Fix,
    ApplyFix,
    TryVersion,
    Diff,
    DiffStart,
    DiffRevision,
    // Changing
    Edit,
    Append,
    InsertExample,
    Editing(Editing),
    Undo,
    Redo,
    ExternalEditor,
    Save,
    Resolve(Resolution),
    // Leaving
    Quit,
    SaveAndQuit,
    Discard,
}
