use std::ops::Range;

use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, Slot};
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_text::Span;
use helmloupe_text::text;

rule! {
    /// A `{{-` or `-}}` joins two settings or commands on one line.
    ///
    /// The second is lost, and becomes the end of the first one's value. Lines that are joined after a
    /// comma, a space or the like are taken to be one value, and are not reported.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.properties: |
    ///     mode=live
    ///     {{- if .Values.domain -}}
    ///     domain={{ .Values.domain }}
    ///     {{- end }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// domain: shop.internal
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
    ///   app.properties: |
    ///     mode=live
    ///     {{- if .Values.domain }}
    ///     domain={{ .Values.domain }}
    ///     {{- end }}
    /// ```
    pub struct JoinedLines = "syntax/joined-lines";
}

impl Rule for JoinedLines {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs() {
            let has_commands = match config.dialect() {
                Some(it) if it.shape == Shape::Settings => false,
                Some(it) if it.shape == Shape::Statements && *it != dialects::NGINX => true,
                None if config.slot == Slot::Entry && config.name.contains('.') => false,
                _ => continue,
            };
            let mut reported = 0;
            for at in config.text.runs().iter().map(|run| run.range().start) {
                let found = (at > reported).then(|| joint(config, at, has_commands));
                let Some((lost, first, second)) = found.flatten() else { continue };
                reported = lost.end;
                let part = config.text.slice(lost.clone());
                let message = text![
                    wording::quoted(&part),
                    format!(" is joined onto the line before it in {}", wording::title(config))
                ];
                let finding = report
                    .add(Severity::Warning, Some(second), message)
                    .config(id, lost)
                    .related(first, "the line break after this is removed")
                    .help("keep the line break between them: remove the `-` of a `{{-` or `-}}`");
                if let Some(value) = part.placements().next() {
                    finding.origin(value.origin());
                }
            }
        }
    }
}

/// If a line of the template starts at `at`, in the middle of one of the config: the rest of that
/// line, and what wrote the bytes before and after the joint.
fn joint(config: &Config, at: usize, has_commands: bool) -> Option<(Range<usize>, Span, Span)> {
    let (text, bytes) = (&config.text, config.text.as_bytes());
    let ends_value = bytes[at - 1].is_ascii_alphanumeric() || b"\"']".contains(&bytes[at - 1]);
    if !ends_value || !bytes.get(at).is_some_and(|it| it.is_ascii_alphabetic() || *it == b'[') {
        return None;
    }
    let line = text.line_around(at);
    let (before, after) = (bytes[line.start..at].trim_ascii(), &bytes[at..line.end]);
    let is_in_quotes = |mark: &u8| before.iter().filter(|byte| *byte == mark).count() % 2 == 1;
    let are_whole = if has_commands {
        is_setting(after) || (is_command(after) && !text.origin_at(at)?.carries_value())
    } else {
        is_setting(before) && is_setting(after)
    };
    if !are_whole
        || b"\"'".iter().any(is_in_quotes)
        || config.reading.comments.iter().any(|comment| comment.contains(&at))
    {
        return None;
    }
    let (first, second) = (text.written_at(at - 1..at)?, text.written_at(at..line.end)?);
    let source = &second.file;
    let indentation = source.line_range(second.start().line).start..second.range().start;
    let starts_line = source.bytes().get(indentation)?.trim_ascii().is_empty();
    let is_same_line =
        first.file.name() == source.name() && first.start().line == second.start().line;
    let is_next_round = is_same_line && second.range().start < first.range().start;
    (is_next_round || (starts_line && !is_same_line)).then_some((at..line.end, first, second))
}

fn after_name(line: &[u8]) -> Option<&[u8]> {
    let length = line.iter().position(|it| !it.is_ascii_alphanumeric() && !b"_-.".contains(it))?;
    (length > 0).then(|| &line[length..])
}

/// `key = value` or `[section]`.
fn is_setting(line: &[u8]) -> bool {
    match line.strip_prefix(b"[") {
        Some(section) => after_name(section) == Some(b"]") && section[0].is_ascii_alphabetic(),
        None => after_name(line.strip_prefix(b"export ").unwrap_or(line))
            .is_some_and(|rest| matches!(rest.trim_ascii(), [b'=', next, ..] if *next != b'=')),
    }
}

/// A word and its argument.
fn is_command(line: &[u8]) -> bool {
    after_name(line)
        .is_some_and(|rest| matches!(rest, [b' ', next, ..] if !b" \\|&;>".contains(next)))
}
