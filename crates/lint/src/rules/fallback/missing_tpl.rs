use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::finding::{Report, Severity};
use crate::rules::{Rule, definitions, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_text::text;

rule! {
    /// A value holds a Helm expression, and the template prints it without `tpl`.
    ///
    /// Values are not templates, so the braces reach the program. Only expressions that are surely
    /// Helm's count: those on `.Release`, `.Chart`, `.Files`, `.Capabilities` or a value that exists,
    /// and calls of the chart's own templates. Values that are handed on to another chart are left
    /// alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: shop
    /// data:
    ///   queue: {{ .Values.queue | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// queue: "{{ .Release.Name }}-orders"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: shop
    /// data:
    ///   queue: {{ tpl .Values.queue . | quote }}
    /// ```
    pub struct MissingTpl = "fallback/missing-tpl";
}

const HELMS_OWN: [&str; 5] = [".Release.", ".Chart.", ".Files.", ".Capabilities.", ".Template."];

impl Rule for MissingTpl {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let mut reported = FxHashSet::default();
        for (id, output) in analysis.outputs().filter(|(_, it)| it.reading.error.is_none()) {
            let bytes = output.text.as_bytes();
            for start in memmem::find_iter(bytes, "{{") {
                let Some(origin) = output.text.origin_at(start).filter(|it| it.carries_value())
                else {
                    continue;
                };
                let Some(value) = origin.value().filter(|it| !reported.contains(&it.path)) else {
                    continue;
                };
                let Some(length) = memmem::find(&bytes[start..], b"}}") else { break };
                let action = start..start + length + 2;
                if !is_for_helm(
                    analysis,
                    &String::from_utf8_lossy(&bytes[start + 2..start + length]),
                ) || is_escaped(value.typed.as_bytes())
                    || is_in_comment(output, start)
                    || is_handed_on(analysis, id, &action)
                {
                    continue;
                }
                reported.insert(value.path.clone());
                let spelt = wording::quoted(&output.text.slice(action.clone()));
                let message =
                    text![spelt, format!(" in `{}` is printed as it is, not expanded", value.path)];
                report
                    .in_config(Severity::Warning, id, action, message)
                    .origin(origin)
                    .help("pass the value through `tpl`, or write the result in its place");
            }
        }
    }
}

fn is_for_helm(analysis: &Analysis, action: &str) -> bool {
    let Some((chart, rendered)) = analysis.input.chart().zip(analysis.rendered.as_ref()) else {
        return false;
    };
    let words = || action.split(|c: char| c.is_whitespace() || "()|-\"'\\".contains(c));
    let is_value = |key: &str| {
        let mut maps =
            chart.all().into_iter().filter_map(|it| rendered.values.at_path(it.prefix()));
        maps.any(|map| map.get(key).is_some())
    };
    let is_field = |word: &str| {
        let word = word.trim_start_matches('$');
        let key = word.strip_prefix(".Values.").and_then(|it| it.split('.').next());
        HELMS_OWN.iter().any(|it| word.starts_with(it)) || key.is_some_and(is_value)
    };
    // The name may be in escaped quotes by now.
    let called = action.split('"').nth(1).map(|it| it.trim_end_matches('\\'));
    let called = called.filter(|_| words().any(|it| it == "include" || it == "template"));
    words().any(is_field)
        || called.is_some_and(|name| definitions::defined_in(chart).any(|it| it == name))
}

/// Whether its author wrapped braces so that `tpl` would print them.
fn is_escaped(typed: &[u8]) -> bool {
    ["`{{", "\"{{\"", "{{`", "{{ `", "{{ \"{{", "{{ printf \"{{"]
        .iter()
        .any(|it| memmem::find(typed, it.as_bytes()).is_some())
}

fn is_in_comment(output: &Config, at: usize) -> bool {
    output.text.as_bytes()[output.text.line_around(at)].trim_ascii_start().starts_with(b"#")
}

/// Whether it lands in the values of another release, whose own templates may expand it.
fn is_handed_on(analysis: &Analysis, id: ConfigId, action: &Range<usize>) -> bool {
    let config = &analysis.configs[id];
    let is_values = |name: &str| name.to_lowercase().contains("values");
    let mut paths = config.reading.documents.iter().map(|root| root.path_to(action.start));
    match config.parent {
        Some(_) => is_values(&config.name),
        None => paths.any(|path| path.keys().any(|key| is_values(key) || key == "helm")),
    }
}
