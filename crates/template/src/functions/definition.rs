//! One line of a topic's table.

use super::{Call, Flow, Outcome};

pub struct Definition {
    pub names: &'static [&'static str],
    pub flow: Flow,
    pub run: fn(&Call) -> Outcome,
}
