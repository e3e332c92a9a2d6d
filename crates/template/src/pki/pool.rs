//! Real keys that many renders share.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::{Algorithm, Key, PkiError};

/// For renders that are never installed, as those of tests: making a key takes longer than a
/// hundred of them. The keys of one render still differ from each other.
#[derive(Default)]
pub struct KeyPool(Mutex<Vec<(Algorithm, usize, Key)>>);

impl KeyPool {
    /// `number` counts the keys that a render has asked for.
    pub(crate) fn key(&self, algorithm: Algorithm, number: usize) -> Result<Key, PkiError> {
        let mut keys = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., key)) = keys.iter().find(|it| (it.0, it.1) == (algorithm, number)) {
            return Ok(key.clone());
        }
        let key = Key::generate(algorithm)?;
        keys.push((algorithm, number, key.clone()));
        Ok(key)
    }
}

impl fmt::Debug for KeyPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KeyPool")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{Evaluator, Settings, Template, TemplateSet, Value};
    use helmloupe_text::SourceFile;

    #[test]
    fn renders_share_keys_only_through_a_pool() {
        let source = r#"{{ genPrivateKey "ed25519" }}|{{ genPrivateKey "ed25519" }}"#;
        let set =
            TemplateSet::new([Template::parse("main", &SourceFile::new("main", source)).unwrap()]);
        let render = |keys| {
            let mut evaluator = Evaluator::new(&set, Settings { keys, ..Settings::default() });
            evaluator.render("main", &Value::NIL).unwrap().to_str().into_owned()
        };
        let pool = Some(Arc::default());
        let first = render(pool.clone());
        assert_eq!(first, render(pool));
        assert!(first.split_once('|').is_some_and(|(a, b)| a != b));
        assert_ne!(render(None), render(None));
    }
}
