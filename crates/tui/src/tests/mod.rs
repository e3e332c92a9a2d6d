//! The app without a terminal or threads: keys go in, and the screen comes out.

mod bench;
mod editing;
mod following;
mod manual;
mod robustness;
mod screens;
