use crate::edits::{Action, Aim, Fault, Proposal};
use crate::finding::Report;
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_text::Span;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A shell command ends before its last flags, which the shell then takes for a command.
    ///
    /// A `\` continues a command on the very next line only. A comment there ends it, and so does
    /// the blank line that an `{{ if }}` without a trim marker leaves. When the command is a server
    /// or an `exec`, the stray line never runs, so nothing complains.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: server
    /// data:
    ///   run.sh: |
    ///     exec server \
    ///       {{ if .Values.debug }}--debug \{{ end }}
    ///       --tls
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: server
    /// data:
    ///   run.sh: |
    ///     exec server \
    ///       {{- if .Values.debug }}
    ///       --debug \
    ///       {{- end }}
    ///       --tls
    /// ```
    pub struct CommandCutShort = "syntax/command-cut-short";
}

impl Rule for CommandCutShort {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let scripts = analysis
            .configs()
            .filter(|(_, it)| it.is_read_as(&dialects::SHELL) && it.reading.error.is_none());
        for (id, script) in scripts {
            let mut strays = Vec::new();
            for root in &script.reading.documents {
                root.walk(&mut |_, node| {
                    strays.extend(node.items().first().filter(|word| is_stray_flag(script, word)))
                });
            }
            for flag in strays {
                let text = &script.text;
                let before =
                    text.line_around(text.line_around(flag.range().start).start.saturating_sub(1));
                let line = text.as_bytes()[before.clone()].trim_ascii();
                let has_comment =
                    script.reading.comments.iter().any(|comment| before.contains(&comment.start));
                let (cause, help) = match line {
                    _ if has_comment => {
                        ("this comment ends the command", "move the comment above the command")
                    }
                    [] => ("this blank line ends the command", "trim the line away with `{{-`"),
                    _ => ("the command ends here", "end this line with `\\`, and nothing after it"),
                };
                let message = text![
                    "the shell runs ",
                    wording::quoted(flag.text()),
                    " as a command of its own"
                ];
                let finding = report
                    .in_config(wording::certainty(script, |_| true), id, flag.range(), message)
                    .related(text.written_at(before.end.saturating_sub(1)..before.end + 1), cause)
                    .help(help);
                if let Some(value) =
                    text.slice(text.line_around(flag.range().start)).placements().next()
                {
                    finding.origin(value.origin());
                }
            }
        }
    }

    /// Trims the blank lines that `if` and `range` leave in a command of several lines.
    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        let mut edits = Vec::new();
        for number in (1..span.start().line).rev() {
            let line = Span::new(&span.file, span.file.line_range(number));
            let source = line.source();
            let start = line.range().start + source.len() - source.trim_start().len();
            let alone = Action::at(&Span::new(&span.file, start..start + source.trim().len()));
            match alone
                .filter(|it| it.find(KEYWORDS).is_some() && source.matches("{{").count() == 1)
            {
                Some(action) => edits.extend(action.trimming()),
                None if source.trim_end().ends_with('\\') => {}
                None => break,
            }
        }
        let title = "trim the blank lines away with `{{-`";
        (!edits.is_empty()).then(|| vec![Proposal::new(title, edits, Aim::Marks)])
    }
}

/// A first word that is a flag, at the start of a line. The patterns of a `case` are not commands.
fn is_stray_flag(script: &Config, word: &Node) -> bool {
    let is_flag = matches!(word.text().as_bytes(), [b'-', b'-', first, ..] | [b'-', first, ..] if first.is_ascii_alphabetic());
    is_flag && {
        let (bytes, range) = (script.text.as_bytes(), word.range());
        let line = script.text.line_around(range.start);
        let is_pattern = matches!(bytes[range.end..].trim_ascii_start(), [b')' | b'|', ..]);
        bytes[line.start..range.start].trim_ascii().is_empty() && !is_pattern
    }
}

const KEYWORDS: &[&str] = &["if", "else", "end", "range", "with"];
