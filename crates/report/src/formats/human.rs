//! For people at a terminal, or reading a CI log.

use std::fmt::Display;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rustc_hash::FxHashSet;

use super::look::Look;
use crate::escape::without_commands;
use crate::fix::ShownFix;
use crate::line_diff::DiffLine;
use crate::summary::{Summary, headline};
use crate::{Comparison, Place, Report, ShownChange, ShownFinding, Status, Target};
use helmloupe_lint::finding::Severity;
use helmloupe_lint::rules::NotChecked;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();

/// How many lines of one changed value are shown without `-v`.
const MOST_LINES: usize = 20;

struct Page<'a> {
    report: &'a Report,
    look: Look,
}

/// What matters most comes last, next to the prompt.
pub fn render(report: &Report, look: Look) -> String {
    let page = Page { report, look };
    let mut blocks = Vec::new();
    if look.verbose {
        blocks.extend(
            report
                .config_lists()
                .map(|(target, lines)| page.list(format!("configs of {target}"), lines)),
        );
    }
    blocks.extend(report.compared().flat_map(|(target, it)| page.comparison(target, it)));
    blocks.extend(report.fixed.iter().map(|finding| page.fixed(finding)));
    let listed = report.findings.iter().filter(|it| look.lists(it.severity));
    blocks.extend(listed.map(|finding| page.finding(finding)));
    blocks.extend([page.approval(), page.not_checked(), page.coverage(), page.last_line()]);
    blocks.retain(|block| !block.is_empty());
    without_commands(&(blocks.join("\n\n") + "\n"))
}

impl Page<'_> {
    fn paint(&self, style: Style, text: impl Display) -> String {
        if self.look.colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    fn list(&self, heading: impl Display, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().fold(self.paint(BOLD, heading), |block, line| block + "\n  " + &line)
    }

    fn finding(&self, finding: &ShownFinding) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.secondary_title(&finding.message).id(finding.rule));
        if let Some((place, excerpt)) = finding.place.as_ref().zip(finding.excerpt.as_ref()) {
            let marked = excerpt.before.len()..excerpt.before.len() + excerpt.marked.len();
            let annotation = AnnotationKind::Primary.span(marked).label(finding.label.as_deref());
            let snippet = Snippet::source(excerpt.lines()).path(&place.file).line_start(place.line);
            group = group.element(snippet.annotation(annotation));
        }
        let line = |(name, text): (&'static str, String)| Level::NOTE.with_name(name).message(text);
        let group = group.elements(self.report.details(finding).into_iter().map(line));
        let renderer = if self.look.colour { Renderer::styled() } else { Renderer::plain() };
        let text = with_true_column(renderer.render(&[group]), finding);
        let patch = finding.fix.iter().flat_map(|fix| self.patch(fix, finding));
        patch.fold(text, |block, line| block + "\n     " + &line)
    }

    /// A fix's lines, under their place if that is not the finding's own.
    fn patch(&self, fix: &ShownFix, finding: &ShownFinding) -> Vec<String> {
        let mut lines = Vec::new();
        for hunk in &fix.diff {
            if !finding
                .place
                .as_ref()
                .is_some_and(|it| it.file == hunk.file && it.line == hunk.line)
            {
                lines.push(self.paint(FAINT, format!("in {}:{}", hunk.file, hunk.line)));
            }
            lines.extend(hunk.lines.iter().map(|line| self.diff_line(line)));
        }
        lines
    }

    fn diff_line(&self, line: &DiffLine) -> String {
        match line.sign {
            '-' => self.paint(REMOVED, line),
            '+' => self.paint(ADDED, line),
            _ => line.to_string(),
        }
    }

    fn brief(&self, fate: &str, finding: &ShownFinding) -> String {
        let title = self.paint(ADDED.bold(), format!("{fate}[{}]", finding.rule));
        let place = finding.place.as_ref().map(|place| format!("\n  --> {place}"));
        format!("{title}: {}{}", finding.message, place.unwrap_or_default())
    }

    fn fixed(&self, finding: &ShownFinding) -> String {
        let patch = finding.fix.iter().flat_map(|fix| self.patch(fix, finding));
        patch.fold(self.brief("fixed", finding), |block, line| block + "\n  " + &line)
    }

    fn comparison(&self, target: &Target, comparison: &Comparison) -> Vec<String> {
        let changes: Vec<_> = comparison.listed(self.look.verbose).collect();
        let resource = |changes: &[&ShownChange]| match changes {
            [whole] if whole.path.is_empty() && whole.lines(1).is_empty() => {
                format!("{} {}", self.paint(BOLD, &whole.resource), self.change(whole).concat())
            }
            _ => self.list(&changes[0].resource, changes.iter().flat_map(|it| self.change(it))),
        };
        let mut blocks: Vec<_> =
            changes.chunk_by(|a, b| a.resource == b.resource).map(resource).collect();
        if !comparison.restarts.is_empty() {
            let lines = comparison
                .restarts
                .iter()
                .map(|it| format!("{}: {}", it.resource, it.reasons.join("; ")));
            blocks.push(self.list("Restarts", lines));
        }
        let gone = comparison.gone.iter().filter(|it| self.look.lists(it.severity));
        blocks.extend(gone.map(|finding| self.brief("gone", finding)));
        let unchanged = comparison.unchanged.iter().filter(|_| self.look.verbose);
        blocks.extend(unchanged.map(|finding| self.brief("unchanged", finding)));
        if target.change.is_some() || (self.report.targets.len() > 1 && !blocks.is_empty()) {
            blocks.insert(
                0,
                self.paint(BOLD.underline(), format!("Changes in {}", target.heading())),
            );
        }
        blocks
    }

    /// A short value fits on the line of its path.
    fn change(&self, change: &ShownChange) -> Vec<String> {
        const WIDEST: usize = 100;
        let cause = change.cause().map(|cause| self.paint(FAINT, format!("  (from {cause})")));
        let cause = cause.unwrap_or_default();
        let lines = change.lines(if self.look.verbose { usize::MAX } else { MOST_LINES });
        let width = change.path.len() + lines.iter().map(|line| line.text.len()).sum::<usize>();
        let is_one_line = |side: &Option<String>| side.as_ref().is_none_or(|it| !it.contains('\n'));
        let fits = width <= WIDEST && is_one_line(&change.before) && is_one_line(&change.after);
        let side = |line: &DiffLine| {
            self.paint(if line.sign == '-' { REMOVED } else { ADDED }, &line.text)
        };
        if fits && !lines.is_empty() {
            let sides: Vec<_> = lines.iter().map(side).collect();
            return vec![format!("{}: {}{cause}", change.title(), sides.join(" -> "))];
        }
        let lines = lines.iter().map(|line| format!("  {}", self.diff_line(line)));
        std::iter::once(change.title() + &cause).chain(lines).collect()
    }

    fn approval(&self) -> String {
        let Some(approval) = &self.report.approval else { return String::new() };
        let unchanged = if self.look.verbose { &approval.unchanged[..] } else { &[] };
        let fates =
            [("kept", unchanged), ("wrote", &approval.written), ("deleted", &approval.deleted)];
        let lines = fates.into_iter().flat_map(|(verb, paths)| {
            paths.iter().map(move |path| format!("{} {path}", self.paint(BOLD, verb)))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn not_checked(&self) -> String {
        let listed = self.report.findings.iter().filter(|it| self.look.lists(it.severity));
        let said = listed.filter(|it| it.rule == NotChecked::PAGE.name).flat_map(|it| &it.targets);
        let said: FxHashSet<_> = said.collect();
        let others = self.report.targets.iter().enumerate().filter(|(at, _)| !said.contains(at));
        let lines = others.filter(|(_, it)| it.status == Status::NotChecked).map(|(_, target)| {
            let reason = target.reason.as_deref().unwrap_or_default();
            format!("{} {target}: {reason}", self.paint(BOLD, "not checked:"))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn coverage(&self) -> String {
        let mut lines = Vec::new();
        for target in &self.report.targets {
            lines.extend(target.coverage());
            let unreached = target.probe.iter().flat_map(|probe| &probe.unreached);
            lines.extend(
                unreached.filter(|_| self.look.verbose).map(|at| format!("  never reached: {at}")),
            );
        }
        lines.join("\n")
    }

    fn last_line(&self) -> String {
        let unlisted = self.report.findings.iter().any(|it| !self.look.lists(it.severity))
            || Summary::of(self.report).configs_not_checked > 0
            || self.report.compared().any(|(_, it)| {
                !it.unchanged.is_empty() || it.changes.iter().any(|change| change.harmless)
            });
        let hint = (unlisted && !self.look.verbose)
            .then(|| self.paint(FAINT, " Add -v to list everything."));
        self.paint(BOLD, headline(self.report)) + &hint.unwrap_or_default()
    }
}

/// The renderer works the column out from the excerpt, which masking and cutting have moved.
fn with_true_column(text: String, finding: &ShownFinding) -> String {
    let Some((place, excerpt)) = finding.place.as_ref().zip(finding.excerpt.as_ref()) else {
        return text;
    };
    let apparent = Place { column: excerpt.before.chars().count() + 1, ..place.clone() };
    text.replacen(&format!("{apparent}\n"), &format!("{place}\n"), 1)
}
