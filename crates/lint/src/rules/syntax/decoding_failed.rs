use memchr::memmem;

use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_template::{Mishap, MishapKind};
use helmloupe_text::text;
use helmloupe_text::{Placement, Role, Text};

rule! {
    /// `fromYaml`, `fromJson` or a similar function failed, and the render went on.
    ///
    /// They never fail. Their result is the message under the key `Error`, or as a list's only item,
    /// and every real setting is gone. It is reported if that message reaches the output, or if a value
    /// broke text that the chart itself wrote and the template never looks for `Error`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// {{- define "base" -}}
    /// channel: {{ .Values.channel }}
    /// {{- end -}}
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     {{- include "base" . | fromYaml | toYaml | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// channel: "@oncall"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// {{- define "base" -}}
    /// channel: {{ .Values.channel | quote }}
    /// {{- end -}}
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     {{- include "base" . | fromYaml | toYaml | nindent 4 }}
    /// ```
    pub struct DecodingFailed = "syntax/decoding-failed";
}

/// How much of a message comes before anything that an encoder would escape or fold.
const RECOGNISABLE: usize = 18;

impl Rule for DecodingFailed {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) = &analysis.rendered else { return };
        for mishap in rendered.trace.mishaps() {
            let MishapKind::Undecoded { error, at } = &mishap.kind else { continue };
            let culprit = at.and_then(|at| culprit(&mishap.text, at));
            let start = &error.as_bytes()[..error.len().min(RECOGNISABLE)];
            let shown = analysis.outputs().find_map(|(id, output)| {
                let mut places = memmem::find_iter(output.text.as_bytes(), start);
                let is_computed = |at: &usize| {
                    let origin = output.text.origin_at(*at);
                    origin.is_none_or(|it| it.file().is_none() && !it.carries_value())
                };
                places.find(is_computed).map(|at| (id, at..at + start.len()))
            });
            let is_charts_own = mishap.text.origins().any(|origin| origin.file().is_some());
            if is_handled(mishap) || (shown.is_none() && !(is_charts_own && culprit.is_some())) {
                continue;
            }
            let place = culprit.as_ref().map(|it| it.range().start).or(*at);
            let written = place.and_then(|at| mishap.text.written_at(at..at + 1));
            let message = text![
                "decoding failed, and the template went on with the error as its result: ",
                error
            ];
            let mut finding = report
                .add(Severity::Warning, written.or_else(|| mishap.site.span()), message)
                .related(mishap.site.span(), "decoded here");
            if let Some((id, range)) = shown {
                finding = finding.config(id, range);
            }
            let whole = mishap.text.placements().next().filter(|_| !is_charts_own);
            let help = match (at, &culprit) {
                (None, _) => "a map needs `fromYaml` or `fromJson`, and a list their `Array` forms",
                (_, Some(_)) if is_charts_own => "pass the value through `quote` or `toJson`",
                _ => "fix the text, or `fail` if the result has the key `Error`",
            };
            if let Some(value) = culprit.or(whole) {
                finding = finding.origin(value.origin());
            }
            finding.help(help);
        }
    }
}

/// The last string with punctuation on the line at fault.
fn culprit(text: &Text, at: usize) -> Option<Placement<'_>> {
    let line = text.line_around(at);
    let is_suspect = |it: &Placement<'_>| {
        it.range().start <= line.end
            && it.range().end >= line.start
            && it.origin().value().is_some_and(|value| value.role == Role::String)
            && !it.bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(byte))
    };
    text.placements().filter(is_suspect).last()
}

/// Whether the template asks for the error soon after, as one does that tries a decoder out.
fn is_handled(mishap: &Mishap) -> bool {
    let after = &mishap.site.source.as_bytes()[mishap.site.range.start as usize..];
    let near = &after[..after.len().min(400)];
    [".Error", "\"Error\""].iter().any(|word| memmem::find(near, word.as_bytes()).is_some())
}
