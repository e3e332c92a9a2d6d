//! The ways in which helmfile puts one map on another.

use crate::fields::{Fields, combined, merged};
use helmloupe_text::data::{Content, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    Append,
    Replace,
}

/// One of helmfile's own structures on another. As with Go's mergo, a setting that is empty, zero
/// or false does not override one that is there.
pub fn layered(base: &Node, over: &Node, lists: Lists) -> Node {
    combined(base, over, |key, old, new| {
        let Some(old) = old else { return Some(new.clone()) };
        Some(match new.content() {
            Content::Map(_) if key == "templates" || key == "environments" => {
                combined(old, new, |_, _, new| Some(new.clone()))
            }
            Content::Map(_) if key == "labels" || key == "commonLabels" => merged(old, new),
            Content::Map(_) => layered(old, new, lists),
            Content::List(items) if lists == Lists::Append => {
                new.with_content(Content::List([old.items(), items].concat()))
            }
            _ if new.is_zero() => old.clone(),
            _ => new.clone(),
        })
    })
}

/// A state on one of its bases. An environment that both have gets the files of both.
pub fn on_base(base: &Node, state: &Node) -> Node {
    let whole = layered(base, state, Lists::Append);
    let Some((old, new)) = base.field("environments").zip(state.field("environments")) else {
        return whole;
    };
    let environments = combined(old, new, |_, old, new| {
        let Some(old) = old else { return Some(new.clone()) };
        let both = layered(old, new, Lists::Append);
        Some(match is_fallback(&both) {
            true => both.with(
                "values",
                Node::list([new.list("values"), old.list("values")].concat(), 0..0),
            ),
            false => both,
        })
    });
    whole.with("environments", environments)
}

/// Whether the first of an environment's values files wins, and not the last.
pub fn is_fallback(environment: &Node) -> bool {
    environment.string("mergeStrategy").as_deref() == Some("fallback")
}

/// State values on others. A null overrides nothing, so a list that has one is merged by position.
pub fn state_values(base: &Node, over: &Node) -> Node {
    combined(base, over, |_, old, new| Some(old.map_or_else(|| new.clone(), |old| value(old, new))))
}

fn value(old: &Node, new: &Node) -> Node {
    match (old.content(), new.content()) {
        _ if new.is_null() => old.clone(),
        (Content::Map(_), Content::Map(_)) => state_values(old, new),
        (Content::List(olds), Content::List(news)) if news.iter().any(Node::is_null) => {
            let item = |at: usize| match (olds.get(at), news.get(at)) {
                (Some(old), Some(new)) if !new.is_list() => Some(value(old, new)),
                (old, new) => new.or(old).cloned(),
            };
            new.with_content(Content::List((0..).map_while(item).collect()))
        }
        _ => new.clone(),
    }
}
