//! `--fix`.

mod charts;
mod generated;
mod harm;
mod others;
mod values_file;
