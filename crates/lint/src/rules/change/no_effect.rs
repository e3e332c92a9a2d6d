use super::rule::ChangeRule;
use crate::finding::{Report, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::diff::{Diff, Edit};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Span, ValueOrigin, ValuePath};

rule! {
    /// A value was changed, and no manifest differs because of it.
    ///
    /// The key is misspelt, or belongs to a feature that is switched off, or another value wins
    /// over it. Each changed value is tried alone, on the old state and on the new, and
    /// is reported only if neither render differs.
    ///
    /// Not reported: a value that was removed, or set to what it already was. A changed default of
    /// the chart gives a note.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   {{- if .Values.cache.enabled }}
    ///   CACHE_SIZE: {{ .Values.cache.size | quote }}
    ///   {{- end }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// cache:
    ///   enabled: false
    ///   size: 64m
    /// ```
    ///
    /// ```yaml prod.yaml
    /// cache:
    ///   size: 512m
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// cache:
    ///   enabled: true
    ///   size: 512m
    /// ```
    pub struct NoEffect = "change/no-effect";
}

impl ChangeRule for NoEffect {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        let Some(rendered) = diff.after.rendered.as_ref().filter(|_| !diff.pairs.is_empty()) else {
            return;
        };
        // A subchart may hold nothing but `crds/`, which is not among the manifests.
        let is_switch = |edit: &Edit| rendered.dependencies.switches.contains(&edit.path);
        let is_idle =
            |edit: &&Edit| edit.effect.as_ref().is_some_and(|it| it.is_empty()) && !is_switch(edit);
        for edit in diff.edits.iter().filter(is_idle) {
            let now = edit.after.as_ref().and_then(supplied);
            let Some(value) = now.filter(|it| it.layer == Layer::User || !edit.by_user) else {
                continue;
            };
            let severity = if edit.by_user { Severity::Warning } else { Severity::Note };
            let message = format!("`{}` was changed, but that changes no manifest", edit.path);
            let draft = report.add(severity, value.span.clone(), message).path(&edit.path);
            let is_it = |path: &ValuePath, whole| {
                *path == edit.path || (whole && edit.path.starts_with(path))
            };
            match rendered.trace.reads().iter().find(|it| it.origin.path().is_some_and(|path| is_it(path, it.whole))) {
                Some(read) => draft.related(read.site.span(), "read here").help("a template reads it, but with your other values it makes no difference"),
                None => draft.help("no template reads it with these values: check its spelling, and what switches it on"),
            };
        }
        for (value, winner) in overridden(diff) {
            let message = format!("`{}` was changed, but a later value overrides it", value.path);
            report
                .add(Severity::Warning, value.span.clone(), message)
                .path(&value.path)
                .related(winner, "this one wins")
                .help("change the later one too, or remove it");
        }
    }
}

fn supplied(node: &Node) -> Option<&ValueOrigin> {
    node.origin().and_then(Origin::value)
}

/// What each of the user's files and flags sets, in their order.
fn layers(analysis: &Analysis) -> Vec<&Node> {
    let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
    layers.map(|layer| layer.tree(analysis.input.options.helm)).collect()
}

/// The values that are new in one layer and lost under a later one that has not changed.
fn overridden<'a>(diff: &Diff<'a>) -> Vec<(&'a ValueOrigin, Option<Span>)> {
    let (before, after) = (layers(diff.before), layers(diff.after));
    let was_given = |path: &ValuePath, node: &Node| {
        before.iter().any(|layer| layer.at_path(path).is_some_and(|old| old.means_the_same(node)))
    };
    let mut found = Vec::new();
    for (at, layer) in after.iter().enumerate() {
        layer.walk(&mut |key, node| {
            let Some(value) = key.and(supplied(node)).filter(|_| node.as_scalar().is_some()) else {
                return;
            };
            let winner = after[at + 1..].iter().rev().find_map(|later| later.at_path(&value.path));
            if let Some(winner) =
                winner.filter(|it| !it.means_the_same(node) && was_given(&value.path, it))
                && !was_given(&value.path, node)
            {
                found.push((value, supplied(winner).and_then(|it| it.span.clone())));
            }
        });
    }
    found
}
