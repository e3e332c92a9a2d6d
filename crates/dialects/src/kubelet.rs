//! The kubelet's expansion in `command`, `args`, `env`, exec probes and `subPathExpr`.

use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Expansion, Notation, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Text, TextBuilder};

/// Every `$(…)` is listed as an expansion; the kubelet leaves alone those that name no variable.
pub static KUBELET: Dialect = Dialect {
    name: "kubelet",
    shape: Shape::Inline,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "double each dollar sign (`| replace \"$\" \"$$\"`), or pass it through `secretKeyRef`",
        special: &["a$$b"],
        in_template: &[Spelling::DOUBLED_DOLLAR],
        in_values: &[Respelling::DOUBLED_DOLLAR],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let whole = Stretch::whole(text);
    let last_closing = memchr::memrchr(b')', text.as_bytes());
    let (mut rest, mut value, mut expansions) = (whole, TextBuilder::new(), Vec::new());
    while let Some((before, after)) = rest.split_once("$") {
        value.push_slice(text, rest.before(after).range());
        rest = match after.first() {
            Some(b'$') => after.skip(1),
            Some(b'(') if last_closing > Some(after.start) => {
                let reference = after.take(after.until(b")").len() + 1);
                value.push_slice(text, reference.range());
                expansions.push(Expansion { range: before.end..reference.end });
                after.after(reference)
            }
            _ => after,
        };
    }
    value.push_slice(text, rest.range());
    Reading {
        documents: vec![Node::string(value.finish(), Style::Plain, whole.range())],
        expansions,
        ..Reading::default()
    }
}
