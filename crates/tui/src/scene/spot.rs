//! A place in a scene.

use helmloupe_analysis::consumer::ConfigId;

/// One byte of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub config: ConfigId,
    pub at: usize,
}
