//! A config does not parse, and no single value is to blame.

mod command_cut_short;
mod invalid_annotation;
mod invalid_config;
mod left_its_block;

pub use command_cut_short::CommandCutShort;
pub use invalid_annotation::InvalidAnnotation;
pub use invalid_config::InvalidConfig;
pub use left_its_block::LeftItsBlock;
