//! What stands between `[?(` and `)]`.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Step, Tree};
use helmloupe_template::pattern::Pattern;
use helmloupe_text::data::{Node, Type};

pub enum Filter {
    Any(Vec<Filter>),
    All(Vec<Filter>),
    Not(Box<Filter>),
    /// A path that finds something, or `true`.
    Alone(Term),
    Compare(Term, Accepts, Term),
    Matches(Term, Arc<Pattern>),
}

/// An operator. It is given `None` for values that have no order and are not equal.
pub type Accepts = fn(Option<Ordering>) -> bool;

pub enum Term {
    Here(Vec<Step>),
    Root(Vec<Step>),
    Literal(Node),
}

impl Filter {
    /// A comparison holds if both sides find something, and every pair of their values passes.
    pub fn holds<'a>(&self, node: &'a Node, tree: Tree<'a>) -> bool {
        let all = |term: &Term, test: &dyn Fn(&Node) -> bool| {
            let values = term.values(node, tree);
            !values.is_empty() && values.iter().all(test)
        };
        match self {
            Self::Any(filters) => filters.iter().any(|it| it.holds(node, tree)),
            Self::All(filters) => filters.iter().all(|it| it.holds(node, tree)),
            Self::Not(filter) => !filter.holds(node, tree),
            Self::Alone(Term::Literal(literal)) => literal.kind() == Some(Type::Bool(true)),
            Self::Alone(term) => all(term, &|_| true),
            Self::Compare(left, accepts, right) => {
                all(left, &|left| all(right, &|right| accepts(order(left, right))))
            }
            Self::Matches(term, pattern) => {
                all(term, &|it| it.kind() == Some(Type::String) && pattern.is_match(it.text()))
            }
        }
    }
}

impl Term {
    fn values<'a>(&self, node: &'a Node, tree: Tree<'a>) -> Vec<Node> {
        let found = match self {
            Self::Here(steps) => tree.follow(steps, node),
            Self::Root(steps) => tree.follow(steps, tree.root),
            Self::Literal(literal) => Some(vec![literal]),
        };
        found.into_iter().flatten().cloned().collect()
    }
}

fn order(left: &Node, right: &Node) -> Option<Ordering> {
    match (left.kind()?, right.kind()?) {
        (Type::String, Type::String) => Some(left.text().cmp(right.text())),
        (a, b) if a == b => Some(Ordering::Equal),
        (a, b) => a.number()?.partial_cmp(&b.number()?),
    }
}
