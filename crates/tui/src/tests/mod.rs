//! The app without a terminal or threads: keys go in, and the screen comes out.

mod bench;
mod editing;
mod finding_values;
mod folder;
mod following;
mod manual;
mod reading;
mod releases;
mod robustness;
mod screens;
