//! What goes wrong between two states, though each may be sound by itself.
//!
//! In the examples of these rules `before.yaml` is given with `--before-values`.

mod differs_every_upgrade;
mod immutable_field;
mod no_effect;
mod no_restart;
mod old_value_lingers;
mod ports;
mod rule;
mod storage_replaced;
mod superseded;

pub use differs_every_upgrade::DiffersEveryUpgrade;
pub use no_effect::NoEffect;

use crate::finding::Page;
use rule::ChangeRule;

/// The rules that only `diff` runs.
pub const CHANGE_RULES: &[(&Page, &dyn ChangeRule)] = registry![
    immutable_field::ImmutableField,
    storage_replaced::StorageReplaced,
    old_value_lingers::OldValueLingers,
    no_restart::NoRestart,
    differs_every_upgrade::DiffersEveryUpgrade,
    NoEffect,
];
