use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::{Role, text};

rule! {
    /// A default stands in for a value that is not set. Always a note.
    ///
    /// That is what defaults are for. The notes are the list of everything that fell back, for
    /// whoever expected their own value there.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: scheduler
    /// data:
    ///   timezone: {{ .Values.timezone | default "UTC" | quote }}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// timezone: Europe/Lisbon
    /// ```
    pub struct DefaultUsed = "fallback/default-used";
}

impl Rule for DefaultUsed {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) = &analysis.rendered else { return };
        let mut sites = rustc_hash::FxHashMap::default();
        for supplied in rendered.trace.passed_over_where(|it| it.stand_in.is_some()) {
            sites.entry(supplied.origin.id()).or_insert(supplied);
        }
        let mut reported = rustc_hash::FxHashMap::default();
        for stand_in in super::stand_ins(analysis) {
            let Some(origin) = stand_in.passed_over.map(|origin| origin.root()) else { continue };
            let (Some(path), Some(passed)) = (origin.path(), sites.get(&origin.id())) else {
                continue;
            };
            // A name falls back in dozens of places, and that is still one fact.
            if let Some(&nth) = reported.get(&origin.id()) {
                report.mark(nth, stand_in.config, stand_in.range);
                continue;
            }
            reported.insert(origin.id(), reported.len());
            let taken =
                passed.stand_in.as_ref().map(|node| node.text()).filter(|text| !text.is_empty());
            let taken = taken.map_or_else(|| text!["something else"], wording::quoted);
            let state = match origin.value().map(|value| value.role) {
                None | Some(Role::Null) => "not set",
                Some(Role::Bool) => "`false`",
                Some(Role::Number) => "`0`",
                Some(_) => "empty",
            };
            let message =
                text![format!("`{path}` is {state}, so `{}` supplies ", stand_in.function), taken];
            report
                .add(Severity::Note, passed.site.span(), message)
                .path(path)
                .config(stand_in.config, stand_in.range);
        }
    }
}
