use super::landing::{Landing, artifacts};
use crate::edits::{Aim, Fault, Proposal, QUOTERS, names};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_formats::Shape;
use helmloupe_text::Artifact;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A map or a list is printed in Go's syntax: `map[a:b]`, `[a b]`.
    ///
    /// No consumer reads that. YAML takes `[a b]` for a list of one item, without an error.
    ///
    /// An empty list is fine, and so is one whose spaces the template made into commas. A list of
    /// one item is a note where it is read as a list, since it works until there is a second.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     brokers: {{ .Values.brokers }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// brokers: [kafka-0, kafka-1]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     brokers: {{ toJson .Values.brokers }}
    /// ```
    pub struct PrintedCollection = "type/printed-collection";
}

impl Rule for PrintedCollection {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for landing in artifacts(analysis, &[Artifact::Map, Artifact::List]) {
            let (what, severity, help) = match landing.origin.artifact() {
                Some(Artifact::List) => (
                    "list",
                    severity_of_list(&landing),
                    "pass it through `toJson`, or `join` its items",
                ),
                _ => (
                    "map",
                    Some(Severity::Warning),
                    "pass it through `toJson` or `toYaml`, or print one of its keys",
                ),
            };
            let Some(severity) = severity else { continue };
            let start = format!("{} is a {what}, and is printed as ", landing.subject());
            landing
                .report(analysis, report, severity, text![start, wording::quoted(&landing.text())])
                .help(help);
        }
    }

    /// Only where the consumer reads a list or a map there. As part of a string, only the chart's
    /// author knows how it is wanted.
    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let action = fault.actions().into_iter().next()?;
        let (config, printed) = (fault.config()?, &fault.finding.marks.first()?.range);
        let (bytes, line) = (config.text.as_bytes(), config.text.line_around(printed.start));
        let before = String::from_utf8_lossy(bytes[line.start..printed.start].trim_ascii());
        let after = bytes.get(printed.end..line.end)?.trim_ascii();
        let is_whole_node = config.dialect()?.shape == Shape::Tree
            && action.find(QUOTERS).is_none()
            && (before.is_empty() || before.ends_with([':', '=', '-']))
            && after.first().is_none_or(|it| b",}#".contains(it));
        // `port: {{ .Values.ports }}` lacks a key, and would be no more right as JSON.
        let is_its_setting = || {
            let key = before.trim_end_matches([':', '=', '"', ' ']).rsplit([' ', '"', '{']).next();
            let name = fault.finding.value.as_ref().and_then(|path| path.keys().next());
            before.is_empty() || key.map(names::folded) == name.map(names::folded)
        };
        let is_list = bytes[printed.start..].starts_with(b"[");
        let aim = Aim::Output(action.span.clone());
        (is_whole_node && (is_list || is_its_setting()))
            .then(|| vec![Proposal::new("pass it through `toJson`", action.append("toJson"), aim)])
    }
}

fn severity_of_list(landing: &Landing<'_>) -> Option<Severity> {
    let printed = landing.text();
    let bytes = printed.as_bytes();
    let is_gos_own =
        |at: usize| printed.origin_at(at).is_some_and(|origin| origin.artifact().is_some());
    let runs_items_together =
        memchr::memchr_iter(b' ', bytes).any(|at| is_gos_own(at) && bytes[at - 1] != b',');
    let holds_map = printed.origins().any(|origin| origin.artifact() == Some(Artifact::Map));
    let is_json = || serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok();
    match bytes {
        _ if runs_items_together || holds_map => Some(Severity::Warning),
        b"[]" => None,
        _ if bytes.contains(&b',') => None,
        _ if landing.whole_node().is_some_and(Node::is_list) || is_json() => Some(Severity::Note),
        _ => Some(Severity::Warning),
    }
}
