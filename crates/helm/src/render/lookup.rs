//! `lookup`, answered from saved objects in place of a cluster.

use helmloupe_text::data::{Entry, Node, Style};

/// One object, or with an empty `name` a list of them.
pub(super) fn lookup(
    cluster: &[Node],
    version: &str,
    kind: &str,
    namespace: &str,
    name: &str,
) -> Option<Node> {
    fn field<'a>(object: &'a Node, keys: &[&str]) -> Option<&'a str> {
        object.at(keys)?.as_str()
    }
    let mut found = cluster.iter().filter(|object| {
        let elsewhere = |own| own != namespace && !(namespace.is_empty() && name.is_empty());
        field(object, &["apiVersion"]) == Some(version)
            && field(object, &["kind"]) == Some(kind)
            && !field(object, &["metadata", "namespace"]).is_some_and(elsewhere)
    });
    if !name.is_empty() {
        return found.find(|object| field(object, &["metadata", "name"]) == Some(name)).cloned();
    }
    let string = |text: &str| Node::string(text.into(), Style::Plain, 0..0);
    let list = [
        ("apiVersion", string(version)),
        ("items", Node::list(found.cloned().collect(), 0..0)),
        ("kind", string(&format!("{kind}List"))),
        ("metadata", Node::map(Vec::new(), 0..0)),
    ];
    let entries = list.map(|(key, value)| Entry::new(string(key), value));
    (!cluster.is_empty()).then(|| Node::map(entries.into(), 0..0))
}
