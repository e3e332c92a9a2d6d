//! Something worked out from a key, kept until the key changes.

pub struct Cached<K, V>(Option<(K, V)>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }

    /// What was last worked out.
    pub fn known(&self) -> Option<&(K, V)> {
        self.0.as_ref()
    }
}
