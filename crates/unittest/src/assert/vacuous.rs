//! Noticing the assertions that helm-unittest passes whatever the chart renders.

use std::cmp::Ordering;

use memchr::memmem;

use super::Trial;
use crate::path::Path;
use crate::suite::ValueCheck;
use helmloupe_helm::chart::Helm;
use helmloupe_template::pattern::Pattern;
use helmloupe_text::data::Node;

impl Trial<'_> {
    fn doubt_if(&self, is_so: bool, why: impl FnOnce() -> String) {
        if is_so {
            self.doubt.borrow_mut().get_or_insert_with(why);
        }
    }

    /// For a negated assertion whose path has found nothing, which is often just what it tests.
    pub(super) fn doubt_missing(&self, path: &Path, check: &ValueCheck) {
        self.doubt_if(matches!(check, ValueCheck::Empty), || {
            format!("passes although {path} does not exist; add `exists`")
        });
        let unknown = path.keys().find(|key| !self.is_spelt_anywhere(key));
        self.doubt_if(unknown.is_some(), || {
            format!(
                "cannot fail: `{}` is nowhere in the chart or the test's values",
                unknown.unwrap_or_default()
            )
        });
    }

    pub(super) fn is_spelt_anywhere(&self, key: &str) -> bool {
        let has = |bytes: &[u8]| memmem::find(bytes, key.as_bytes()).is_some();
        let mut is_in_values = false;
        for layer in self.case.values.layers() {
            layer.tree(Helm::V3).walk(&mut |name, node| {
                is_in_values |= name.into_iter().chain([node]).any(|it| has(it.text().as_bytes()));
            });
        }
        is_in_values || self.case.bench.spells(key)
    }

    pub(super) fn doubt_raw(&self, is_manifest: bool) {
        self.doubt_if(is_manifest && self.assertion.is_negated, || {
            "cannot fail: it sees the text of .txt files and configs, but not of manifests".into()
        });
    }

    pub(super) fn doubt_bound(&self, order: Ordering) {
        self.doubt_if(order.is_ge(), || {
            "cannot fail in helm-unittest, and passes although the value is not less; use \
             `greaterOrEqual` with `not: true`"
                .into()
        });
    }

    pub(super) fn doubt_pattern(&self, pattern: &Pattern) {
        let matches_all =
            ["", "\u{1}", "a\n1 ", "~"].iter().all(|it| pattern.is_match(&(*it).into()));
        self.doubt_if(matches_all && !self.assertion.is_negated, || {
            "cannot fail for any string: its pattern matches them all".into()
        });
    }

    pub(super) fn doubt_subset(&self, content: &Node) {
        self.doubt_if(content.entries().is_empty() && !self.assertion.is_negated, || {
            "cannot fail for any map: its `content` is empty".into()
        });
    }
}
