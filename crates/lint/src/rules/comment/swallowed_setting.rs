use std::ops::Range;

use super::prose;
use crate::edits::{Aim, Fault, Proposal, edit, layout};
use crate::finding::{Relation, Report};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_formats::Shape;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;
use helmloupe_text::{Span, Text};
use memchr::memmem;

rule! {
    /// A setting or a command ended up inside a comment, so its consumer never sees it.
    ///
    /// Either a `{{-` or `-}}` removed the line break after the comment, or a `>` block folded the
    /// lines into one. A comment whose own sentence is folded is harmless, and is not reported.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: search
    /// data:
    ///   config.toml: |
    ///     # Keep this below the memory of the node.
    ///     {{- if .Values.memory -}}
    ///     max_memory = {{ .Values.memory | toJson }}
    ///     {{- end }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// memory: 2 GiB
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: search
    /// data:
    ///   config.toml: |
    ///     # Keep this below the memory of the node.
    ///     {{- if .Values.memory }}
    ///     max_memory = {{ .Values.memory | toJson }}
    ///     {{- end }}
    /// ```
    pub struct SwallowedSetting = "comment/swallowed-setting";
}

impl Rule for SwallowedSetting {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs() {
            for comment in &config.reading.comments {
                let Some(swallowed) = joined_onto(config, comment) else { continue };
                let part = config.text.slice(swallowed.clone());
                let was_folded = config.holder.as_ref().is_some_and(|holder| {
                    holder.as_scalar().is_some_and(|scalar| scalar.style == Style::Folded)
                });
                let severity = wording::certainty(config, |_| true);
                let message = text![
                    wording::quoted(&part),
                    format!(" is inside a comment, so {} never sees it", wording::reader(config))
                ];
                let typed = as_typed(&config.text, &swallowed)
                    .filter(|_| is_one_value(&config.text, comment));
                let span = typed.and_then(|typed| typed.spelt_at(0..typed.len()));
                let span = span.or_else(|| config.text.written_at(swallowed.clone()));
                let finding = report
                    .add(severity, span, message)
                    .config(id, swallowed)
                    .related_as(
                        Relation::Comment,
                        config.text.spelt_at(comment.start..comment.start + 1),
                        "this comment continues over it",
                    )
                    .help(if was_folded || is_one_value(&config.text, comment) {
                        "keep the lines apart with `|` in place of `>`"
                    } else {
                        "keep the line break after the comment: remove the `-` of a `{{-` or `-}}`"
                    });
                if let Some(value) = part.placements().next() {
                    finding.origin(value.origin());
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        Some(untrimmed(fault, span).into_iter().chain(layout::unfolded(span, Aim::Marks)).collect())
    }
}

fn is_one_value(text: &Text, range: &Range<usize>) -> bool {
    let runs = text.runs_in(range.clone());
    runs.iter().all(|run| run.origin.carries_value() && run.origin == runs[0].origin)
}

/// The same bytes inside their value, where each still knows its place in the values file.
fn as_typed(text: &Text, range: &Range<usize>) -> Option<Text> {
    let typed = &text.origin_at(range.start)?.value()?.typed;
    let start = memchr::memmem::find(typed.as_bytes(), &text.as_bytes()[range.clone()])?;
    Some(typed.slice(start..start + range.len()))
}

/// The rest of a comment from where a live line of the source was joined onto it.
fn joined_onto(config: &Config, comment: &Range<usize>) -> Option<Range<usize>> {
    let text = &config.text;
    let is_block_comment = text.as_bytes()[comment.start..].starts_with(b"<!--")
        || text.as_bytes()[comment.start..].starts_with(b"/*");
    if is_block_comment
        || ends_at_escape(text, comment)
        || matches!(text.runs_in(comment.clone()), [only] if only.origin.file().is_some())
    {
        return None;
    }
    // Text from one value was laid out in the values file, anything else in a template.
    let in_values = is_one_value(text, comment);
    let typed = if in_values { Some(as_typed(text, comment)?) } else { None };
    let place = |range: Range<usize>| match &typed {
        Some(typed) => typed.spelt_at(range.start - comment.start..range.end - comment.start),
        None => text.written_at(range),
    };
    if in_values && !place(comment.clone())?.source().contains('\n') {
        return None;
    }
    let mut line = place(comment.start..comment.start + 1)?;
    let mut starts = Vec::new();
    for at in comment.start + 1..comment.end {
        let bytes = text.as_bytes();
        let may_start =
            bytes[at - 1].is_ascii_whitespace() || text.runs_in(at - 1..at + 1).len() > 1;
        if may_start
            && !bytes[at].is_ascii_whitespace()
            && let Some(here) = place(at..at + 1).filter(|here| leaves_line(&line, here))
        {
            starts.push((at, starts_line(&here)));
            line = here;
        }
    }
    let has_commands = config.dialect()?.shape == Shape::Statements;
    let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([comment.end]);
    starts.iter().zip(ends).find_map(|(&(start, starts_line), end)| {
        let part = text.slice(start..end);
        let part = part.to_str();
        let is_command =
            has_commands && starts_line && !part.starts_with('#') && !prose::is_prose(&part);
        (is_command
            || prose::is_setting(&part)
            || (part.trim() == "---" && holds_two_documents(config)))
        .then_some(start..comment.end)
    })
}

/// A quoted string that spells its line breaks as `\n` was only wrapped, as kustomize prints one.
fn ends_at_escape(text: &Text, comment: &Range<usize>) -> bool {
    let after = (comment.end < text.len()).then(|| text.written_at(comment.end..comment.end + 1));
    after.flatten().is_some_and(|it| it.file.bytes()[it.range().start..].starts_with(br"\n"))
}

/// A lost `---` does harm only between two documents, whose keys then run together.
fn holds_two_documents(config: &Config) -> bool {
    let repeats_a_key = |root: &Node| root.effective_entries().len() < root.entries().len();
    config.reading.error.is_some() || config.reading.documents.iter().any(repeats_a_key)
}

/// Whether `next` was written on another line than `current`, and not by an action on that line.
fn leaves_line(current: &Span, next: &Span) -> bool {
    let file = &current.file;
    let line = file.line_range(current.start().line);
    if file.name() == next.file.name() {
        return next.range().start > line.end;
    }
    memchr::memmem::find(&file.bytes()[current.range().start.min(line.end)..line.end], b"{{")
        .is_none()
}

fn starts_line(span: &Span) -> bool {
    let before = span.file.line_range(span.start().line).start..span.range().start;
    span.file.bytes().get(before).is_some_and(|before| before.trim_ascii().is_empty())
}

const MOST_MARKERS: usize = 8;

/// Gives back the line break that a trim marker took away.
fn untrimmed(fault: Fault<'_>, swallowed: &Span) -> Vec<Proposal> {
    let comment = fault.related(Relation::Comment).unwrap_or(swallowed);
    let is_one_file = comment.file.name() == swallowed.file.name();
    let end = if is_one_file { swallowed.range().start + "{{-".len() } else { usize::MAX };
    let between = Span::new(&comment.file, comment.range().start..end);
    let (bytes, start) = (&comment.file.bytes()[between.range()], between.range().start);
    let closing = memmem::find_iter(bytes, "-}}");
    let opening = memmem::find_iter(bytes, "{{-").map(|at| at + 2);
    let mut markers: Vec<_> = closing.chain(opening).map(|at| start + at).collect();
    markers.sort_unstable();
    markers.truncate(MOST_MARKERS);
    // The last one gives back the setting's own indentation.
    let remove = |at: usize| {
        // Nothing may stand between `*/` and `}}`.
        let space = usize::from(comment.file.bytes()[..at].ends_with(b"*/ "));
        vec![edit(comment, at - space..at + 1, "")]
    };
    markers
        .into_iter()
        .rev()
        .map(|at| Proposal::new("remove this trim marker", remove(at), Aim::Marks))
        .collect()
}
