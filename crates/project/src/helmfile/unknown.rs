//! What a template gets in place of an environment variable, a command's output or a secret.

use crate::fields::string;
use crate::stand_in;
use crate::templating::as_values;
use helmloupe_template::{Object, Value};
use helmloupe_text::data::{Content, Node, Scalar};
use helmloupe_text::{Text, TextBuilder};

/// A stand-in that is a value, so that whatever is computed from it is known to depend on one.
pub fn stand_in_for(name: &Text) -> Text {
    as_values(&string(stand_in::text(&name.to_str(), name))).text().clone()
}

/// The result of `env`. To `if`, `default` and `eq` the variable is unset. Where nothing takes its
/// place, somebody is meant to set it, so it prints as a stand-in.
pub struct Variable(pub Text);

impl Object for Variable {
    fn type_name(&self) -> &'static str {
        "string"
    }

    fn underlying(&self) -> Option<Value> {
        Some("".into())
    }

    fn display(&self) -> Option<Text> {
        Some(self.0.clone())
    }

    fn as_text(&self) -> Option<&Text> {
        Some(&self.0)
    }

    fn data(&self) -> Value {
        self.0.clone().into()
    }
}

/// A state value that may be in a file of secrets that is kept elsewhere. It has every key.
pub struct Secret(pub Text);

impl Object for Secret {
    fn type_name(&self) -> &'static str {
        "string"
    }

    fn field(&self, name: &str) -> Option<Value> {
        let text = as_values(&string(stand_in::text(name, &self.0))).text().clone();
        Some(Value::object(Self(text)))
    }

    fn display(&self) -> Option<Text> {
        Some(self.0.clone())
    }

    fn as_text(&self) -> Option<&Text> {
        Some(&self.0)
    }

    fn data(&self) -> Value {
        self.0.clone().into()
    }
}

/// A tree with a stand-in for each `ref+BACKEND://…`, which helmfile has vals look up.
pub fn without_references(tree: &Node) -> Node {
    let change =
        |scalar: &Scalar| Some(Scalar { text: replace_references(&scalar.text)?, ..*scalar });
    match tree.content() {
        Content::Map(_) => {
            // Such a key stands for all the keys of a secret.
            let plain = tree.entries().iter().filter(|it| replace_references(it.name()).is_none());
            let entries = plain.map(|it| it.with_value(without_references(&it.value)));
            tree.with_content(Content::Map(entries.collect()))
        }
        Content::List(items) => {
            tree.with_content(Content::List(items.iter().map(without_references).collect()))
        }
        Content::Scalar(_) => tree.map_scalars(&change).unwrap_or_else(|| tree.clone()),
    }
}

/// A reference ends at a `+`, a space or the end of a line. `None` if there is none.
pub fn replace_references(text: &Text) -> Option<Text> {
    let (bytes, mut out, mut from) = (text.as_bytes(), TextBuilder::new(), 0);
    for at in memchr::memmem::find_iter(bytes, b"ref+") {
        let rest = &bytes[at + 4..];
        let length = rest.iter().take_while(|it| !matches!(it, b'+' | b' ' | b'\n')).count();
        let address = String::from_utf8_lossy(&rest[..length]);
        if at < from || !address.contains("://") {
            continue;
        }
        let start = if bytes[from..at].ends_with(b"secret") { at - "secret".len() } else { at };
        let name = address.rsplit(['/', '#']).next().unwrap_or_default();
        out.push_slice(text, from..start);
        from = at + 4 + length + usize::from(rest.get(length) == Some(&b'+'));
        out.push_text(&stand_in::text(name, &text.slice(start..from)));
    }
    out.push_slice(text, from..bytes.len());
    (from > 0).then(|| out.finish())
}
