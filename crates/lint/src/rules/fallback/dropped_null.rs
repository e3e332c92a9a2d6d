use super::nearest_key::own_name;
use super::own_defaults;
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Span, ValuePath};

rule! {
    /// A key with nothing after it is null, and Helm drops it while it merges the values.
    ///
    /// Some programs take such a key to mean "on, with the defaults". It is reported in a chart's own
    /// values.yaml, if the map around it is printed whole and a list nearby names the key, or if the
    /// key is one that is usually empty, such as `emptyDir`. A null that removes a default is meant.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: relay
    /// data:
    ///   relay.yaml: |
    ///     {{- toYaml .Values.config | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// config:
    ///   filters:
    ///     dedupe:
    ///   chain: [dedupe]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// config:
    ///   filters:
    ///     dedupe: {}
    ///   chain: [dedupe]
    /// ```
    pub struct DroppedNull = "fallback/dropped-null";
}

impl Rule for DroppedNull {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some((rendered, own)) = analysis.rendered.as_ref().zip(own_defaults(analysis)) else {
            return;
        };
        own.walk(&mut |_, node| {
            let Some(value) = node.origin().and_then(Origin::value).filter(|_| node.is_null())
            else {
                return;
            };
            let (path, usage) = (&value.path, analysis.usage());
            let Some((name, parent)) = own_name(path).zip(path.parent()) else { return };
            if rendered.values.at_path(path).is_some()
                || !usage.uses_all_of(parent)
                || is_removed_on_purpose(analysis, path)
            {
                return;
            }
            let config = parent.ancestors().filter(|it| usage.uses_all_of(it)).last();
            let config = config.and_then(|it| rendered.values.at_path(it));
            let namings = config.map(|it| items_named(it, name)).unwrap_or_default();
            let is_switch =
                matches!(name, "emptyDir" | "selfSigned") || own_name(parent) == Some("protocols");
            if !namings.is_empty() || is_switch {
                let message = format!("`{path}` is null, so Helm drops it from the values");
                let finding = report
                    .add(Severity::Warning, value.key_span.clone(), message)
                    .path(path)
                    .help(format!("write `{name}: {{}}`"));
                namings.into_iter().fold(finding, |it, span| it.related(span, "this needs it"));
            }
        });
    }
}

/// Whether the user or a subchart has something else there.
fn is_removed_on_purpose(analysis: &Analysis, path: &ValuePath) -> bool {
    let input = &analysis.input;
    let supplied = input
        .chart()
        .zip(input.values())
        .map(|(chart, user)| chart.supplied(user, path, input.options.helm));
    supplied.is_some_and(|all| all.iter().any(|it| !it.is_null()))
}

/// Where the items of lists are typed that are this name.
fn items_named(config: &Node, name: &str) -> Vec<Span> {
    let mut found = Vec::new();
    config.walk(&mut |key, node| {
        let item = node.origin().filter(|_| key.is_none() && node.text() == name);
        found.extend(item.and_then(|it| it.value()?.span.clone()));
    });
    found
}
