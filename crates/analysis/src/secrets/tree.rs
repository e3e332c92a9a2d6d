//! Secrets told by their names in a parsed tree.

use super::forms::{is_reference, may_be_password};
use super::names::Name;
use helmloupe_text::data::{Node, Type};

/// Beside a `value`, these say what it is: in an env var, a Helm parameter, a patch.
pub const NAMING_KEYS: &[&str] = &["name", "key", "path", "@name", "@key"];

/// What a word such as `--password` says of the word after it.
pub fn flag_name(word: &[u8]) -> Name {
    let is_in_flag = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let is_flag = word.starts_with(b"-") && word.iter().all(is_in_flag);
    let is_switch = word.starts_with(b"--no-") || word.ends_with(b"-stdin");
    match word {
        b"-p" | b"-P" => Name::FLAGGED,
        _ if is_flag && !is_switch => Name::of(word),
        _ => Name::default(),
    }
}

/// Beside one of these, `-p` takes a password.
pub fn is_flag_for_user(word: &[u8]) -> bool {
    matches!(word, b"-u" | b"-U" | b"--user" | b"--username")
}

/// What the rest of a map says of its entry `value`.
pub fn name_of_value(map: &Node) -> Name {
    let names = NAMING_KEYS.iter().filter_map(|key| map.get(key));
    names.map(|name| Name::of(name.text().as_bytes())).max().unwrap_or_default()
}

/// What the item before it says of an item of a list.
pub fn name_of_item(items: &[Node], at: usize) -> Name {
    const NEAR: usize = 6;
    let word = |at: usize| items[at].text().as_bytes();
    let before = at.checked_sub(1).filter(|_| !word(at).starts_with(b"-"));
    let name = before.map(|before| flag_name(word(before))).unwrap_or_default();
    let mut near = at.saturating_sub(NEAR)..items.len().min(at + NEAR);
    let is_login = name == Name::FLAGGED && near.any(|at| is_flag_for_user(word(at)));
    if is_login && may_be_password(word(at)) { Name::LIKELY } else { name }
}

/// Whether it is a string or a number that holds something itself, unlike `${PASSWORD}`.
pub fn is_literal(node: &Node) -> bool {
    !matches!(node.kind(), None | Some(Type::Null | Type::Bool(_)))
        && !is_reference(node.text().as_bytes())
}

/// Visits each literal of a config under a name that tells something.
pub fn each_named(node: &Node, name: Name, visit: &mut dyn FnMut(&Node, Name)) {
    if !name.tells_nothing() && is_literal(node) {
        visit(node, name);
    }
    let items = node.items();
    // `requirepass abc`
    let directive = match items {
        [directive, _] => Some(Name::of(directive.text().as_bytes())).filter(|it| it.is_sure()),
        _ => None,
    };
    for (at, item) in items.iter().enumerate() {
        let own = directive.filter(|_| at == 1).unwrap_or_else(|| name_of_item(items, at));
        each_named(item, name.max(own), visit);
    }
    for entry in node.entries() {
        let own = match entry.name().as_bytes() {
            b"#text" => name,
            b"value" | b"@value" => name.child(b"value").max(name_of_value(node)),
            key => name.child(key),
        };
        each_named(&entry.value, own, visit);
    }
}
