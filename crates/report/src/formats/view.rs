//! A report arranged for a page, so that the built-in templates hold layout and no logic.

use serde::Serialize;

use super::look::Look;
use crate::line_diff::DiffLine;
use crate::place::Excerpt;
use crate::summary::{Summary, headline};
use crate::{Comparison, Report, Restart, ShownChange, ShownDocument, ShownFinding, Target};

/// How many lines of one changed value are shown.
const MOST_LINES: usize = 30;

#[derive(Serialize)]
pub struct View<'a> {
    headline: String,
    summary: Summary,
    findings: Vec<Card<'a>>,
    fixed: Vec<Card<'a>>,
    comparisons: Vec<Compared<'a>>,
    /// How many entries did not fit.
    left_out: usize,
    not_checked: Vec<(String, &'a str)>,
    coverage: Vec<String>,
    configs: Vec<(String, Vec<String>)>,
    outputs: Vec<(String, &'a [ShownDocument])>,
}

#[derive(Serialize)]
struct Card<'a> {
    #[serde(flatten)]
    finding: &'a ShownFinding,
    place: Option<String>,
    details: Vec<(&'static str, String)>,
    /// The excerpt with line numbers, and carets under the place.
    source: Option<String>,
    patch: Vec<DiffLine>,
}

#[derive(Serialize)]
struct Compared<'a> {
    /// Only where there are several.
    target: Option<String>,
    resources: Vec<Resource<'a>>,
    restarts: &'a [Restart],
    gone: Vec<Card<'a>>,
    harmless: usize,
}

#[derive(Serialize)]
struct Resource<'a> {
    name: &'a str,
    lines: Vec<DiffLine>,
}

/// Hands out a number of entries, and counts those that it refused.
struct Room {
    left: usize,
    refused: usize,
}

impl Room {
    fn admit<T>(&mut self, all: impl Iterator<Item = T>) -> Vec<T> {
        let mut all: Vec<_> = all.collect();
        let fitting = all.len().min(self.left);
        self.refused += all.len() - fitting;
        self.left -= fitting;
        all.truncate(fitting);
        all
    }
}

impl<'a> View<'a> {
    /// With no more than `most` entries: findings first, then changes, then the rest.
    pub fn of(report: &'a Report, look: Look, most: usize) -> Self {
        let mut room = Room { left: most, refused: 0 };
        let mut listed: Vec<_> =
            report.findings.iter().filter(|it| look.lists(it.severity)).collect();
        listed.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let card = |finding| Card::of(finding, report);
        let findings = room.admit(listed.into_iter()).into_iter().map(card).collect();
        let compared = |(target, it)| Compared::of(target, it, report, look, &mut room);
        let comparisons = report.compared().map(compared).collect();
        let targets = || report.targets.iter();
        let passed_over = targets().filter_map(|it| Some((it.to_string(), it.reason.as_deref()?)));
        let with_output = targets().filter(|target| !target.output.is_empty());
        Self {
            headline: headline(report),
            summary: Summary::of(report),
            findings,
            comparisons,
            fixed: room.admit(report.fixed.iter().map(card)),
            not_checked: room.admit(passed_over),
            coverage: room.admit(targets().filter_map(Target::coverage)),
            configs: room.admit(report.config_lists().filter(|_| look.verbose)),
            outputs: with_output.map(|it| (it.to_string(), it.output.as_slice())).collect(),
            left_out: room.refused,
        }
    }
}

impl<'a> Card<'a> {
    fn of(finding: &'a ShownFinding, report: &Report) -> Self {
        let located = finding.place.as_ref().zip(finding.excerpt.as_ref());
        let hunks = finding.fix.iter().flat_map(|fix| &fix.diff);
        Self {
            finding,
            place: finding.place.as_ref().map(ToString::to_string),
            details: report.details(finding),
            source: located.map(|(place, it)| numbered(it, place.line, finding.label.as_deref())),
            patch: hunks.flat_map(|hunk| hunk.lines.clone()).collect(),
        }
    }
}

fn numbered(excerpt: &Excerpt, first: usize, label: Option<&str>) -> String {
    let width =
        |text: &str| unicode_width::UnicodeWidthStr::width(text.replace('\t', " ").as_str());
    let text = excerpt.lines().replace('\t', " ");
    let gutter = (first + text.lines().count()).to_string().len();
    let numbered = text.split('\n').zip(first..).map(|(line, at)| format!("{at:gutter$} | {line}"));
    let mut lines: Vec<_> = numbered.collect();
    let carets = "^".repeat(width(excerpt.marked.lines().next().unwrap_or_default()).max(1));
    let (indent, label) = (width(&excerpt.before), label.unwrap_or_default());
    lines.insert(1, format!("{:gutter$} | {:indent$}{carets} {label}", "", "").trim_end().into());
    lines.join("\n")
}

impl<'a> Compared<'a> {
    fn of(
        target: &Target,
        comparison: &'a Comparison,
        report: &Report,
        look: Look,
        room: &mut Room,
    ) -> Self {
        let listed = room.admit(comparison.listed(look.verbose));
        let resource = |changes: &[&'a ShownChange]| Resource {
            name: &changes[0].resource,
            lines: changes.iter().flat_map(|change| with_heading(change)).collect(),
        };
        let gone = room.admit(comparison.gone.iter().filter(|it| look.lists(it.severity)));
        Self {
            target: (report.targets.len() > 1 || target.change.is_some()).then(|| target.heading()),
            resources: listed.chunk_by(|a, b| a.resource == b.resource).map(resource).collect(),
            restarts: &comparison.restarts,
            gone: gone.into_iter().map(|finding| Card::of(finding, report)).collect(),
            harmless: comparison.changes.len() - comparison.listed(look.verbose).count(),
        }
    }
}

/// A line that starts with `` is a heading to whatever colours a diff.
fn with_heading(change: &ShownChange) -> impl Iterator<Item = DiffLine> {
    let cause = change.cause().map(|cause| format!(" from {cause}")).unwrap_or_default();
    let heading = DiffLine { sign: '@', text: format!("{} {cause}", change.title()) };
    std::iter::once(heading).chain(change.lines(MOST_LINES))
}
