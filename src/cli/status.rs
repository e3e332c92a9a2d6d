//! The exit status.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// There are findings, or the chart does not render.
    Failure = 1,
    /// helmloupe could not run: a bad flag, a missing file, a limit. Any `Err` from a command ends so.
    Trouble = 2,
}
