//! Argo CD's `$NAME` and `${NAME}` in parameters and paths.

use std::ops::Range;

use super::application::Application;
use crate::fields::Fields;
use crate::stand_in;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder};

pub struct Variables<'a> {
    pub application: &'a Application,
    pub source: &'a Node,
}

impl Variables<'_> {
    pub fn expand(&self, text: &Text) -> Text {
        self.expand_noting_loss(text).0
    }

    /// Also gives the first part that was taken for a variable which does not exist.
    pub fn expand_noting_loss(&self, text: &Text) -> (Text, Option<Range<usize>>) {
        let (bytes, mut out, mut from, mut lost) = (text.as_bytes(), TextBuilder::new(), 0, None);
        while let Some(found) = memchr::memchr(b'$', &bytes[from..]) {
            let start = from + found;
            let (name, length) = name_at(&bytes[start + 1..]);
            let end = start + 1 + length;
            out.push_slice(text, from..start);
            match str::from_utf8(name).unwrap_or_default() {
                _ if length == 0 => out.push_slice(text, start..end),
                "$" => out.push_slice(text, start..start + 1),
                name => match self.value(name, &text.slice(start..end)) {
                    Some(value) => out.push_text(&value),
                    None => lost = lost.or(Some(start..end)),
                },
            }
            from = end;
        }
        out.push_slice(text, from..bytes.len());
        (out.finish(), lost)
    }

    fn value(&self, name: &str, written: &Text) -> Option<Text> {
        const COMMIT: &str = "abcdef0123456789abcdef0123456789abcdef01";
        let value = match name.strip_prefix("ARGOCD_APP_")? {
            "NAME" => Some(self.application.name.clone()),
            "NAMESPACE" => self.application.namespace(),
            "PROJECT_NAME" => self.application.project(),
            "SOURCE_REPO_URL" => self.source.string("repoURL"),
            "SOURCE_PATH" => self.source.string("path"),
            "SOURCE_TARGET_REVISION" => self.source.string("targetRevision"),
            "REVISION" => return Some(stand_in::spelt(COMMIT, written)),
            "REVISION_SHORT" => return Some(stand_in::spelt(&COMMIT[..7], written)),
            "REVISION_SHORT_8" => return Some(stand_in::spelt(&COMMIT[..8], written)),
            _ => return None,
        };
        let mut text = TextBuilder::new();
        text.push_for(value.unwrap_or_default(), written, 0);
        Some(text.finish())
    }
}

/// The name after a `$` as Go's `os.Expand` reads it, and how many bytes spell it.
fn name_at(rest: &[u8]) -> (&[u8], usize) {
    match rest {
        [b'{', inside @ ..] => match memchr::memchr(b'}', inside) {
            Some(end) => (&inside[..end], end + 2),
            None => (b"", 1),
        },
        [b'*' | b'#' | b'$' | b'@' | b'!' | b'?' | b'-' | b'0'..=b'9', ..] => (&rest[..1], 1),
        _ => {
            let length = rest.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_');
            let length = length.count();
            (&rest[..length], length)
        }
    }
}
