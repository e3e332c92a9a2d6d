//! `--fix`.

mod charts;
mod generated;
mod harm;
mod meaning;
mod others;
mod values_file;
