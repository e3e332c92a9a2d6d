//! What lies over the panes and takes the keys until it is closed.

pub mod diff;
pub mod evaluation;
pub mod fix;
pub mod help;
mod picker;
mod prompt;
mod question;

#[cfg(test)]
pub use picker::PICKING;
pub use picker::{Picker, PickerRow};
pub use prompt::{PROMPTING, Prompt};
pub use question::Question;
