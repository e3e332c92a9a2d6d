//! `# helmloupe: ignore RULE -- REASON`, in a template, a values file or a manifest.
//!
//! After other text, the comment covers its own line. Alone, it covers the next line that is not a
//! comment. Either way it also covers the lines that are indented under that one.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

use super::RulePattern;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::rules::UnusedIgnore;
use helmloupe_analysis::{Input, Subject};
use helmloupe_text::{Origin, SourceFile, Span};

const MARKER: &str = "helmloupe:";

pub struct IgnoreComment {
    /// From the marker to the end of the reason.
    pub span: Span,
    /// Or why the comment has no effect.
    pub rules: Result<Vec<RulePattern>, String>,
    lines: RangeInclusive<usize>,
}

impl IgnoreComment {
    pub fn all_in(file: &Arc<SourceFile>) -> Vec<Self> {
        static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARKER));
        FINDER.find_iter(file.bytes()).filter_map(|at| Self::at(file, at)).collect()
    }

    /// The comments in the files that the user maintains, which leaves out the dependencies.
    pub fn all_of(input: &Input) -> Vec<Self> {
        let files: Vec<_> = match &input.subject {
            Subject::Manifests(file) => vec![file],
            Subject::Built { text, .. } => {
                let mut files: Vec<_> = text.origins().filter_map(Origin::file).collect();
                files.sort_by_key(|file| file.name());
                files.dedup_by_key(|file| file.name());
                files
            }
            Subject::Chart { chart, values } => {
                let layers = values.layers().iter().filter(|layer| layer.is_yaml());
                let defaults = chart.values_file().map(|values| &values.file);
                chart.template_files().chain(defaults).chain(layers.map(|it| it.file())).collect()
            }
        };
        files.into_iter().flat_map(Self::all_in).collect()
    }

    fn at(file: &Arc<SourceFile>, at: usize) -> Option<Self> {
        let number = file.position(at).line;
        let line = file.line_range(number);
        let before = file.bytes()[line.start..at].trim_ascii_end();
        let rest = std::str::from_utf8(file.bytes().get(at..line.end)?).ok()?;
        let (before, (comment, after)) = match before.strip_suffix(b"/*") {
            Some(before) => (before, rest.split_once("*/").unwrap_or((rest, ""))),
            None => (before.strip_suffix(b"#")?, (rest, "")),
        };
        let words = comment[MARKER.len()..].trim().strip_prefix("ignore")?;
        if words.starts_with(|next: char| !next.is_whitespace()) {
            return None;
        }
        let is_alone = before.iter().chain(after.as_bytes()).all(|byte| b" \t{}-#".contains(byte));
        let first = if is_alone { next_statement(file, number) } else { number };
        Some(Self {
            span: Span::new(file, at..at + comment.trim_end().len()),
            rules: rules_in(words),
            lines: first..=last_nested(file, first),
        })
    }

    /// Whether it silences a finding that has this place in the comment's file.
    pub fn covers(&self, finding: &Finding, place: &Span) -> bool {
        self.lines.contains(&place.start().line)
            && self.rules.iter().flatten().any(|rule| rule.matches(finding.page))
    }
}

fn rules_in(words: &str) -> Result<Vec<RulePattern>, String> {
    let words = words.replace(", ", ",");
    let (names, reason) = words.trim().split_once(char::is_whitespace).unwrap_or((&words, ""));
    let names = names.trim().trim_end_matches(':');
    if names.trim_matches('-').is_empty() {
        return Err("it names no rule".into());
    }
    let rules = names.split(',').map(str::parse).collect::<Result<_, _>>();
    let rules = rules.map_err(|unknown: super::rule_pattern::UnknownRule| unknown.to_string())?;
    if reason.contains(char::is_alphanumeric) {
        Ok(rules)
    } else {
        Err("it gives no reason".into())
    }
}

/// The lines after one that hold more than white space, with their numbers.
fn lines_after(file: &SourceFile, line: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let last = file.position(file.bytes().len()).line;
    let lines = (line + 1..=last).map(|number| (number, &file.bytes()[file.line_range(number)]));
    lines.filter(|(_, text)| !text.trim_ascii().is_empty())
}

fn next_statement(file: &SourceFile, line: usize) -> usize {
    let is_comment = |text: &[u8]| {
        let text = text.trim_ascii();
        let opens = [&b"{{/*"[..], b"{{- /*"].iter().any(|start| text.starts_with(start));
        let closes = [&b"*/}}"[..], b"*/ -}}"].iter().any(|end| text.ends_with(end));
        text.starts_with(b"#") || (opens && closes)
    };
    lines_after(file, line).find(|(_, text)| !is_comment(text)).map_or(line, |(number, _)| number)
}

fn last_nested(file: &SourceFile, line: usize) -> usize {
    let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
    let outer = indent(&file.bytes()[file.line_range(line)]);
    let nested = lines_after(file, line).take_while(|(_, text)| indent(text) > outer);
    nested.last().map_or(line, |(number, _)| number)
}

/// The ignore comments that have no effect because of how they are written.
pub(super) fn faulty_comments(input: &Input) -> impl Iterator<Item = Finding> {
    IgnoreComment::all_of(input).into_iter().filter_map(|IgnoreComment { span, rules, .. }| {
        let message = format!("this comment ignores nothing: {}", rules.err()?);
        Some(Finding {
            help: Some("write it as `helmloupe: ignore RULE -- REASON`".into()),
            ..Finding::new(UnusedIgnore::PAGE, Severity::Warning, Some(span), message.into())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::IgnoreComment;
    use helmloupe_text::SourceFile;

    fn only(source: &str) -> Option<IgnoreComment> {
        IgnoreComment::all_in(&SourceFile::new("file", source)).pop()
    }

    #[test]
    fn a_comment_covers_one_statement_and_what_is_nested_in_it() {
        for (source, lines) in [
            ("a: 1 # helmloupe: ignore escape -- why\nb: 2\n", 1..=1),
            ("# helmloupe: ignore escape -- why\r\n# more\r\n\r\na: 1\r\nb: 2\r\n", 4..=4),
            ("# helmloupe:ignore escape why\na: |\n  x\n\n  y\nb: 2\n", 2..=5),
            ("  {{- /* helmloupe: ignore escape/*: why */}}\n  a: 1\n  b: 2", 2..=2),
            ("{{/* helmloupe: ignore escape, syntax -- why */}}a: 1\nb: 2\n", 1..=1),
        ] {
            let comment = only(source).unwrap();
            assert!(comment.rules.is_ok(), "{source}");
            assert_eq!(comment.lines, lines, "{source}");
        }
    }

    #[test]
    fn a_comment_needs_a_known_rule_and_a_reason() {
        for (words, fault) in [
            ("", "it names no rule"),
            ("-- why", "it names no rule"),
            ("escape", "it gives no reason"),
            ("escape --", "it gives no reason"),
            ("escpae -- why", "there is no rule `escpae`; did you mean `escape`?"),
        ] {
            let comment = only(&format!("# helmloupe: ignore {words}\n")).unwrap();
            assert_eq!(comment.rules.unwrap_err(), fault);
        }
    }

    #[test]
    fn other_mentions_of_the_name_are_no_comments() {
        for source in ["helmloupe: ignore x y", "# helmloupe: ignores nothing", "# helmloupe:"] {
            assert!(only(source).is_none(), "{source}");
        }
    }
}
