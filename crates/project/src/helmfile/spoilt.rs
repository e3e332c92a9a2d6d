//! Which releases a value concerns that the templates of a state have spoilt.

use crate::fields::Fields;
use crate::problem::Problem;
use crate::release::Release;
use helmloupe_text::data::Node;

pub struct Spoilt {
    /// In an entry of `releases` or of `helmfiles`.
    in_entries: Vec<Problem>,
    /// Anywhere else, such as in the environment, which any release may read.
    in_common: Vec<Problem>,
}

impl Spoilt {
    pub fn new(problems: Vec<Problem>, state: &Node) -> Self {
        let entries = || state.list("releases").iter().chain(state.list("helmfiles"));
        let (in_entries, in_common) =
            problems.into_iter().partition(|it| entries().any(|entry| lies_in(it, entry)));
        Self { in_entries, in_common }
    }

    /// For a release that `entry` declares or includes.
    pub fn add_to(&self, release: &mut Release, entry: &Node) {
        let own = self.in_entries.iter().filter(|it| lies_in(it, entry));
        release.problems.extend(own.chain(&self.in_common).cloned());
    }
}

fn lies_in(problem: &Problem, entry: &Node) -> bool {
    problem.span.as_ref().zip(entry.place()).is_some_and(|(at, place)| place.has_line_of(at))
}
