use super::chart_default;
use super::own_values::is_own_default;
use crate::edits::{Action, Aim, Fault, Proposal, first_of, presence};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_template::PassedOver;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;
use helmloupe_text::{Layer, Role, Span, Text, ValueOrigin};

rule! {
    /// An explicit `false`, `0` or `""` is treated as if it were not set.
    ///
    /// To `default`, `coalesce`, `or` and `merge` these are empty, and something else takes their
    /// place. `with` and `if` leave the setting out, so that the consumer's own default applies;
    /// that is a warning where that default is known or likely to differ, and otherwise a note.
    /// It is likely to for a `0` in a variable, a flag or a setting that the chart leaves unset, and
    /// for a `false` that leaves a bare `--flag`. In the values.yaml of a chart on disk, a `false` or
    /// a `0` counts if the template puts a constant in its place.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: notifier
    /// data:
    ///   telemetry: {{ .Values.telemetry | default true | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// telemetry: false
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: notifier
    /// data:
    ///   telemetry: {{ hasKey .Values "telemetry" | ternary .Values.telemetry true | quote }}
    /// ```
    pub struct DroppedValue = "fallback/dropped-value";
}

/// Kubernetes' fields for which leaving out is not the same as `false`, `0` or `""`.
const EMPTY_IS_NOT_ABSENT: &[&str] = &[
    "allocateLoadBalancerNodePorts",
    "allowPrivilegeEscalation",
    "automountServiceAccountToken",
    "backoffLimit",
    "enableServiceLinks",
    "failedJobsHistoryLimit",
    "fsGroup",
    "hostUsers",
    "maxSurge",
    "maxUnavailable",
    "minAvailable",
    "minReplicas",
    "parallelism",
    "replicas",
    "revisionHistoryLimit",
    "runAsGroup",
    "runAsUser",
    "stabilizationWindowSeconds",
    "successfulJobsHistoryLimit",
    "terminationGracePeriodSeconds",
    "tolerationSeconds",
    "ttlSecondsAfterFinished",
];

const ASK_FOR_THE_KEY: &str =
    "test whether it is set, with `hasKey` or `kindIs \"invalid\"`, instead of whether it is empty";

impl Rule for DroppedValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) = &analysis.rendered else { return };
        let is_users = |passed: &PassedOver| {
            passed.origin.value().is_some_and(|it| {
                it.layer == Layer::User
                    || (is_overruled(passed, it) && is_own_default(analysis, it))
            })
        };
        for passed in rendered.trace.passed_over_where(is_users) {
            let Some(value) = passed.origin.value() else { continue };
            let Some(span) = passed.site.span() else { continue };
            let written = match value.role {
                Role::Bool | Role::Number if is_zero(value) => value.typed.clone(),
                Role::String if value.typed.is_empty() => Text::from("\"\""),
                _ => continue,
            };
            let verdict = match &passed.stand_in {
                Some(stand_in) => replaced(analysis, passed, value, stand_in),
                None => left_out(analysis, value, passed.function, &span),
            };
            let Some((severity, effect, actual)) = verdict else { continue };
            let message = text![
                format!("`{}` is ", value.path),
                &written,
                format!(", but `{}` ", passed.function),
                effect
            ];
            let mut finding =
                report.add(severity, Some(span), message).value(value).compared(written, actual);
            for (id, range) in super::stand_ins(analysis)
                .filter(|s| s.passed_over == Some(&passed.origin))
                .map(|s| (s.config, s.range))
            {
                finding = finding.config(id, range);
            }
            finding.help(ASK_FOR_THE_KEY);
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        first_of([presence::tested(fault), merged_the_other_way(fault)])
    }
}

/// Whether a template's constant takes the place of a bool or a number, so that the two disagree.
fn is_overruled(passed: &PassedOver, value: &ValueOrigin) -> bool {
    let is_constant = |node: &Node| {
        node.origin().into_iter().chain(node.text().origins()).all(|it| it.values().is_empty())
    };
    let is_same_sort = |node: &Node| match value.role {
        Role::Bool => node.text() == "true",
        _ => value.role == Role::Number && node.text().to_str().parse::<f64>().is_ok(),
    };
    passed.stand_in.as_ref().is_some_and(|it| is_same_sort(it) && is_constant(it))
}

fn is_zero(value: &ValueOrigin) -> bool {
    let typed = value.typed.to_str().to_lowercase();
    matches!(typed.as_str(), "false" | "no" | "n" | "off") || typed.parse() == Ok(0.0)
}

fn is_empty(node: &Node) -> bool {
    match node.kind() {
        Some(Type::Bool(yes)) => !yes,
        Some(Type::Null) => true,
        Some(_) => matches!(node.text().as_bytes(), b"" | b"0" | b"0.0" | b"false"),
        None => node.items().is_empty() && node.entries().is_empty(),
    }
}

fn replaced(
    analysis: &Analysis,
    passed: &PassedOver,
    value: &ValueOrigin,
    stand_in: &Node,
) -> Option<(Severity, Text, Text)> {
    let is_logic = passed.function == "or"
        && (super::stand_ins(analysis).all(|shown| shown.passed_over != Some(&passed.origin))
            || (value.role == Role::Bool
                && stand_in.origin().is_some_and(|origin| origin.carries_value())));
    if is_empty(stand_in) || is_logic || stand_in.as_scalar().is_none() {
        return None;
    }
    let default = chart_default(analysis, &value.path);
    let is_sure = match value.role {
        // Charts use an empty string for "work it out", unless they start from something else.
        Role::String => default.as_ref().is_some_and(|default| default.text() == stand_in.text()),
        Role::Bool => stand_in.text() == "true",
        _ => {
            value.layer == Layer::Default
                || default.as_ref().is_none_or(|default| default.text() != "0")
        }
    };
    let is_copied = default.is_some_and(|default| default.text() == &value.typed);
    let severity = if is_sure { Severity::Warning } else { Severity::Note };
    let effect = text!["puts ", wording::quoted(stand_in.text()), " in its place"];
    (is_sure || !is_copied).then(|| (severity, effect, stand_in.text().clone()))
}

/// A `with` or `if` whose only purpose is to print the value when there is one.
fn left_out(
    analysis: &Analysis,
    value: &ValueOrigin,
    keyword: &str,
    opening: &Span,
) -> Option<(Severity, Text, Text)> {
    let rest = &opening.file.bytes()[opening.range().end..];
    let rest = String::from_utf8_lossy(&rest[..rest.len().min(400)]);
    let (body, closing) = short_body(&rest)?;
    let own_name = format!(".{}", value.path.keys().next()?);
    let condition = opening.source();
    let mut words =
        condition.split([' ', '(', ')', '{', '}']).filter(|it| !matches!(*it, "" | "-"));
    let spelling = match words.clone().collect::<Vec<_>>()[..] {
        [_, variable] if variable.starts_with('$') => variable,
        _ => words.find(|word| word.ends_with(&own_name))?,
    };
    let prints_it = |action: &&str| {
        let is_it = |word: &str| word == spelling || (word == "." && keyword == "with");
        action
            .split("}}")
            .next()
            .is_some_and(|inside| inside.split([' ', '|', '(', ')']).any(is_it))
    };
    body.split("{{").skip(1).find(prints_it).filter(|action| !action.contains("fail "))?;
    let field = body.trim_start().trim_start_matches("- ").split(':').next().unwrap_or_default();
    let otherwise =
        closing.strip_prefix("else").and_then(|rest| short_body(rest.split_once("}}")?.1));
    if otherwise.is_some_and(|(body, _)| spells(body, value)) {
        return None;
    }
    let default = chart_default(analysis, &value.path);
    let is_unset = default.as_ref().is_none_or(|it| it.is_null() || it.as_str() == Some(""));
    let is_sure = match value.role {
        Role::String => {
            field == "storageClassName" && default.is_none_or(|default| default.is_null())
        }
        _ if EMPTY_IS_NOT_ABSENT.contains(&field) => true,
        // `--flag{{ if $value }}={{ $value }}{{ end }}`
        _ if body.starts_with('=') => true,
        Role::Number if is_unset && is_for_a_program(body) => true,
        _ => closing.starts_with("else") || default.is_some_and(|default| !is_empty(&default)),
    };
    let severity =
        if is_sure && value.role != Role::String { Severity::Warning } else { Severity::Note };
    let effect =
        if closing.starts_with("else") { "takes its `else`" } else { "leaves the setting out" };
    (is_sure || value.role != Role::String).then(|| (severity, Text::from(effect), Text::default()))
}

/// Whether template text ends in the very word that the value is.
fn spells(body: &str, value: &ValueOrigin) -> bool {
    let last =
        body.trim_end().trim_end_matches(['"', '\'', ';']).rsplit([' ', '=', '"', '\'']).next();
    value.role != Role::String && last.is_some_and(|word| value.typed == word)
}

/// Whether a setting is a variable, a flag or a line of a config, and no field of Kubernetes.
fn is_for_a_program(body: &str) -> bool {
    let start = body.split("{{").next().unwrap_or_default().trim_start();
    start.starts_with("- name:") || start.starts_with("- -") || start.contains(['=', '_'])
}

/// The text up to the next `end` or `else`, and what follows, if that text is one setting.
fn short_body(template: &str) -> Option<(&str, &str)> {
    let is_keyword = |action: &str| {
        ["end", "else", "if ", "with ", "range "].iter().any(|word| action.starts_with(word))
    };
    let mut actions = template
        .match_indices("{{")
        .map(|(at, _)| (at, template[at + 2..].trim_start_matches(['-', ' '])));
    let (end, closing) = actions.find(|(_, action)| is_keyword(action))?;
    let body = &template[..end];
    let lines = body.lines().filter(|line| !line.trim().is_empty()).count();
    let is_env = lines == 2 && body.trim_start().starts_with("- name:");
    (closing.starts_with('e') && (lines == 1 || is_env)).then_some((body, closing))
}

/// `merge` takes `false` and `0` for unset, and `mergeOverwrite` does not.
fn merged_the_other_way(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action = Action::around(fault.finding.span.as_ref()?)?;
    let [values, defaults] = action.arguments_of("merge")?;
    let is_fresh = defaults.starts_with('(');
    let base = if is_fresh { defaults } else { format!("(deepCopy {defaults})") };
    let edits = vec![action.rewrite(0, &format!("mergeOverwrite {base} {values}"))];
    let aim = Aim::Values(vec![fault.finding.value.clone()?]);
    Some(vec![Proposal::new("use `mergeOverwrite`, with the defaults first", edits, aim)])
}
