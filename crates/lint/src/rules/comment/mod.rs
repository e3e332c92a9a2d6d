//! A comment ends too early, too late, or starts where none was meant.

mod prose;
mod read_as_value;
mod swallowed_setting;
mod tail_becomes_config;
mod unused_ignore;
mod value_cut_short;

pub use read_as_value::ReadAsValue;
pub use swallowed_setting::SwallowedSetting;
pub use tail_becomes_config::TailBecomesConfig;
pub use unused_ignore::UnusedIgnore;
pub use value_cut_short::ValueCutShort;
