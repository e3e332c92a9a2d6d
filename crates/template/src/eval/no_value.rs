//! The text that stands for nil.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use helmloupe_text::{Text, TextBuilder};

/// What Go prints for nil. Helm removes it from a file and from the result of `tpl`, but
/// `include` hands it on.
pub const NO_VALUE: &str = "<no value>";

pub fn without_no_value(text: Text) -> Text {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(NO_VALUE));
    let (mut kept, mut from) = (TextBuilder::new(), 0);
    for at in FINDER.find_iter(text.as_bytes()) {
        kept.push_slice(&text, from..at);
        from = at + NO_VALUE.len();
    }
    if from == 0 {
        return text;
    }
    kept.push_slice(&text, from..text.len());
    kept.finish()
}
