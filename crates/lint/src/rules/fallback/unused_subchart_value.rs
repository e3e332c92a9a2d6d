use super::dormant::Dormancy;
use super::nearest_key::{Difference, RealKeys};
use super::{own_defaults, unread};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_helm::chart::UserValues;
use helmloupe_text::ValuePath;
use helmloupe_text::data::Node;

rule! {
    /// A chart's values.yaml sets a key for a subchart, and nothing reads it.
    ///
    /// That happens when a dependency is updated and has renamed its keys. The subchart then runs
    /// on its own default. It is checked only in a chart that is on disk, and not for a key that is
    /// empty, repeats the subchart's default or belongs to a feature that is switched off.
    /// A `false` for a feature that the subchart no longer has is a note.
    ///
    /// ## Bad
    ///
    /// ```yaml charts/db/Chart.yaml
    /// apiVersion: v2
    /// name: db
    /// version: 2.0.0
    /// ```
    ///
    /// ```yaml charts/db/templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: db
    /// data:
    ///   user: {{ .Values.username | default "postgres" }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// db:
    ///   postgresqlUsername: shop
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// db:
    ///   username: shop
    /// ```
    pub struct UnusedSubchartValue = "fallback/unused-subchart-value";
}

impl Rule for UnusedSubchartValue {
    fn experiments(&self) -> bool {
        true
    }

    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let rendered = analysis.rendered.as_ref().filter(|rendered| rendered.ran_to_the_end());
        let Some(((rendered, top), own)) =
            rendered.zip(analysis.input.chart()).zip(own_defaults(analysis))
        else {
            return;
        };
        let repeats_default = |path: &ValuePath, node: &Node| {
            let supplied = top.supplied(&UserValues::default(), path, analysis.input.options.helm);
            supplied.get(1).is_some_and(|default| default.means_the_same(node))
        };
        let is_on = |prefix: &&ValuePath| {
            rendered.dependencies.disabled.iter().all(|off| off.chart.prefix() != *prefix)
        };
        let prefixes = top.subcharts().iter().map(|it| it.prefix()).filter(is_on);
        let set = prefixes.filter_map(|prefix| Some((prefix, own.at_path(prefix)?)));
        let mut all: Vec<_> = set
            .flat_map(|(prefix, node)| unread::inside(analysis, node, prefix, &repeats_default))
            .collect();
        all.retain(|it| !it.is_copied && !it.asks_for_nothing_new(analysis, None));
        all.retain(|it| !rendered.schema_refuses(&it.key.path));
        if all.is_empty() {
            return;
        }
        let user = super::user_values(analysis);
        let dormancy = Dormancy::of(analysis, rendered);
        all.retain(|it| {
            user.as_ref().and_then(|user| user.at_path(&it.key.path)).is_none()
                && dormancy.excuse(it, None).is_none()
        });
        if all.is_empty() {
            return;
        }
        let real_keys = RealKeys::near_to(&all, rendered, analysis.namings());
        let idle = unread::without_effect(analysis, &all.iter().collect::<Vec<_>>());
        for (unread, _) in all.iter().zip(idle).filter(|(_, is_idle)| *is_idle) {
            let (key, subchart) =
                (&unread.key.path, unread.key.path.keys().last().unwrap_or_default());
            let nearest = real_keys.nearest(top, key, unread.path());
            let nearest = nearest.filter(|it| {
                it.difference != Difference::Parent && it.path.keys().last() == Some(subchart)
            });
            let is_moot =
                unread.asks_for_nothing_new(analysis, nearest.as_ref().map(|it| &it.path));
            let turns_off =
                nearest.is_none() && unread.leaves.iter().all(|(_, it)| it.text() == "false");
            let help = match nearest {
                Some(nearest) => format!("did you mean `{}`?", nearest.path),
                None => {
                    "remove it, or look in the subchart's values.yaml for the key that it reads"
                        .into()
                }
            };
            let message =
                format!("`{key}` has no effect: the subchart `{subchart}` does not read it");
            let severity = if is_moot || turns_off { Severity::Note } else { Severity::Warning };
            report.add(severity, unread.key.span.clone(), message).path(unread.path()).help(help);
        }
    }
}
