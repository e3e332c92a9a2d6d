//! Finds the releases of a repository, and loads each for analysis.

pub mod git;
