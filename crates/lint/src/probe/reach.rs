//! Reaching what the given values leave out, by switching things on and filling in what is empty.

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::conditions::{Branches, Wish};
use super::scenario::Scenario;
use helmloupe_text::{Span, ValuePath};

/// How many switches may lie behind one another.
const DEEPEST: usize = 6;
/// How many scenarios are made for what cannot be in the output together with the rest.
const MOST_ALTERNATIVES: usize = 10;

pub struct Reached<'a> {
    /// The given values first, then the scenarios that show the most.
    pub scenarios: Vec<Scenario<'a>>,
    pub branches: Branches,
}

pub fn reach<'a>(given: Scenario<'a>, budget: &mut Budget<'_>) -> Reached<'a> {
    let mut search = Search::default();
    search.branches.record(given.analysis());
    let mut scenarios = search.deepen(given, DEEPEST, budget);
    let fullest = scenarios.len() - 1;
    for _ in 0..MOST_ALTERNATIVES {
        let Some(alternative) = search.alternative(&scenarios[fullest], budget) else { break };
        scenarios.extend(search.deepen(alternative, 2, budget).into_iter().rev());
    }
    scenarios[1..=fullest].reverse();
    Reached { scenarios, branches: search.branches }
}

#[derive(Default)]
struct Search {
    branches: Branches,
    filled: FxHashSet<ValuePath>,
    /// The wishes that displace something, and that have had their chance.
    granted: FxHashSet<(ValuePath, Option<Span>)>,
}

impl Search {
    /// `start`, and each step from there that only adds to the output.
    fn deepen<'a>(
        &mut self,
        start: Scenario<'a>,
        steps: usize,
        budget: &mut Budget<'_>,
    ) -> Vec<Scenario<'a>> {
        let mut chain = vec![start];
        while let Some(last) = chain.last().filter(|_| chain.len() <= steps) {
            let mut wishes = self.branches.wishes(last.analysis());
            wishes.retain(|wish| !wish.displaces && self.filled.insert(wish.change.0.clone()));
            let Some(next) = self.grant(last, &wishes, budget) else { break };
            chain.push(next);
        }
        chain
    }

    /// Grants one displacing wish for each value. Those whose block was displaced by another
    /// wish are left for the next time.
    fn alternative<'a>(
        &mut self,
        from: &Scenario<'a>,
        budget: &mut Budget<'_>,
    ) -> Option<Scenario<'a>> {
        let key = |wish: &Wish| (wish.change.0.clone(), wish.branch.clone());
        let (mut wishes, mut paths) = (self.branches.wishes(from.analysis()), FxHashSet::default());
        wishes.retain(|wish| {
            wish.displaces
                && !self.granted.contains(&key(wish))
                && paths.insert(wish.change.0.clone())
        });
        let all = wishes.clone();
        wishes.retain(|wish| !all.iter().any(|other| wish.hides(other)));
        let scenario = self.grant(from, &wishes, budget)?;
        let branches = scenario.analysis().rendered.iter().flat_map(|it| it.trace.branches());
        let reached: FxHashSet<_> = branches.filter_map(|branch| branch.site.span()).collect();
        let was_reached = |wish: &Wish| wish.branch.as_ref().is_none_or(|it| reached.contains(it));
        if wishes.iter().any(was_reached) {
            wishes.retain(was_reached);
        }
        self.granted.extend(wishes.iter().map(key));
        Some(scenario)
    }

    fn grant<'a>(
        &mut self,
        from: &Scenario<'a>,
        wishes: &[Wish],
        budget: &mut Budget<'_>,
    ) -> Option<Scenario<'a>> {
        let changes = wishes.iter().map(|wish| wish.change.clone()).collect();
        let scenario = from.and(changes, budget)?;
        self.branches.record(scenario.analysis());
        Some(scenario)
    }
}
