use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::edits::{Action, Aim, Fault, Proposal, insertion};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::text;

rule! {
    /// `tpl` removes a placeholder that was meant for the consumer.
    ///
    /// Prometheus, Alertmanager and Grafana use Go templates too. To Helm, their `{{ .Labels }}` or
    /// `{{ range .Alerts }}` is a key that does not exist, and prints nothing.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: alerts
    /// data:
    ///   title: {{ tpl .Values.title . | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// title: "Alert is {{ .Status }}"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// title: "Alert is {{`{{ .Status }}`}}"
    /// ```
    pub struct EatenByTpl = "escape/eaten-by-tpl";
}

/// What those programs hand to their templates, and Helm does not.
const FOREIGN_FIELDS: &[&str] = &[
    "Alerts",
    "Annotations",
    "CommonAnnotations",
    "CommonLabels",
    "ExternalLabels",
    "ExternalURL",
    "GeneratorURL",
    "GroupLabels",
    "Labels",
    "Receiver",
    "StartsAt",
    "Status",
    "Value",
];

impl Rule for EatenByTpl {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        // For each value with such an action: where it lands, and whether the action is still there.
        let mut landings = indexmap::IndexMap::new();
        let mut actions = FxHashMap::default();
        for (id, output) in analysis.outputs() {
            for run in output.text.runs().iter().filter(|run| run.origin.carries_value()) {
                let (root, Some(value)) = (run.origin.root().id(), run.origin.value()) else {
                    continue;
                };
                let action =
                    actions.entry(root).or_insert_with(|| foreign_action(value.typed.as_bytes()));
                let Some(action) = action else { continue };
                let landing =
                    landings.entry(root).or_insert((id, run, value, action.clone(), false));
                landing.4 |= output.text.as_bytes()[run.range()].contains(&b'{');
            }
        }
        for (id, run, value, action, _) in landings.into_values().filter(|(.., is_kept)| !is_kept) {
            if run.origin.steps().any(|(function, _)| function.to_lowercase().contains("replace")) {
                continue;
            }
            let eaten = wording::quoted(&value.typed.slice(action.clone()));
            let message = text!["`tpl` removes ", eaten, format!(" from `{}`", value.path)];
            report
                .add(
                    Severity::Warning,
                    value
                        .typed
                        .spelt_at(action)
                        .or_else(|| value.span.clone())
                        .or_else(|| run.origin.action()),
                    message,
                )
                .config(id, run.range())
                .origin(&run.origin)
                .help("wrap it so that Helm prints it: {{`{{ … }}`}}");
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        // Of several actions, some may be Helm's.
        let value = fault.value().filter(|it| it.typed.to_str().matches("{{").count() == 1)?;
        let range = Action::at(span)?.span.range();
        let edits = vec![insertion(span, range.start, "{{`"), insertion(span, range.end, "`}}")];
        let aim = Aim::Values(vec![value.path.clone()]);
        Some(vec![Proposal::new("wrap it so that Helm prints it", edits, aim)])
    }
}

/// The first action that starts from one of those fields.
fn foreign_action(typed: &[u8]) -> Option<Range<usize>> {
    memmem::find_iter(typed, "{{").find_map(|start| {
        let end = start + memmem::find(&typed[start..], b"}}")? + 2;
        let inside = str::from_utf8(&typed[start + 2..end]).ok()?.trim_start_matches(['-', ' ']);
        let subject = ["range ", "if ", "with "]
            .iter()
            .find_map(|word| inside.strip_prefix(word))
            .unwrap_or(inside);
        let field = subject.strip_prefix('.')?.split(|c: char| !c.is_alphanumeric()).next()?;
        FOREIGN_FIELDS.contains(&field).then_some(start..end)
    })
}
