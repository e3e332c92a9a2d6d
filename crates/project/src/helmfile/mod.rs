//! helmfile: the releases of its state files, in each environment. Nothing is executed, and no
//! environment variable is read.

mod chart;
mod chartify;
mod environment;
mod files;
mod functions;
mod layering;
mod recognise;
mod release;
mod run;
mod spec;
mod spoilt;
mod state;
mod strictness;
mod template;
mod unknown;
mod values;

use rustc_hash::FxHashSet;

use crate::reader::Reader;
use crate::release::Release;
use crate::scan::Scan;

/// A state file that another one includes, or has as a base, is not run on its own.
pub fn discover(scan: &Scan, environment: Option<&str>, reader: &Reader) -> Vec<Release> {
    let (mut runs, mut included) = (Vec::new(), FxHashSet::default());
    for root in recognise::state_files(scan, reader) {
        if !included.contains(&root.path) {
            let (releases, files) = run::in_every_environment(&root, environment, reader);
            included.extend(files.into_iter().filter(|path| *path != root.path));
            runs.push((root.path, releases));
        }
    }
    runs.retain(|(path, _)| !included.contains(path));
    runs.into_iter().flat_map(|(_, releases)| releases).collect()
}
