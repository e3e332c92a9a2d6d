//! Spelling the argument of `--set`, as a deployment tool does before it runs Helm.

use crate::problem::{Problem, ProblemKind};
use crate::release::ValuesSource;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::{Span, Text, TextBuilder, text};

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

/// If `--set` does not deliver a `value` that a tool hands it as it stands. No message quotes it.
pub(crate) fn spoilt(name: &Text, value: &Text, place: Option<Span>) -> Option<Problem> {
    let (mut bytes, is_list) = (
        value.as_bytes().iter(),
        matches!(value.to_str().trim().trim_matches(['"', '\'']).as_bytes(), [b'{', .., b'}']),
    );
    let (what, help) = loop {
        match bytes.next()? {
            // People escape these on purpose, whether or not they have to.
            b'\\' if bytes.next().is_some_and(|it| b"\\,.={}[]".contains(it)) => {}
            b'\\' => break ("drops its backslash", "write `\\\\` for a backslash"),
            b',' if !is_list => break ("ends it at its comma", "write `\\,` for a comma"),
            _ => {}
        }
    };
    let message = text!["`", name, format!("` is given to Helm as with `--set`, which {what}")];
    let problem = Problem::new(ProblemKind::Changed, message, place).with_help(help);
    Some(Problem { set_at: value.spelt_at(0..value.len()), ..problem })
}

/// What `--set-file` does with a file of this content.
pub(crate) fn set_content(name: &Text, content: &Text) -> ValuesSource {
    let content = escaped(content, |_, byte| matches!(byte, b'\\' | b',' | b'{'));
    ValuesSource::Set(SetFlag::String, text![name, "=", content])
}
