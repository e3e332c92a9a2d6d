use super::chart_default;
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;

rule! {
    /// A list that the user set replaces the chart's default entries. Always a note.
    ///
    /// Helm merges maps but not lists, so adding one item drops all the others.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   plugins: {{ join "," .Values.plugins | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// plugins: [management, peer-discovery]
    /// ```
    ///
    /// ```yaml prod.yaml
    /// plugins: [shovel]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// plugins: [management, peer-discovery, shovel]
    /// ```
    pub struct ReplacedList = "fallback/replaced-list";
}

impl Rule for ReplacedList {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(user) = super::user_values(analysis) else { return };
        user.walk(&mut |_, list| {
            let Some(value) = list
                .origin()
                .and_then(|origin| origin.value())
                .filter(|_| !list.items().is_empty())
            else {
                return;
            };
            let Some(default) = chart_default(analysis, &value.path) else { return };
            let name = |item: &'_ Node| item.get("name").map(|name| name.text().clone());
            let is_kept = |old: &Node| {
                list.items().iter().any(|new| {
                    new.means_the_same(old) || (name(new).is_some() && name(new) == name(old))
                })
            };
            let lost = default.items().iter().filter(|old| !is_kept(old)).count();
            if lost > 0 {
                let entries = if lost == 1 { "entry" } else { "entries" };
                let message = format!(
                    "`{}` replaces the chart's list, and {lost} default {entries} with it",
                    value.path
                );
                report
                    .add(
                        Severity::Note,
                        value.key_span.clone().or_else(|| value.span.clone()),
                        message,
                    )
                    .path(&value.path)
                    .related(
                        default.origin().and_then(|origin| origin.value()?.span.clone()),
                        "the default list",
                    )
                    .help("repeat the default entries that should stay");
            }
        });
    }
}
