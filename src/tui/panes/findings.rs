//! The findings, the worst first.

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::Pane;
use crate::finding::Finding;
use crate::report::counted;
use crate::tui::action::{Action, Direction, Motion};
use crate::tui::keys::{Keymap, key};
use crate::tui::model::{Model, Target};
use crate::tui::paint::theme::{self, Mark};
use crate::tui::paint::{Canvas, Heading, Scroller, on_one_line};
use crate::tui::search;

pub const KEYS: Keymap = Keymap {
    title: "Findings",
    bindings: &[
        key("Enter", Action::GoToValue, "Go to the value, or else to the template")
            .hint("go to value"),
        key("t", Action::GoToTemplate, "Open the template line in the sandbox").hint("template"),
        key("v", Action::CycleTab(Direction::Forward), "The fallbacks"),
        key("/", Action::Search, "Search the findings"),
    ],
};

pub const ON_COUNTEREXAMPLE: Keymap = Keymap {
    title: "Findings of a probe",
    bindings: &[
        key("Enter", Action::TryCounterexample, "Try the awkward value in the sandbox")
            .hint("try it"),
        key("v", Action::CycleTab(Direction::Forward), "The fallbacks"),
        key("/", Action::Search, "Search the findings"),
    ],
};

#[derive(Default)]
pub struct Findings {
    pub scroller: Scroller,
    is_on_counterexample: bool,
}

fn message(finding: &Finding, model: &Model) -> String {
    on_one_line(&model.message(&finding.message))
}

fn all_clear(canvas: &mut Canvas<'_>, area: Rect, model: &Model) {
    let (checked, unchecked) = model.scene.checked;
    canvas.row(area, 0, Span::styled(" ✓ No findings", theme::GOOD.bold()));
    let rest = if unchecked == 0 { String::new() } else { format!(", {unchecked} not checked") };
    let below = area.intersection(Rect { y: area.y + 1, ..area });
    canvas.placeholder(below, format!("{} checked{rest}.", counted(checked, "config")));
}

impl Pane for Findings {
    fn keys(&self) -> &'static Keymap {
        if self.is_on_counterexample { &ON_COUNTEREXAMPLE } else { &KEYS }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        has_focus: bool,
    ) -> Heading {
        let window = self.scroller.window(model.findings.len(), area.height.div_ceil(2));
        for (nth, at) in window.enumerate() {
            let finding = &model.findings[at];
            let rule =
                Span::styled(format!(" {}", finding.rule()), theme::severity(finding.severity));
            canvas.row(area, 2 * nth, vec![" ".into(), Mark::of(finding.severity).sign(), rule]);
            canvas.row(area, 2 * nth + 1, Line::from(format!("   {}", message(finding, model))));
            if at == self.scroller.at {
                canvas.select(area, 2 * nth, has_focus);
                canvas.select(area, 2 * nth + 1, has_focus);
            }
        }
        if model.findings.is_empty() && model.has_rendered {
            all_clear(canvas, area, model);
        }
        Heading::of_list("", self.scroller.place(model.findings.len()))
    }

    fn step(&mut self, motion: Motion, model: &mut Model) {
        self.scroller.step(motion, model.findings.len());
    }

    fn click(&mut self, at: Position, model: &mut Model) {
        self.scroller.click(at.y / 2, model.findings.len());
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        let text = |finding: &Finding| format!("{} {}", finding.rule(), message(finding, model));
        let matches = |at: usize| search::is_in(&model.query, &text(&model.findings[at]));
        self.scroller.find(model.findings.len(), direction, matches)
    }

    fn target(&mut self, model: &Model) -> Target {
        self.scroller.at = self.scroller.at.min(model.findings.len().saturating_sub(1));
        let finding = model.findings.get(self.scroller.at);
        self.is_on_counterexample = finding.is_some_and(|it| it.counterexample.is_some());
        finding.map_or(Target::Nothing, |_| Target::Finding(self.scroller.at))
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        let line = |finding: &Finding| {
            let place = finding.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
            format!("{place}{}[{}]: {}", finding.severity, finding.rule(), message(finding, model))
        };
        let chosen =
            model.findings.iter().enumerate().filter(|(at, _)| all || *at == self.scroller.at);
        chosen.map(|(_, finding)| line(finding)).reduce(|lines, line| lines + "\n" + &line)
    }
}
