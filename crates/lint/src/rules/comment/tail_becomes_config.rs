use std::ops::Range;

use super::prose;
use crate::edits::{Action, Aim, Fault, Proposal, insertion};
use crate::finding::{Relation, Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_text::text;
use helmloupe_text::{Origin, Role, Span, Text};

rule! {
    /// The end of a comment is read as config.
    ///
    /// A `#` comments out one line of output, not one line of the template. A value with a line
    /// break, a long string folded by `toYaml` or `wrap`, and a commented-out action that prints
    /// several lines all run on past it. So does a sentence that an editor wrapped.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   server.properties: |
    ///     # Last change: {{ .Values.note | indent 4 | trim }}
    ///     port=9092
    /// ```
    ///
    /// ```yaml values.yaml
    /// note: |
    ///   moved to the new rack
    ///   port=9093 was taken
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   server.properties: |
    ///     # Last change: {{ .Values.note | replace "\n" " " }}
    ///     port=9092
    /// ```
    pub struct TailBecomesConfig = "comment/tail-becomes-config";
}

impl Rule for TailBecomesConfig {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs() {
            let comments = &config.reading.comments;
            for (nth, comment) in comments.iter().enumerate() {
                let Some(tail) = live_line_after(config, comment, comments.get(nth + 1)) else {
                    continue;
                };
                let action = action_in_comment(config, comment, &tail);
                if action.is_none() && !is_wrapped_sentence(config, comment, &tail) {
                    continue;
                }
                let part = config.text.slice(tail.clone());
                let (severity, message) = verdict(config, &part);
                let span = action.clone().or_else(|| config.text.spelt_at(tail.clone()));
                let finding = report.add(severity, span, message).config(id, tail);
                let finding = match action {
                    Some(_) => finding.label("this prints more than one line").help(
                        "keep it on one line with `replace \"\\n\" \" \"`, or comment it out with `{{/* … */}}`",
                    ),
                    None => finding
                        .related_as(Relation::Comment, config.text.spelt_at(comment.clone()), "the comment starts here")
                        .help("start this line with a comment mark too"),
                };
                if let Some(value) = part.placements().next() {
                    finding.origin(value.origin());
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        let Some(action) = Action::at(span) else {
            let mark = fault.related(Relation::Comment)?.source().split(' ').next()?.to_owned();
            let edits = vec![insertion(span, span.range().start, &format!("{mark} "))];
            return Some(vec![Proposal::new("make this line a comment too", edits, Aim::Marks)]);
        };
        if !is_meant_as_comment(fault, &action) {
            return None;
        }
        let is_layout =
            |at: &usize| LAYOUT.iter().any(|it| action.stage(*at).split(' ').next() == Some(it));
        let takes_width = |at: &usize| *at == 0 && !action.stage(0).starts_with("toYaml");
        let layout = (0..action.count()).filter(is_layout).filter(|at| !takes_width(at));
        let plain = layout.map(|at| action.remove(at)).chain(action.append(ONE_LINE)).collect();
        let title = format!("keep it on one line with `{ONE_LINE}`");
        let propose = |edits| Proposal::new(&title, edits, Aim::Output(span.clone()));
        Some(vec![propose(plain), propose(action.append(ONE_LINE))])
    }
}

fn verdict(config: &Config, tail: &Text) -> (Severity, Text) {
    let reads = format!("{} reads ", wording::reader(config));
    let message = text![reads, wording::quoted(tail), ", the tail of a comment, as config"];
    match &config.reading.error {
        Some(error) => (wording::certainty(config, |_| true), text![message, ": ", &error.message]),
        None => (Severity::Warning, message),
    }
}

/// The next line that is not blank, unless it is a comment.
fn live_line_after(
    config: &Config,
    comment: &Range<usize>,
    next: Option<&Range<usize>>,
) -> Option<Range<usize>> {
    let rest = config.text.as_bytes().get(comment.end..)?;
    let start = comment.end + rest.iter().position(|byte| !byte.is_ascii_whitespace())?;
    let line = config.text.line_around(start);
    let is_comment =
        next.is_some_and(|next| next.start == start) || rest.trim_ascii_start().starts_with(b"#");
    (line.start > comment.end && !is_comment).then_some(start..line.end)
}

/// The action, on the comment's own line of the template, that printed the line after it.
fn action_in_comment(config: &Config, comment: &Range<usize>, tail: &Range<usize>) -> Option<Span> {
    let mark = config.text.origin_at(comment.start)?;
    let printed = config.text.origin_at(tail.start)?;
    // Nearly every comment is followed by more of the same template.
    if config.text.runs_in(comment.start..tail.start + 1).len() == 1 {
        return None;
    }
    // Whoever wrote the mark, `printf` for one, another value may span the line break.
    let last = config.text.origin_at(comment.end - 1)?.root();
    let runs_on = last.carries_value() && last == printed.root() && last != mark.root();
    let spanning = printed.action().filter(|_| runs_on);
    if mark.file().is_none() {
        return spanning;
    }
    let mark = config.text.written_at(comment.start..comment.start + 1)?;
    let line = mark.range().start..mark.file.line_range(mark.start().line).end;
    let is_on_line =
        |span: &Span| span.file.name() == mark.file.name() && line.contains(&span.range().start);
    let action_of = |origin: &Origin| {
        origin.writers().filter_map(|site| site.span()).chain(origin.calls()).find(is_on_line)
    };
    if let Some(action) = action_of(printed).or(spanning) {
        return Some(action);
    }
    // An included template's own text does not know who included it.
    let source = Span::new(&mark.file, line.clone());
    let call = ["include ", "template ", "tpl "]
        .iter()
        .filter_map(|call| source.source().find(call))
        .min()?;
    let open = source.source()[..call].rfind("{{")?;
    let is_elsewhere =
        |at: &Span| at.file.name() != mark.file.name() || at.range().start < line.end;
    let [line_break, next] = [comment.end, tail.start].map(|at| config.text.written_at(at..at + 1));
    (is_elsewhere(&line_break?) && is_elsewhere(&next?))
        .then(|| Span::new(&mark.file, line.start + open..line.end))
}

fn is_wrapped_sentence(config: &Config, comment: &Range<usize>, tail: &Range<usize>) -> bool {
    let bytes = config.text.as_bytes();
    let (Ok(said), Ok(line)) =
        (str::from_utf8(&bytes[comment.clone()]), str::from_utf8(&bytes[tail.clone()]))
    else {
        return false;
    };
    let follows_at_once = config.text.line_around(tail.start).start <= comment.end + 2;
    if !follows_at_once || !prose::is_prose(line) || prose::is_setting(line) {
        return false;
    }
    let is_unfinished =
        said.split_whitespace().count() > 5 && !said.trim_end().ends_with(['.', ':', '!', '?']);
    let is_refused_here = config.reading.error.as_ref().is_some_and(|error| {
        let between = bytes.get(tail.end..error.range.start).unwrap_or_default();
        error.range.start >= tail.start && !between.trim_ascii().contains(&b'\n')
    });
    let is_sentence = prose::is_only_words(line) && prose::little_words(line) >= 2;
    let ends_sentence = prose::is_only_words(line)
        && line.trim_end().ends_with('.')
        && !line.trim_end().ends_with(" .");
    (is_refused_here && (is_unfinished || is_sentence))
        || (is_unfinished && (is_sentence || ends_sentence))
}

const ONE_LINE: &str = r#"replace "\n" " ""#;

const LAYOUT: &[&str] = &["toYaml", "indent", "nindent", "wrap", "trim"];

/// Whether the tail is the rest of a text that starts in the comment. Whole entries that a
/// commented line prints do arrive, and only the chart's author knows whether they should.
fn is_meant_as_comment(fault: Fault<'_>, action: &Action) -> bool {
    let (Some(config), Some(mark)) = (fault.config(), fault.finding.marks.first()) else {
        return false;
    };
    let Some(path) = fault.origin().and_then(Origin::path) else {
        return config.reading.error.is_some() && action.find(&["nindent", "toYaml"]).is_none();
    };
    let comment = config.reading.comments.iter().rfind(|it| it.end <= mark.range.start);
    let runs = comment.into_iter().flat_map(|it| config.text.runs_in(it.clone()));
    runs.filter_map(|run| run.origin.value()).any(|it| it.role == Role::String && it.path == *path)
}
