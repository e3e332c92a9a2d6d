//! A config does not parse, and no single value is to blame.

mod invalid_config;

pub use invalid_config::InvalidConfig;
