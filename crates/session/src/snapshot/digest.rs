//! Salted, slow digests of secrets, for a snapshot that has no key.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Header, Key};
use helmloupe_text::cores;

/// scrypt's cost: 8 MiB a secret. It is part of the file format.
const LOG_N: u8 = 13;
const BLOCK_SIZE: u32 = 8;

/// For each secret, a key that only the secret gives.
pub struct Digests(FxHashMap<Vec<u8>, Key>);

impl Digests {
    /// The salt is the snapshot's own name, so that writing it again gives the same file.
    pub fn of(secrets: FxHashSet<Vec<u8>>, header: &Header) -> Self {
        let Header { chart, values, release, namespace, .. } = header;
        let salt = ["helmloupe-snapshot", chart, &values.join(","), release, namespace].join("\0");
        let secrets = Vec::from_iter(secrets);
        let keys = cores::map_long(&secrets, |secret| stretched(secret, salt.as_bytes()));
        Self(secrets.into_iter().zip(keys).filter_map(|(it, key)| Some((it, key?))).collect())
    }

    pub fn key_of(&self, secret: &[u8]) -> Option<&Key> {
        self.0.get(secret)
    }
}

fn stretched(secret: &[u8], salt: &[u8]) -> Option<Key> {
    let mut key = [0; 32];
    scrypt::scrypt(secret, salt, &scrypt::Params::new(LOG_N, BLOCK_SIZE, 1).ok()?, &mut key)
        .ok()?;
    Key::new(&key)
}
