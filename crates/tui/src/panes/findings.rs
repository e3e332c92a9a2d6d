//! The findings, the worst first. The notes of one rule fold into one row.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use rustc_hash::FxHashSet;

use super::Pane;
use crate::action::{Action, Direction, Motion};
use crate::keys::{Keymap, key};
use crate::model::{Model, Target, Version};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading, Scroller, on_one_line, tail, wrapped};
use crate::search;
use helmloupe_lint::finding::Finding;
use helmloupe_report::configs_sentence;

pub const KEYS: Keymap = Keymap {
    title: "Findings",
    bindings: &[
        key("Enter", Action::GoToValue, "Go to the value, or else to the template")
            .hint("go to value"),
        key("t", Action::GoToTemplate, "Open the template line in the editor").hint("template"),
        key("← h", Action::Move(Motion::Left), "Fold the notes of this rule"),
        key("v", Action::CycleTab(Direction::Forward), "The fallbacks"),
        key("/", Action::Search, "Search the findings"),
    ],
};

pub const ON_COUNTEREXAMPLE: Keymap = Keymap {
    title: "Findings of a probe",
    bindings: &[
        key("Enter", Action::TryCounterexample, "Put the test value in your file").hint("try it"),
        key("v", Action::CycleTab(Direction::Forward), "The fallbacks"),
        key("/", Action::Search, "Search the findings"),
    ],
};

pub const ON_FOLD: Keymap = Keymap {
    title: "The notes of one rule",
    bindings: &[
        key("Enter Space", Action::Fold, "Unfold or fold them").hint("fold"),
        key("→ l", Action::Move(Motion::Right), "Unfold"),
        key("← h", Action::Move(Motion::Left), "Fold"),
        key("v", Action::CycleTab(Direction::Forward), "The fallbacks"),
        key("/", Action::Search, "Search the findings").hint("search"),
    ],
};

/// Of one message. The details have the rest.
const MOST_LINES: usize = 2;

/// What the cursor can be on. A fold stands for its first note, and comes before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    finding: usize,
    is_single: bool,
}

#[derive(Default)]
pub struct Findings {
    chosen: Entry,
    unfolded: FxHashSet<&'static str>,
    rows: Vec<(Entry, Line<'static>)>,
    /// What `rows` were made from, and how wide.
    version: Option<Version>,
    width: u16,
    scroller: Scroller,
    bookmark: (Scroller, Entry, FxHashSet<&'static str>),
    is_on_counterexample: bool,
}

impl Findings {
    pub fn chosen(&self) -> usize {
        self.chosen.finding
    }

    /// Goes to a finding, unfolding it if need be.
    pub fn choose(&mut self, finding: usize, model: &Model) {
        self.chosen = Entry { finding, is_single: true };
        if fold_around(finding, model).is_some() {
            self.set_unfolded(true, model);
        }
    }

    pub fn is_on_fold(&self) -> bool {
        !self.chosen.is_single && !self.rows.is_empty()
    }

    pub fn toggle_fold(&mut self, model: &Model) {
        let rule = model.findings.get(self.chosen()).map(Finding::rule);
        self.set_unfolded(rule.is_some_and(|rule| !self.unfolded.contains(rule)), model);
    }

    fn set_unfolded(&mut self, is_unfolded: bool, model: &Model) {
        let Some(fold) = fold_around(self.chosen(), model) else { return };
        let rule = model.findings[fold.start].rule();
        if is_unfolded {
            self.unfolded.insert(rule);
        } else {
            self.unfolded.remove(rule);
        }
        self.version = None;
    }

    /// How many rows it would fill in a pane of this width.
    pub fn height(&mut self, model: &Model, pane_width: u16) -> u16 {
        self.set_width(pane_width.saturating_sub(2));
        self.refresh(model);
        u16::try_from(self.rows.len()).unwrap_or(u16::MAX)
    }

    fn set_width(&mut self, width: u16) {
        if std::mem::replace(&mut self.width, width) != width {
            self.version = None;
        }
    }

    /// Also puts the cursor on an entry that is listed.
    fn refresh(&mut self, model: &Model) {
        if self.version.replace(model.version()) != Some(model.version()) {
            self.rows.clear();
            let mut start = 0;
            for alike in model.findings.chunk_by(|a, b| fold_together(a, b, model)) {
                self.add(start, alike, model);
                start += alike.len();
            }
        }
        let after = self.rows.partition_point(|(entry, _)| *entry <= self.chosen);
        self.chosen = self.rows.get(after.saturating_sub(1)).map_or(Entry::default(), |row| row.0);
    }

    fn add(&mut self, start: usize, alike: &[Finding], model: &Model) {
        let (rule, severity) = (alike[0].rule(), alike[0].severity);
        let width = usize::from(self.width).max(12);
        let is_charts = model.is_charts_note(&alike[0]);
        let name = |before: usize| {
            let (name, room) = (format!("{rule} (chart's own)"), width.saturating_sub(before + 1));
            let name = if is_charts && name.len() <= room { name } else { tail(rule, room) };
            Span::styled(
                format!(" {name}"),
                if is_charts { theme::DIM } else { theme::severity(severity) },
            )
        };
        if alike.len() > 1 {
            let is_unfolded = self.unfolded.contains(rule);
            let count = format!(" {} {}", if is_unfolded { '▾' } else { '▸' }, alike.len());
            let name = name(count.chars().count());
            let line = vec![Span::styled(count, theme::BOLD), name];
            self.rows.push((Entry { finding: start, is_single: false }, line.into()));
            if !is_unfolded {
                return;
            }
        }
        for (at, finding) in (start..).zip(alike) {
            let title = Line::from(vec![" ".into(), Mark::of(severity).sign(), name(2)]);
            let words = vec![format!("   {}", message(finding, model)).into()];
            let mut lines = wrapped(words, width, 3);
            if lines.len() > MOST_LINES {
                lines.truncate(MOST_LINES);
                lines[MOST_LINES - 1].push_span("…");
            }
            let entry = Entry { finding: at, is_single: true };
            self.rows.extend(std::iter::once(title).chain(lines).map(|line| (entry, line)));
        }
    }

    fn chosen_rows(&self) -> Range<usize> {
        let start = self.rows.partition_point(|(entry, _)| *entry < self.chosen);
        start..self.rows.partition_point(|(entry, _)| *entry <= self.chosen)
    }

    fn choose_scrolled(&mut self) {
        self.chosen = self.rows.get(self.scroller.at).map_or(self.chosen, |row| row.0);
    }
}

/// What a probe found is never folded.
fn fold_together(a: &Finding, b: &Finding, model: &Model) -> bool {
    a.rule() == b.rule()
        && model.is_charts_note(a) == model.is_charts_note(b)
        && [a, b].iter().all(|it| !it.is_loud() && it.counterexample.is_none())
}

/// The notes that fold with one.
fn fold_around(finding: usize, model: &Model) -> Option<Range<usize>> {
    let mut end = 0;
    let runs = model.findings.chunk_by(|a, b| fold_together(a, b, model)).map(|alike| {
        end += alike.len();
        end - alike.len()..end
    });
    runs.filter(|run| run.len() > 1).find(|run| run.contains(&finding))
}

fn message(finding: &Finding, model: &Model) -> String {
    on_one_line(&model.message(&finding.message))
}

fn all_clear(canvas: &mut Canvas<'_>, area: Rect, model: &Model) {
    canvas.row(area, 0, Span::styled(" ✓ No findings", theme::GOOD.bold()));
    let below = area.intersection(Rect { y: area.y + 1, ..area });
    canvas.placeholder(below, configs_sentence(model.scene.checked));
}

impl Pane for Findings {
    fn keys(&self) -> &'static Keymap {
        match self.is_on_counterexample {
            true => &ON_COUNTEREXAMPLE,
            false if self.is_on_fold() => &ON_FOLD,
            false => &KEYS,
        }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        has_focus: bool,
    ) -> Heading {
        self.set_width(area.width);
        self.refresh(model);
        let chosen = self.chosen_rows();
        let window = self.scroller.window_on(chosen.clone(), self.rows.len(), area.height);
        for (y, at) in window.enumerate() {
            canvas.row(area, y, self.rows[at].1.clone());
            if chosen.contains(&at) {
                canvas.select(area, y, has_focus);
            }
        }
        if model.findings.is_empty() && model.has_rendered {
            all_clear(canvas, area, model);
        }
        let place = format!("{} of {}", self.chosen() + 1, model.findings.len());
        Heading::of_list("", if model.findings.is_empty() { String::new() } else { place })
    }

    fn step(&mut self, motion: Motion, model: &mut Model) {
        self.refresh(model);
        let Range { start, end } = self.chosen_rows();
        match motion {
            Motion::Left | Motion::Right => {
                return self.set_unfolded(motion == Motion::Right, model);
            }
            Motion::Down | Motion::PageDown | Motion::Scroll(1..) => {
                self.scroller.at = end.saturating_sub(1)
            }
            _ => self.scroller.at = start,
        }
        self.scroller.step(motion, self.rows.len());
        self.choose_scrolled();
    }

    fn click(&mut self, at: Position, model: &mut Model) {
        self.scroller.at = self.rows.len();
        self.scroller.click(at.y, self.rows.len());
        self.choose_scrolled();
        if self.scroller.at < self.rows.len() && self.is_on_fold() {
            self.toggle_fold(model);
        }
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        let text = |finding: &Finding| format!("{} {}", finding.rule(), message(finding, model));
        let matches = |at: &usize| search::is_in(&model.query, &text(&model.findings[*at]));
        let found = direction.round(self.chosen(), model.findings.len()).find(matches);
        found.inspect(|at| self.choose(*at, model)).is_some()
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.bookmark = (self.scroller, self.chosen, self.unfolded.clone());
    }

    fn go_to_bookmark(&mut self, _: &mut Model) {
        (self.scroller, self.chosen, self.unfolded) = self.bookmark.clone();
        self.version = None;
    }

    fn target(&mut self, model: &Model) -> Target {
        self.refresh(model);
        let finding = model.findings.get(self.chosen());
        self.is_on_counterexample = finding.is_some_and(|it| it.counterexample.is_some());
        finding.map_or(Target::Nothing, |_| Target::Finding(self.chosen()))
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        let line = |finding: &Finding| {
            let place = finding.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
            format!("{place}{}[{}]: {}", finding.severity, finding.rule(), message(finding, model))
        };
        let chosen = match fold_around(self.chosen(), model).filter(|_| self.is_on_fold()) {
            _ if all => 0..model.findings.len(),
            fold => fold.unwrap_or(self.chosen()..self.chosen() + 1),
        };
        model.findings.get(chosen)?.iter().map(line).reduce(|lines, line| lines + "\n" + &line)
    }
}
