//! A config does not parse, and no single value is to blame.

mod command_cut_short;
mod invalid_annotation;
mod invalid_config;

pub use command_cut_short::CommandCutShort;
pub use invalid_annotation::InvalidAnnotation;
pub use invalid_config::InvalidConfig;
