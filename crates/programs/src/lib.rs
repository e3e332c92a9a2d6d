//! The programs that read configs: how to recognise each, how it parses, and which settings it takes.
//!
//! A program is one file of `data/`; `docs/programs.md` describes the format. Its settings are parsed
//! only when one of its configs is checked. What data cannot say is in `logic/`, one file a program.

mod catalog;
mod check;
mod completion;
mod fault;
mod languages;
mod logic;
mod pattern;
mod placeholder;
mod recognized;
mod table;
mod taught;
#[cfg(test)]
mod tests;
mod units;
mod version;

pub use catalog::{Carried, Entry, Mount, Reader, carried, named, readers, recognize};
pub use completion::Offer;
pub use fault::{Certainty, Examined, Fault, Hint, Outcome, Problem};
pub use pattern::fits;
pub use placeholder::has_placeholder;
pub use recognized::{Depth, Recognized};
pub use taught::{BadSchema, Lesson, Taught};
pub use version::Versions;
