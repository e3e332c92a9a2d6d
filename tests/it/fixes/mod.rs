//! `--fix`.

mod charts;
mod generated;
mod harm;
mod many;
mod meaning;
mod others;
mod values_file;
