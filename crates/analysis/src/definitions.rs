//! CustomResourceDefinitions as other releases need them.
//!
//! One can take megabytes, and every cluster of a repository has the same ones, so each is kept once.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use helmloupe_text::data::{Content, Entry, Node};

/// By group and kind.
#[derive(Default)]
pub struct Definitions(Mutex<FxHashMap<(String, String), Vec<Node>>>);

impl Definitions {
    /// What a custom resource is judged by, without origins. Labels and webhooks are left out, since
    /// they differ from one release to the next.
    pub(crate) fn keep(&self, kind: &(String, String), definition: &Node) -> Node {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let part = |entry: &Entry| match entry.name().as_bytes() {
            b"apiVersion" => Some(entry.clone()),
            b"spec" => Some(entry.with_value(only(&entry.value, &["group", "names", "versions"]))),
            _ => None,
        };
        let parts = definition.entries().iter().filter_map(part).collect();
        let essence = definition.with_content(Content::Map(parts));
        let known = all().get(kind).cloned().unwrap_or_default();
        known.into_iter().find(|it| it.is_spelt_like(&essence)).unwrap_or_else(|| {
            let new = essence.without_origins();
            all().entry(kind.clone()).or_default().push(new.clone());
            new
        })
    }
}

fn only(map: &Node, keys: &[&str]) -> Node {
    let entries = map.entries().iter().filter(|it| keys.iter().any(|key| it.name() == key));
    map.with_content(Content::Map(entries.cloned().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use helmloupe_formats::yaml;

    #[test]
    fn definitions_are_shared_only_where_they_judge_alike() {
        let (all, kind) = (Definitions::default(), Default::default());
        let keep = |release: &str, schema: &str| {
            let text = format!(
                "{{apiVersion: v1, metadata: {{name: {release}}}, \
                 spec: {{conversion: {release}, versions: [{{schema: {schema}}}]}}}}"
            );
            all.keep(&kind, yaml::read(&text.into()).root().unwrap())
        };
        let first = keep("a", "{default: 1, type: integer}");
        assert!(first.is(&keep("b", "{default: 1, type: integer}")));
        for other in
            ["{default: '1', type: integer}", "{type: integer, default: 1}", "{default: 1}"]
        {
            assert!(!first.is(&keep("a", other)), "{other}");
        }
    }
}
