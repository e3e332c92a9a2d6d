//! A render as a snapshot holds it.

use data_encoding::BASE64;

use super::{Header, Key, emit, key};
use helmloupe_analysis::diff::{Concealer, Hidden, Object, Trail};
use helmloupe_analysis::{Analysis, Secrets};
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::{Origin, Text};

const NOTICE: &str = "# Approved output. `helmloupe snapshot --update` writes this file.\n";

pub struct Snapshot {
    pub header: Header,
    /// Masked, by kind, namespace and name. What is not masked keeps its origins.
    pub(super) resources: Vec<Node>,
}

impl Snapshot {
    pub fn of(analysis: &Analysis, mut header: Header, key: Option<&Key>) -> Self {
        header.key_id = key.map(Key::id);
        let masked = |object: &Object<'_>| masked(object, analysis.secrets(), &header, key);
        let mut resources: Vec<_> = Object::all_of(analysis).iter().map(masked).collect();
        resources.sort_by_cached_key(|tree| {
            [&["kind"][..], &["metadata", "namespace"], &["metadata", "name"]]
                .map(|keys| tree.at(keys).map(|it| it.text().clone()))
        });
        Self { header, resources }
    }

    pub fn text(&self) -> String {
        // A header is made of strings, numbers and lists, which always serialise.
        let mut text = NOTICE.to_owned() + &serde_yaml::to_string(&self.header).unwrap_or_default();
        self.resources.iter().for_each(|tree| emit::document(tree, &mut text));
        text
    }
}

fn masked(object: &Object<'_>, secrets: &Secrets, header: &Header, key: Option<&Key>) -> Node {
    // With the place in the tag, nobody can see that two secrets are the same.
    let name = object.tree.at(&["metadata", "name"]).map(Node::text).filter(|it| !it.is_unstable());
    let values = header.values.join(",");
    let place = [
        header.chart.as_bytes(),
        values.as_bytes(),
        object.resource.kind().as_bytes(),
        name.map_or(&[], Text::as_bytes),
    ];
    let tag = |parts: &[&[u8]]| {
        key.filter(|_| !parts.is_empty()).map(|key| key.tag(&[&place, parts].concat()))
    };
    let replace = |why, text: &Text| match why {
        Hidden::Digest | Hidden::Secret => key::mask("masked", tag(&[text.as_bytes()])),
        // A salted hash of a password must still show that the password changed.
        Hidden::Unstable => {
            let values = text.origins().flat_map(Origin::values).filter(|it| secrets.is_secret(it));
            key::mask("random", tag(&values.map(|it| it.typed.as_bytes()).collect::<Vec<_>>()))
        }
    };
    let concealer = Concealer { object, secrets, least: Hidden::Digest, replace: &replace };
    let tree = concealer.conceal(&Trail::default(), &object.tree, false);
    if object.holds_entries() { with_valid_entries(&tree, object) } else { tree }
}

/// Decoded entries go where Kubernetes takes text, and those that are not text where it takes base64.
fn with_valid_entries(tree: &Node, object: &Object<'_>) -> Node {
    let string = |text: &str| Node::string(text.into(), Style::Plain, 0..0);
    let (data, mut fields): (Vec<_>, Vec<_>) =
        tree.entries().iter().cloned().partition(|it| it.name() == "data");
    let entries = data.iter().flat_map(|it| it.value.entries()).cloned();
    let (text, mut binary): (Vec<_>, Vec<_>) =
        entries.partition(|it| it.value.text().as_str().is_some());
    for entry in &mut binary {
        entry.value = string(&BASE64.encode(entry.value.text().as_bytes()));
    }
    let names = if object.resource.kind() == "Secret" {
        ["stringData", "data"]
    } else {
        ["data", "binaryData"]
    };
    for (name, entries) in names.into_iter().zip([text, binary]).filter(|(_, it)| !it.is_empty()) {
        fields.push(Entry::new(string(name), Node::map(entries, 0..0)));
    }
    Node::map(fields, 0..0)
}
