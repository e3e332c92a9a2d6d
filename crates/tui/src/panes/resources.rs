//! The resources and the configs inside them, with their findings counted.

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Pane;
use crate::action::{Action, Direction, Motion, Slot};
use crate::keys::{Keymap, key};
use crate::model::{Model, Target, Version};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading, Scroller, tail};
use crate::scene::{Branch, manifest_of};
use crate::search;
use helmloupe_analysis::consumer::ConfigId;

pub const KEYS: Keymap = Keymap {
    title: "Resources",
    bindings: &[
        key("Enter → l", Action::Focus(Slot::Output), "Go into its output").hint("open"),
        key("/", Action::Search, "Filter by kind and name").hint("filter"),
    ],
};

#[derive(Default)]
pub struct Resources {
    /// Positions in the outline.
    rows: Vec<usize>,
    version: Option<Version>,
    scroller: Scroller,
    bookmark: Scroller,
    filter: String,
}

impl Resources {
    /// A resource that matches the filter brings its configs, and a config its resource.
    fn refresh(&mut self, model: &Model) {
        if self.version.replace(model.version()) == Some(model.version()) {
            return;
        }
        let outline = &model.scene.outline;
        let matches = |at: &usize| search::is_in(&self.filter, &outline[*at].title());
        let all = Vec::from_iter(0..outline.len());
        self.rows.clear();
        for resource in all.chunk_by(|_, next| outline[*next].depth > 0) {
            let is_whole = matches(&resource[0]);
            let configs = Vec::from_iter(resource[1..].iter().filter(|at| is_whole || matches(at)));
            if is_whole || !configs.is_empty() {
                self.rows.push(resource[0]);
                self.rows.extend(configs);
            }
        }
    }

    /// Goes to a config, or to its resource if the filter hides it.
    pub fn select(&mut self, config: ConfigId, model: &Model) {
        self.refresh(model);
        let row = |config| {
            self.rows.binary_search_by_key(&config, |at| model.scene.outline[*at].config).ok()
        };
        let row = row(config).or_else(|| row(manifest_of(&model.scene.analysis, config)));
        self.scroller.at = row.unwrap_or(self.scroller.at);
    }

    fn branch<'a>(&self, row: usize, model: &'a Model) -> Option<&'a Branch> {
        model.scene.outline.get(*self.rows.get(row)?)
    }

    fn draw_row(&self, canvas: &mut Canvas<'_>, area: Rect, row: usize, model: &Model) {
        let Some(branch) = self.branch(row, model) else { return };
        let mut notes = Line::default();
        if model.scene.changes[branch.config].is_some() {
            notes.push_span(Span::styled(" ~", Mark::Changed.style()));
        }
        if let Some((count, worst)) = branch.findings {
            let sign = Mark::of(worst).sign();
            notes.push_span(Span::styled(format!(" {}{count}", sign.content), sign.style));
        }
        notes.push_span(" ");
        let rest = canvas.row_end(area, 0, notes);
        let name = model.name(&branch.name);
        if branch.depth == 0 {
            let rest = canvas.row(
                rest,
                0,
                Span::styled(format!(" {} ", model.name(&branch.kind)), theme::KEY),
            );
            canvas.row(rest, 0, tail(&name, rest.width.into()));
            return;
        }
        let has_next = self.branch(row + 1, model).is_some_and(|next| next.depth >= branch.depth);
        let twig = format!("{:1$}{2} ", "", 2 * branch.depth, if has_next { '├' } else { '└' });
        let rest = canvas.row(rest, 0, vec![Span::styled(twig, theme::DIM), name.into()]);
        let config = &model.scene.analysis.configs[branch.config];
        let unchecked = config.is_file().then_some("not checked");
        let reader = config.dialect().map(|dialect| dialect.name).or(unchecked).unwrap_or_default();
        if reader.width() + 2 <= rest.width.into() {
            canvas.row(rest, 0, Span::styled(format!("  {reader}"), theme::DIM));
        }
    }
}

impl Pane for Resources {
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
        for (at, row) in self.scroller.window(self.rows.len(), area.height).zip(area.rows()) {
            self.draw_row(canvas, row, at, model);
            if at == self.scroller.at {
                canvas.select(row, 0, has_focus);
            }
        }
        if self.rows.is_empty() && model.has_rendered {
            canvas.placeholder(
                area,
                if self.filter.is_empty() { "Nothing was rendered." } else { "No name matches." },
            );
        }
        Heading::of_list(&self.filter, self.scroller.place(self.rows.len()))
    }

    fn step(&mut self, motion: Motion, _: &mut Model) {
        self.scroller.step(motion, self.rows.len());
    }

    fn click(&mut self, at: Position, _: &mut Model) {
        self.scroller.click(at.y, self.rows.len());
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        if direction == Direction::Here {
            (self.filter, self.version) = (std::mem::take(&mut model.query), None);
            self.refresh(model);
            self.scroller.at = 0;
        }
        let matches =
            |row: usize| search::is_in(&self.filter, &model.scene.outline[self.rows[row]].title());
        self.scroller.find(self.rows.len(), direction, matches)
    }

    fn clear_filter(&mut self) -> bool {
        self.version = None;
        !std::mem::take(&mut self.filter).is_empty()
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.bookmark = self.scroller;
    }

    fn go_to_bookmark(&mut self, _: &mut Model) {
        self.scroller = self.bookmark;
    }

    fn target(&mut self, model: &Model) -> Target {
        self.refresh(model);
        self.branch(self.scroller.at, model).map_or(Target::Nothing, |it| Target::Config(it.config))
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        let branch = self.branch(self.scroller.at, model)?;
        let text = &model.scene.analysis.configs[branch.config].text;
        Some(if all { model.secrets().show_config(text) } else { model.name(branch.title()) })
    }
}
