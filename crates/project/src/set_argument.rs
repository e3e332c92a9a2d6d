//! Spelling the argument of `--set`, as a deployment tool does before it runs Helm.

use crate::release::ValuesSource;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::{Text, TextBuilder, text};

/// `text` with a backslash before each byte that `needs_one`, which is also given the byte before.
pub(crate) fn escaped(text: &Text, needs_one: impl Fn(Option<u8>, u8) -> bool) -> Text {
    let (bytes, mut out, mut from) = (text.as_bytes(), TextBuilder::new(), 0);
    for at in (0..bytes.len()).filter(|at| needs_one(bytes[..*at].last().copied(), bytes[*at])) {
        out.push_slice(text, from..at);
        out.push_for("\\", text, at);
        from = at;
    }
    out.push_slice(text, from..bytes.len());
    out.finish()
}

/// What `--set-file` does with a file of this content.
pub(crate) fn set_content(name: &Text, content: &Text) -> ValuesSource {
    let content = escaped(content, |_, byte| matches!(byte, b'\\' | b',' | b'{'));
    ValuesSource::Set(SetFlag::String, text![name, "=", content])
}
