//! Judges an analysis: the rules, their fixes, the probe, and the comparison of two renders.

pub mod check;
pub mod compare;
mod edits;
pub mod finding;
pub mod fix;
pub mod probe;
pub mod rules;
