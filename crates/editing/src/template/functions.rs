//! How each template function is called.

use super::action::{action_around, word_around};

/// Names, arguments and a description, between tabs.
const TABLE: &str = include_str!("functions.tsv");

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    /// A pipe gives the last one.
    pub arguments: &'static str,
    pub description: &'static str,
}

impl Signature {
    pub fn all() -> impl Iterator<Item = Self> {
        let rows = TABLE.lines().filter_map(|line| {
            let (names, rest) = line.split_once('\t')?;
            let (arguments, description) = rest.split_once('\t')?;
            Some(names.split(' ').map(move |name| Self { name, arguments, description }))
        });
        rows.flatten()
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {}", self.name, self.arguments).trim_end())
    }
}

/// Of the function whose name is at an offset.
pub fn signature_at(text: &[u8], at: usize) -> Option<Signature> {
    let (action, word) = (action_around(text, at)?, word_around(text, at));
    let before = text.get(action.start..word.start)?;
    let is_in_quotes = before.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
    let is_call = !is_in_quotes && !before.ends_with(b".") && !before.ends_with(b"$");
    Signature::all().find(|it| is_call && it.name.as_bytes() == &text[word.clone()])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Signature;

    #[test]
    fn the_table_has_every_function_and_no_other() {
        let listed = BTreeSet::from_iter(Signature::all().map(|it| it.name));
        let real = BTreeSet::from_iter(helmloupe_template::function_names());
        assert_eq!(Vec::from_iter(listed.symmetric_difference(&real)), [&""; 0]);
    }
}
