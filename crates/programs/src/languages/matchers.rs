//! Alertmanager's matchers: `severity=~"critical|page", team="shop"`.
//!
//! From 0.27 it tries a parser for UTF-8 first and the classic one after. What either takes passes.

use super::regex::refused_by_go;
use crate::check::{Checker, Setting};

pub fn check(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    let text = setting.text();
    let inside = text.strip_prefix('{').unwrap_or(text);
    let inside = inside.strip_suffix('}').unwrap_or(inside);
    let mut matchers = split(inside);
    matchers.pop_if(|last| last.trim().is_empty());
    let is_classic = checker.is_before("0.27");
    for matcher in matchers.into_iter().map(str::trim) {
        if let Err(why) = one(matcher, is_classic)
            && !checker.is_opaque(setting.value)
        {
            let start = text.find(matcher).unwrap_or(0);
            return checker.expression("matcher", setting, start..start + matcher.len(), why);
        }
    }
}

/// At the commas outside quotes.
fn split(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends = |c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == ',' && !is_quoted
    };
    text.split(ends).collect()
}

/// The text between quotes that `text` begins with, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let (inside, mut is_escaped) = (text.strip_prefix('"')?, false);
    inside.split_once(|c: char| {
        let ends = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })
}

fn one(matcher: &str, is_classic: bool) -> Result<(), String> {
    let is_in_name = |c: char| match is_classic {
        true => c.is_ascii_alphanumeric() || "_:".contains(c),
        false => !c.is_whitespace() && !"{}!=~,\\\"'`".contains(c),
    };
    let bare = matcher.split_at(matcher.find(|c| !is_in_name(c)).unwrap_or(matcher.len()));
    let (name, rest) = quoted(matcher).filter(|_| !is_classic).unwrap_or(bare);
    let rest = rest.trim_start();
    let operator = ["=~", "!~", "!=", "="].into_iter().find(|it| rest.starts_with(it));
    let operator = operator
        .filter(|_| !name.is_empty())
        .ok_or("it must be a label, `=`, `!=`, `=~` or `!~`, and a value")?;
    let value = rest[operator.len()..].trim_start();
    let value = match quoted(value) {
        Some((inside, "")) => inside,
        _ if value.replace("\\\"", "").contains('"') => {
            return Err("its value has a stray `\"`".into());
        }
        _ => value,
    };
    let pattern = operator.ends_with('~').then(|| value.replace("\\\\", "\\"));
    pattern.and_then(|it| refused_by_go(&it)).map_or(Ok(()), |(why, _)| Err(why))
}
