//! The releases and charts of a repository, each with how it stands.

use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::{Line, Span};
use rustc_hash::FxHashMap;

use super::Pane;
use crate::action::{Action, Direction, Motion};
use crate::keys::{Keymap, key};
use crate::model::{Model, Target};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading, Scroller, on_one_line, tail, wrapped};
use crate::search;
use helmloupe_report::counted;
use helmloupe_session::Verdict;

pub const KEYS: Keymap = Keymap {
    title: "The list of releases",
    bindings: &[
        key("Enter → l", Action::Accept, "Open the release").hint("open"),
        key("/", Action::Search, "Filter by name, environment, chart or file").hint("filter"),
        key("↓ j", Action::Move(Motion::Down), "Down"),
        key("↑ k", Action::Move(Motion::Up), "Up"),
        key("PgDn Ctrl-D", Action::Move(Motion::PageDown), "A page down"),
        key("PgUp Ctrl-U", Action::Move(Motion::PageUp), "A page up"),
        key("Home g", Action::Move(Motion::First), "To the top"),
        key("End G", Action::Move(Motion::Last), "To the bottom"),
        key(
            "n",
            Action::SearchAgain(Direction::Forward),
            "Next release with an error or a warning",
        )
        .hint("next problem"),
        key("Esc", Action::Back, "Clear the filter"),
        key("Ctrl-S", Action::Save, "Save every edited file").hint("save"),
        key("? F1", Action::Help, "Help").hint("help"),
        key("q Ctrl-C", Action::Quit, "Quit").hint("quit"),
    ],
};

/// Below the list, about the chosen release.
const DETAIL_ROWS: u16 = 4;
const STATE_WIDTH: u16 = 23;

struct Row {
    /// The workbench's.
    number: usize,
    /// With its environment, if another release has the same name.
    name: String,
    environment: String,
    chart: String,
    declared: String,
    /// With the serial of the render that it dates from.
    verdict: Option<(u64, Verdict)>,
}

#[derive(Default)]
pub struct Releases {
    rows: Vec<Row>,
    /// The positions in `rows` that the filter leaves.
    shown: Vec<usize>,
    filter: String,
    scroller: Scroller,
    bookmark: Scroller,
}

impl Releases {
    /// The cursor, the filter and the verdicts stay with their releases.
    pub fn list(&mut self, listed: Vec<(usize, helmloupe_report::Target)>) {
        let chosen = self.chosen();
        let mut counts = FxHashMap::<String, usize>::default();
        listed.iter().for_each(|(_, it)| *counts.entry(it.title.clone()).or_default() += 1);
        let mut verdicts =
            FxHashMap::from_iter(self.rows.drain(..).map(|it| (it.number, it.verdict)));
        for (number, target) in listed {
            let label = target
                .environment
                .as_ref()
                .filter(|_| counts[&target.title] > 1)
                .map(|it| format!(" ({it})"));
            let chart = target.chart.into_iter().chain(target.version);
            self.rows.push(Row {
                number,
                name: on_one_line(&format!("{}{}", target.title, label.unwrap_or_default())),
                environment: on_one_line(&target.environment.unwrap_or_default()),
                chart: on_one_line(&Vec::from_iter(chart).join(" ")),
                declared: on_one_line(&target.declared.and_then(|it| it.file).unwrap_or_default()),
                verdict: verdicts.remove(&number).flatten(),
            });
        }
        self.apply_filter(chosen);
    }

    fn chosen_row(&self) -> Option<&Row> {
        self.shown.get(self.scroller.at).map(|at| &self.rows[*at])
    }

    pub fn chosen(&self) -> Option<usize> {
        self.chosen_row().map(|row| row.number)
    }

    pub fn name_of(&self, release: usize) -> Option<&String> {
        self.rows.iter().find(|row| row.number == release).map(|row| &row.name)
    }

    /// The next release to check, from the cursor on.
    pub fn unchecked(&self, serial: u64) -> Option<usize> {
        let near = Direction::Here.round(self.scroller.at, self.shown.len());
        let mut rows = near.map(|at| &self.rows[self.shown[at]]).chain(&self.rows);
        rows.find(|row| row.verdict.as_ref().is_none_or(|it| it.0 != serial)).map(|row| row.number)
    }

    pub fn set_verdict(&mut self, release: usize, serial: u64, verdict: Verdict) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.number == release) {
            row.verdict = Some((serial, verdict));
        }
    }

    fn set_filter(&mut self, filter: String) {
        self.filter = filter;
        self.apply_filter(self.chosen());
    }

    fn apply_filter(&mut self, chosen: Option<usize>) {
        let fits = |at: &usize| {
            let Row { name, environment, chart, declared, .. } = &self.rows[*at];
            self.filter.split(' ').all(|word| {
                search::is_in(word, &format!("{name} {environment} {chart} {declared}"))
            })
        };
        self.shown = (0..self.rows.len()).filter(fits).collect();
        self.scroller.at =
            self.shown.iter().position(|at| Some(self.rows[*at].number) == chosen).unwrap_or(0);
    }

    fn cells(&self, row: Rect) -> [Rect; 5] {
        let widest = |of: fn(&Row) -> &String, most: u16| {
            let widest = self.rows.iter().map(|it| of(it).chars().count() + 2).max();
            Constraint::Length(u16::try_from(widest.unwrap_or(0)).unwrap_or(most).min(most))
        };
        let room = row.width.saturating_sub(STATE_WIDTH + 3);
        let (name, chart) = (
            widest(|it| &it.name, (room * 3 / 5).min(56)),
            widest(|it| &it.chart, (room * 2 / 5).min(36)),
        );
        let widths = [
            Constraint::Length(3),
            name,
            chart,
            Constraint::Length(STATE_WIDTH),
            Constraint::Fill(1),
        ];
        Layout::horizontal(widths).areas(row)
    }
}

impl Row {
    /// Its sign, and a few words.
    fn state(&self) -> (Span<'static>, Span<'static>) {
        let Some((_, verdict)) = &self.verdict else {
            return (" ".into(), Span::styled("…", theme::DIM));
        };
        let counts = [(verdict.errors, "error"), (verdict.warnings, "warning")];
        let counts = counts.into_iter().filter(|it| it.0 > 0).map(|(count, it)| counted(count, it));
        let counts = Vec::from_iter(counts).join(", ");
        match verdict {
            Verdict { errors: 1.., .. } => (Mark::Error.sign(), Span::styled(counts, theme::BAD)),
            Verdict { is_checked: false, .. } => {
                (Mark::Warning.sign(), Span::styled("not checked", theme::CAUTION))
            }
            Verdict { warnings: 1.., .. } => {
                (Mark::Warning.sign(), Span::styled(counts, theme::CAUTION))
            }
            _ => (Span::styled("✓", theme::GOOD), Span::styled("no problems", theme::DIM)),
        }
    }

    fn worst(&self) -> Option<&String> {
        self.verdict.as_ref()?.1.worst.as_ref()
    }
}

impl Pane for Releases {
    fn keys(&self) -> &'static Keymap {
        &KEYS
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, area: Rect, _: &Model, _: bool) -> Heading {
        let [list, details] = Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(DETAIL_ROWS.min(area.height / 3)),
        ])
        .areas(area);
        let columns = self.cells(list);
        for (at, line) in self.scroller.window(self.shown.len(), list.height).zip(list.rows()) {
            let (row, [sign, name, chart, state, declared]) =
                (&self.rows[self.shown[at]], columns.map(|it| it.intersection(line)));
            let (mark, words) = row.state();
            canvas.row(sign, 0, vec![" ".into(), mark]);
            canvas.row(Rect { width: name.width.saturating_sub(1), ..name }, 0, row.name.clone());
            canvas.row(
                Rect { width: chart.width.saturating_sub(1), ..chart },
                0,
                Span::styled(row.chart.clone(), theme::KEY),
            );
            canvas.row(state, 0, words);
            if declared.width >= STATE_WIDTH {
                canvas.row(
                    declared,
                    0,
                    Span::styled(tail(&row.declared, declared.width.into()), theme::DIM),
                );
            }
            if at == self.scroller.at {
                canvas.select(line, 0, true);
            }
        }
        match self.chosen_row() {
            Some(row) => {
                let worst = row.worst().map(|it| {
                    wrapped(vec![" ".into(), on_one_line(it).into()], area.width.into(), 1)
                });
                let place = Line::styled(
                    format!(" {}", tail(&row.declared, usize::from(area.width).saturating_sub(2))),
                    theme::DIM,
                );
                canvas.rows(
                    details,
                    [Line::default(), place].into_iter().chain(worst.into_iter().flatten()),
                );
            }
            None => canvas.placeholder(list, "No release matches."),
        }
        let checked = self.rows.iter().filter(|row| row.verdict.is_some()).count();
        let title = match checked < self.rows.len() {
            true => format!("Releases: {checked} of {} checked", self.rows.len()),
            false => counted(checked, "release"),
        };
        Heading {
            title: title.into(),
            ..Heading::of_list(&self.filter, self.scroller.place(self.shown.len()))
        }
    }

    fn step(&mut self, motion: Motion, _: &mut Model) {
        self.scroller.step(motion, self.shown.len());
    }

    fn click(&mut self, at: Position, _: &mut Model) {
        self.scroller.click(at.y, self.shown.len());
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        if direction == Direction::Here {
            self.set_filter(std::mem::take(&mut model.query));
        }
        let is_filtered = !self.filter.is_empty();
        let is_wanted = |at: usize| is_filtered || self.rows[self.shown[at]].worst().is_some();
        self.scroller
            .find(self.shown.len(), direction, |at| direction == Direction::Here || is_wanted(at))
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.set_filter(String::new());
        self.bookmark = self.scroller;
    }

    fn go_to_bookmark(&mut self, _: &mut Model) {
        self.set_filter(String::new());
        self.scroller = self.bookmark;
    }

    fn clear_filter(&mut self) -> bool {
        let was_filtered = !self.filter.is_empty();
        self.set_filter(String::new());
        was_filtered
    }

    fn target(&mut self, _: &Model) -> Target {
        Target::Nothing
    }

    fn copy(&mut self, _: &Model, _: bool) -> Option<String> {
        None
    }
}
