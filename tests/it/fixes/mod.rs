//! `--fix`.

mod charts;
mod generated;
mod harm;
mod values_file;
