//! How findings spell labels, and lists of what does exist.

use helmloupe_kube::Requirement;
use helmloupe_text::data::Node;
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

const MOST_LISTED: usize = 6;

/// `tier=web`, or only the key where no single value is asked for.
pub fn wanted(requirement: &Requirement<'_>) -> Text {
    match requirement.values {
        [value] if requirement.is_equality() => label(requirement.key, value),
        _ => requirement.key.text().clone(),
    }
}

pub fn label(key: &Node, value: &Node) -> Text {
    text![key.text(), "=", value.text()]
}

/// The node that a finding about a requirement points at.
pub fn place<'a>(requirement: &Requirement<'a>) -> &'a Node {
    requirement.values.first().filter(|value| !value.text().is_empty()).unwrap_or(requirement.key)
}

/// The candidates most like `wanted`, in backticks and the nearest first; `none` without any.
pub fn nearest(wanted: &Text, candidates: impl IntoIterator<Item = Text>) -> Text {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    candidates.sort();
    candidates.dedup();
    candidates.sort_by_cached_key(|it| std::cmp::Reverse(likeness(&wanted.to_str(), &it.to_str())));
    let mut list = TextBuilder::new();
    for candidate in candidates.iter().take(MOST_LISTED) {
        list.push_text(&text![if list.is_empty() { "`" } else { ", `" }, candidate, "`"]);
    }
    list.push(match candidates.len() {
        0 => "none",
        1..=MOST_LISTED => "",
        _ => ", …",
    });
    list.finish()
}

/// In percent.
pub fn likeness(one: &str, other: &str) -> u32 {
    (strsim::sorensen_dice(&one.to_lowercase(), &other.to_lowercase()) * 100.0) as u32
}
