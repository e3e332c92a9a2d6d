//! What stands in a snapshot for hidden bytes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use data_encoding::HEXLOWER;
use hmac::{Hmac, KeyInit, Mac};
use regex::bytes::Regex;
use sha2::Sha256;

pub const KEY_VARIABLE: &str = "HELMLOUPE_SNAPSHOT_KEY";

/// Of an HMAC, how many bytes are kept.
const TAG_LENGTH: usize = 8;

#[derive(Clone)]
pub struct Key(Hmac<Sha256>);

impl Key {
    /// `None` for an empty one, which is what CI gives a job that may not see a secret.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        Hmac::new_from_slice(bytes).ok().filter(|_| !bytes.is_empty()).map(Self)
    }

    /// Tells this key from others.
    pub fn id(&self) -> String {
        self.tag(&[b"key"])
    }

    pub(super) fn tag(&self, parts: &[&[u8]]) -> String {
        let mut mac = self.0.clone();
        for part in parts {
            mac.update(&(part.len() as u64).to_be_bytes());
            mac.update(part);
        }
        HEXLOWER.encode(&mac.finalize().into_bytes()[..TAG_LENGTH])
    }
}

/// Letters and underscores are a plain word in every dialect, so a masked config still parses.
pub fn mask(word: &str, tag: Option<String>) -> String {
    format!("__{word}{}__", tag.map(|tag| format!("_{tag}")).unwrap_or_default())
}

/// Where each mask of a secret stands, and its tag.
pub fn masks_in(text: &[u8]) -> Vec<(Range<usize>, Option<&[u8]>)> {
    static MASK: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("__masked(?:_([0-9a-f]{16}))?__").ok());
    let masks = MASK.iter().flat_map(|mask| mask.captures_iter(text));
    masks.map(|it| (it.get_match().range(), it.get(1).map(|tag| tag.as_bytes()))).collect()
}

/// A snapshot as it would be without tags.
pub fn without_tags(snapshot: &[u8]) -> Cow<'_, [u8]> {
    static TAGGED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("__(masked|random)_[0-9a-f]{16}__").ok());
    TAGGED.as_ref().map_or(snapshot.into(), |tagged| tagged.replace_all(snapshot, &b"__${1}__"[..]))
}
