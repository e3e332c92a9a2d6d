//! Reading the keys of a suite's maps, and noticing those that nobody asked for.

use std::cell::RefCell;

use helmloupe_formats::yaml;
use helmloupe_lint::check::did_you_mean;
use helmloupe_project::Problem;
use helmloupe_text::data::{Entry, Node, Type};

/// The keys that helm-unittest would pass over without a word.
#[derive(Default)]
pub struct Unknown {
    /// With `--strict`, those of suites and tests are errors.
    pub is_strict: bool,
    pub warnings: RefCell<Vec<Problem>>,
}

pub struct Fields<'a> {
    entries: Vec<&'a Entry>,
    what: &'a str,
    /// An assertion's parameters are found in any case, and a string there must be one.
    are_parameters: bool,
    asked: RefCell<Vec<&'static str>>,
    unknown: &'a Unknown,
}

pub fn wrong(node: &Node, name: &str, wanted: &str) -> Problem {
    Problem::refused(format!("{name} must be {wanted}"), node.place())
}

impl<'a> Fields<'a> {
    /// Null counts as a map without keys.
    pub fn of(
        node: Option<&'a Node>,
        what: &'a str,
        unknown: &'a Unknown,
    ) -> Result<Self, Problem> {
        if let Some(other) = node.filter(|it| !it.is_map() && !it.is_null()) {
            return Err(wrong(other, what, "a map"));
        }
        let entries = node.map(Node::effective_entries).unwrap_or_default();
        Ok(Self { entries, what, are_parameters: false, asked: RefCell::default(), unknown })
    }

    pub fn of_parameters(self) -> Self {
        Self { are_parameters: true, ..self }
    }

    /// Reads the map under a key.
    pub fn inside<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Fields<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let what = format!("`{key}`");
        let inner = Fields::of(self.get(key), &what, self.unknown)?;
        let inner = Fields { are_parameters: self.are_parameters, ..inner };
        let result = read(&inner)?;
        inner.finish().map(|()| result)
    }

    pub fn unknown(&self) -> &'a Unknown {
        self.unknown
    }

    fn is_named(&self, entry: &Entry, key: &str) -> bool {
        let name = entry.name().as_bytes();
        name == key.as_bytes() || (self.are_parameters && name.eq_ignore_ascii_case(key.as_bytes()))
    }

    /// Even if it is null.
    pub fn entry(&self, key: &'static str) -> Option<&'a Entry> {
        self.asked.borrow_mut().push(key);
        self.entries.iter().copied().find(|entry| self.is_named(entry, key))
    }

    pub fn get(&self, key: &'static str) -> Option<&'a Node> {
        self.entry(key).map(|entry| &entry.value).filter(|node| !node.is_null())
    }

    /// A value of any type, which is null if it is missing.
    pub fn any(&self, key: &'static str) -> Node {
        self.get(key).cloned().unwrap_or_else(|| Node::null(0..0))
    }

    fn typed<T>(
        &self,
        key: &'static str,
        wanted: &str,
        convert: impl FnOnce(&'a Node) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let read = |node| convert(node).ok_or_else(|| wrong(node, &format!("`{key}`"), wanted));
        self.get(key).map(read).transpose()
    }

    fn text_of(&self, node: &Node) -> Option<String> {
        let fits = |kind| kind == Type::String || !self.are_parameters;
        node.kind().is_some_and(fits).then(|| node.text().to_str().into())
    }

    /// An empty one counts as none.
    pub fn string(&self, key: &'static str) -> Result<Option<String>, Problem> {
        let string = self.typed(key, "a string; put it in quotes", |node| self.text_of(node))?;
        Ok(string.filter(|it| !it.is_empty()))
    }

    pub fn list(&self, key: &'static str) -> Result<Vec<&'a Node>, Problem> {
        let items = self.typed(key, "a list", |node| node.is_list().then(|| node.items()))?;
        Ok(items.unwrap_or_default().iter().filter(|item| !item.is_null()).collect())
    }

    pub fn strings(&self, key: &'static str) -> Result<Vec<String>, Problem> {
        let refusal = |item| wrong(item, &format!("each item of `{key}`"), "a string");
        let string = |item| self.text_of(item).ok_or_else(|| refusal(item));
        self.list(key)?.into_iter().map(string).collect()
    }

    pub fn map(&self, key: &'static str) -> Result<Vec<&'a Entry>, Problem> {
        let entries = self.typed(key, "a map", |it| it.is_map().then(|| it.effective_entries()));
        Ok(entries?.unwrap_or_default())
    }

    pub fn flag(&self, key: &'static str) -> Result<bool, Problem> {
        let flag = |node: &Node| match yaml::plain_type(node.text().as_bytes()) {
            Type::Bool(flag) => Some(flag),
            _ => None,
        };
        Ok(self.typed(key, "true or false", flag)?.unwrap_or_default())
    }

    pub fn integer(&self, key: &'static str) -> Result<Option<i64>, Problem> {
        self.typed(key, "a number", |node| Some(node.kind()?.number()? as i64))
    }

    /// The entries that nobody has asked for, each with the key that may have been meant.
    pub fn rest(&self) -> Vec<(&'a Entry, String)> {
        let asked = self.asked.borrow();
        let is_known = |entry: &Entry| asked.iter().any(|key| self.is_named(entry, key));
        let hint = |entry: &Entry| did_you_mean(&entry.name().to_str(), asked.iter().copied());
        let rest = self.entries.iter().filter(|entry| !is_known(entry));
        rest.map(|entry| (*entry, hint(entry).unwrap_or_default())).collect()
    }

    pub fn finish(self) -> Result<(), Problem> {
        for (entry, hint) in self.rest() {
            let message = format!("{} has no key `{}`{hint}", self.what, entry.name().to_str());
            let problem = Problem::refused(message, entry.key.place());
            if self.unknown.is_strict && !self.are_parameters {
                return Err(problem);
            }
            // Such a key is a common place to keep anchors.
            let mut holds_anchor = false;
            entry.value.walk(&mut |_, node| holds_anchor |= node.is_anchored());
            self.unknown.warnings.borrow_mut().extend((!holds_anchor).then_some(problem));
        }
        Ok(())
    }
}
