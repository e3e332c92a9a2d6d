use rustc_hash::FxHashSet;

use super::dormant::Dormancy;
use super::nearest_key::{self, own_name};
use super::own_values::{is_own_default, own_defaults};
use super::unread::{self, Unread};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::ValuePath;
use helmloupe_text::data::Node;

rule! {
    /// A template reads a path that is not set, and values.yaml has a similar one that nothing reads.
    ///
    /// One of the two is misspelt, or is a level too high or too low, so the documented value does
    /// nothing. It is a warning if the output would differ with that value, and otherwise a note.
    /// It is checked only in a chart that is on disk.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   wait: {{ .Values.timeot | default 30 | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// timeout: 60
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   wait: {{ .Values.timeout | default 30 | quote }}
    /// ```
    pub struct MisspeltPath = "fallback/misspelt-path";
}

/// Each costs a render.
const MOST_EXPERIMENTS: usize = 8;

impl Rule for MisspeltPath {
    fn experiments(&self) -> bool {
        true
    }

    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let rendered = analysis.rendered.as_ref().filter(|rendered| rendered.errors.is_empty());
        let Some((rendered, own)) = rendered.zip(own_defaults(analysis)) else { return };
        let mut seen = FxHashSet::default();
        let mut suspects = Vec::new();
        for miss in rendered.trace.misses().iter().filter(|it| seen.insert((&it.map, &it.key))) {
            let read = miss.map.key(&miss.key.to_str());
            if own.at_path(&read).is_some() || read.keys().any(|key| key == "global") {
                continue;
            }
            let is_own = |unread: &Unread| {
                let node = rendered.values.at_path(unread.path());
                node.and_then(|it| it.origin()?.value())
                    .is_some_and(|it| is_own_default(analysis, it))
            };
            let alike =
                alike(own, &read).into_iter().filter(|(path, _)| !analysis.usage().uses(path));
            let unread = alike.filter_map(|(path, node)| Some((unread::at(path, node)?, node)));
            suspects.extend(
                unread
                    .filter(|(it, _)| is_own(it))
                    .map(|(it, node)| (miss, read.clone(), it, node)),
            );
        }
        if suspects.is_empty() {
            return;
        }
        let dormancy = Dormancy::of(analysis, rendered);
        suspects.retain(|(.., unread, _)| dormancy.excuse(unread, None).is_none());
        for (miss, read, unread, node) in suspects.into_iter().take(MOST_EXPERIMENTS) {
            let other = analysis.experiment(&[(read.clone(), node.clone())]);
            let differs = other.is_some_and(|it| it.renders() && !it.has_same_output(analysis));
            let key = &unread.key.path;
            let message =
                format!("this reads `{read}`, which is not set, and nothing reads `{key}`");
            report
                .add(
                    if differs { Severity::Warning } else { Severity::Note },
                    miss.site.span(),
                    message,
                )
                .path(key)
                .set_at(unread.key.span.clone())
                .compared(key.to_string(), read.to_string())
                .help(format!("did you mean `{key}`?"));
        }
    }
}

/// The defaults whose path is `read` with its last key misspelt, or with a level added or lost.
fn alike<'a>(defaults: &'a Node, read: &ValuePath) -> Vec<(ValuePath, &'a Node)> {
    let Some((name, parent)) = own_name(read).zip(read.parent()) else { return Vec::new() };
    let mut found = Vec::new();
    let siblings = defaults.at_path(parent).map_or(&[][..], Node::entries);
    // Nearly every feature has these, so by themselves they point nowhere.
    let is_telling = !["enabled", "name", "create", "type", "value", "key"].contains(&name);
    let is_setting = |node: &&Node| is_telling && !node.is_null() && !node.text().is_empty();
    for (key, node) in siblings.iter().filter_map(|it| Some((it.key.as_str()?, &it.value))) {
        if nearest_key::slips(key, name).is_some() {
            found.push((parent.key(key), node));
        }
        found.extend(
            node.get(name).filter(is_setting).map(|inner| (parent.key(key).key(name), inner)),
        );
    }
    let above = parent.parent().map(|it| it.key(name));
    found.extend(
        above
            .and_then(|path| Some((defaults.at_path(&path).filter(is_setting)?, path)))
            .map(|(node, path)| (path, node)),
    );
    found
}
