//! Runs the rules, keeps one finding for each fault, and applies the user's configuration.

#[cfg(test)]
pub mod examples;
mod ignore_comment;
mod ignore_entry;
#[cfg(test)]
mod incremental_tests;
mod merge;
mod ownership;
mod policy;
mod root;
mod rule_pattern;
mod run;
mod spelling;
mod stand_ins;
mod written;

pub use ignore_entry::Ignore;
pub use ownership::move_to_users_file;
pub use policy::{Policy, Sifted};
pub use root::Root;
pub use rule_pattern::RulePattern;
pub use run::{check, check_on_all_cores, check_rules, sort};
pub use spelling::did_you_mean;
pub use written::{FailOn, Level, Parsed, PathPattern};
