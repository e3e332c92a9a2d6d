//! The entries of a map that a template has made or written to.

use super::Value;
use helmloupe_text::Text;
use helmloupe_text::data::{FEW_KEYS, KeyIndex};

/// Most such maps are the two or three arguments of an `include`, and need no index.
#[derive(Default)]
pub(super) struct Entries {
    all: Vec<(Text, Value)>,
    index: Option<Box<KeyIndex>>,
}

impl Entries {
    pub fn with_capacity(keys: usize) -> Self {
        Self { all: Vec::with_capacity(keys), index: None }
    }

    pub fn all(&self) -> &[(Text, Value)] {
        &self.all
    }

    pub fn into_all(self) -> Vec<(Text, Value)> {
        self.all
    }

    #[inline]
    pub fn position(&self, key: &[u8]) -> Option<usize> {
        match &self.index {
            Some(index) => index.find(key, |at| &self.all[at].0),
            None => self.all.iter().position(|(known, _)| known.as_bytes() == key),
        }
    }

    /// Returns the value that it replaces.
    #[inline]
    pub fn insert(&mut self, key: Text, value: Value) -> Option<Value> {
        if let Some(at) = self.position(key.as_bytes()) {
            return Some(std::mem::replace(&mut self.all[at].1, value));
        }
        self.all.push((key, value));
        let (count, key_at) = (self.all.len(), |at: usize| &self.all[at].0);
        match &mut self.index {
            Some(index) => index.insert(count - 1, key_at),
            None if count > FEW_KEYS => self.index = Some(Box::new(KeyIndex::of(count, key_at))),
            None => {}
        }
        None
    }

    /// The last entry takes the place of the one that goes.
    pub fn remove(&mut self, key: &Text) -> Option<Value> {
        let at = self.position(key.as_bytes())?;
        let (key, value) = self.all.swap_remove(at);
        if let Some(index) = &mut self.index {
            index.remove(at, &key);
            if let Some((moved, _)) = self.all.get(at) {
                index.remove(self.all.len(), moved);
                index.insert(at, |at| &self.all[at].0);
            }
        }
        Some(value)
    }
}

impl FromIterator<(Text, Value)> for Entries {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(all: I) -> Self {
        let all = all.into_iter();
        let mut entries = Self::with_capacity(all.size_hint().0);
        all.for_each(|(key, value)| drop(entries.insert(key, value)));
        entries
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::{Entries, Text, Value};

    #[test]
    fn it_holds_what_an_ordered_map_holds() {
        let mut random = StdRng::seed_from_u64(1);
        let (mut entries, mut model) = (Entries::default(), BTreeMap::new());
        let number = |value: Option<Value>| value.and_then(|it| it.as_integer());
        for step in 0..5000 {
            let key = Text::from(random.random_range(0..4 + step / 100).to_string());
            if random.random_bool(0.4) {
                assert_eq!(number(entries.remove(&key)), model.remove(&key));
            } else {
                let old = entries.insert(key.clone(), Value::int(step));
                assert_eq!(number(old), model.insert(key, step.into()));
            }
            assert_eq!(entries.all().len(), model.len());
        }
    }
}
