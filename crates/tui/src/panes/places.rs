//! A list of places in the output: what fell back to a default, or where one value lands.

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::Pane;
use crate::action::{Action, Direction, Motion, Slot};
use crate::keys::{Keymap, key};
use crate::model::{Model, Target, Version};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading, Scroller, tail};
use crate::scene::{Fallback, Landing};
use crate::search;
use helmloupe_report::counted;
use helmloupe_text::ValuePath;

pub const KEYS: Keymap = Keymap {
    title: "Fallbacks and landings",
    bindings: &[
        key("Enter", Action::GoToValue, "Go to the value").hint("go to value"),
        key("→ l", Action::Focus(Slot::Output), "Go into the output there").hint("output"),
        key("w", Action::Landings, "List every place where this value lands").hint("where"),
        key("v", Action::CycleTab(Direction::Forward), "The next list"),
        key("/", Action::Search, "Search the list"),
    ],
};

struct Row {
    landing: Landing,
    /// The value that it stands in for, and in how many places.
    passed_over: Option<(ValuePath, usize)>,
}

#[derive(Default)]
pub struct Places {
    /// `None` for the fallbacks.
    pub value: Option<ValuePath>,
    rows: Vec<Row>,
    version: Option<Version>,
    scroller: Scroller,
    bookmark: Scroller,
}

impl Places {
    pub fn of(value: ValuePath) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    fn refresh(&mut self, model: &Model) {
        if self.version.replace(model.version()) == Some(model.version()) {
            return;
        }
        let fallback = |Fallback { passed_over, landings }: &Fallback| Row {
            landing: landings[0].clone(),
            passed_over: Some((passed_over.clone(), landings.len())),
        };
        let landing = |landing| Row { landing, passed_over: None };
        self.rows = match &self.value {
            Some(path) => model.scene.landings_of(path).into_iter().map(landing).collect(),
            None => model.scene.fallbacks.iter().map(fallback).collect(),
        };
    }

    /// The value that the row under the cursor stands in for.
    pub fn passed_over(&self) -> Option<&ValuePath> {
        self.rows.get(self.scroller.at)?.passed_over.as_ref().map(|(path, _)| path)
    }
}

impl Row {
    fn lines(&self, model: &Model, width: usize) -> [Line<'static>; 2] {
        let Landing { config, range, .. } = &self.landing;
        let text = &model.scene.analysis.configs[*config].text;
        let name = |name: String| tail(&model.name(name), width.saturating_sub(3));
        let Some((path, places)) = &self.passed_over else {
            let line = model.shown(&text.slice(text.line_around(range.start)).trim());
            let title = Span::styled(format!(" {}", name(model.scene.title(*config))), theme::KEY);
            return [title.into(), format!("   {line}").into()];
        };
        let stand_in =
            Span::styled(model.shown(&text.slice(range.clone())), Mark::Fallback.style());
        let places =
            if *places > 1 { format!("  in {}", counted(*places, "place")) } else { String::new() };
        [
            vec![" ".into(), Mark::Fallback.sign(), format!(" {}", name(path.to_string())).into()]
                .into(),
            vec![Span::styled("   → ", theme::DIM), stand_in, Span::styled(places, theme::DIM)]
                .into(),
        ]
    }

    fn text(&self, model: &Model) -> String {
        self.lines(model, usize::MAX).map(|line| line.to_string().trim().to_owned()).join(" ")
    }
}

impl Pane for Places {
    fn keys(&self) -> &'static Keymap {
        &KEYS
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        has_focus: bool,
    ) -> Heading {
        self.refresh(model);
        for (nth, at) in self.scroller.window(self.rows.len(), area.height.div_ceil(2)).enumerate()
        {
            for (y, line) in (2 * nth..).zip(self.rows[at].lines(model, area.width.into())) {
                canvas.row(area, y, line);
                if at == self.scroller.at {
                    canvas.select(area, y, has_focus);
                }
            }
        }
        let value = self.value.as_ref().map(|path| model.name(path));
        if self.rows.is_empty() {
            let nowhere =
                value.as_ref().map(|value| format!("{value} lands nowhere in the output."));
            canvas.placeholder(area, nowhere.unwrap_or("Nothing fell back to a default.".into()));
        }
        let note =
            tail(&value.unwrap_or_default(), usize::from(area.width).saturating_sub(14)).into();
        Heading { note, place: self.scroller.place(self.rows.len()), ..Heading::default() }
    }

    fn step(&mut self, motion: Motion, _: &mut Model) {
        self.scroller.step(motion, self.rows.len());
    }

    fn click(&mut self, at: Position, _: &mut Model) {
        self.scroller.click(at.y / 2, self.rows.len());
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        let matches = |at: usize| search::is_in(&model.query, &self.rows[at].text(model));
        self.scroller.find(self.rows.len(), direction, matches)
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.bookmark = self.scroller;
    }

    fn go_to_bookmark(&mut self, _: &mut Model) {
        self.scroller = self.bookmark;
    }

    fn target(&mut self, model: &Model) -> Target {
        self.refresh(model);
        self.rows
            .get(self.scroller.at)
            .map_or(Target::Nothing, |row| Target::Byte(row.landing.spot()))
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        let chosen = self.rows.iter().enumerate().filter(|(at, _)| all || *at == self.scroller.at);
        chosen.map(|(_, row)| row.text(model)).reduce(|lines, line| lines + "\n" + &line)
    }
}
