//! Go's times, durations and layouts, on jiff's calendar and zones.

mod duration;
mod instant;
mod layout;
mod parse;

pub use duration::Duration;
pub use instant::{Civil, Time, Zone};
pub use parse::TimeError;
