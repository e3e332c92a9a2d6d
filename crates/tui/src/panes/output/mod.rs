//! The output: a manifest, a config as the pod gets it, or what its consumer reads.

mod marks;
mod page;
mod reading;
mod sheet;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use self::page::{Page, PageKey};
use super::Pane;
use crate::action::{Action, Direction, Motion};
use crate::cached::Cached;
use crate::keys::{Keymap, key};
use crate::model::{Model, Target};
use crate::paint::theme::{self, Mark, Provenance};
use crate::paint::{Canvas, Heading, Scroller, tail};
use crate::scene::{Landing, Scene, Spot, ancestors, manifest_of};
use crate::search;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_formats::Dialect;

pub const KEYS: Keymap = Keymap {
    title: "Output",
    bindings: &[
        key("Enter", Action::GoToValue, "Go to the value that wrote this").hint("go to value"),
        key("t", Action::GoToTemplate, "Open the template line in the editor").hint("template"),
        key("→ l", Action::Move(Motion::Right), "Next part of the line that comes from elsewhere"),
        key("← h", Action::Move(Motion::Left), "Previous piece of the line"),
        key("v", Action::CycleTab(Direction::Forward), "Manifest, file or reading").hint("view"),
        key("/", Action::Search, "Search all the output").hint("search"),
        key("c", Action::Dialects, "Try another parser on this config").hint("parser"),
    ],
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    Manifest,
    #[default]
    File,
    Reading,
}

impl View {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Manifest, "manifest"), (Self::File, "file"), (Self::Reading, "reading")];
}

#[derive(Default)]
pub struct Output {
    /// In the config on the screen.
    cursor: Spot,
    /// What the user last asked for. A manifest is no file, so it may not be what is shown.
    chosen: View,
    trial: Option<&'static Dialect>,
    scroller: Scroller,
    bookmark: (Scroller, Spot, Option<&'static Dialect>),
    /// The byte that the scroller was last moved to.
    placed: Option<(PageKey, usize)>,
    page: Cached<PageKey, Page>,
    width: u16,
    /// The rows above those of the table.
    head: u16,
}

impl Output {
    pub fn config(&self) -> ConfigId {
        self.cursor.config
    }

    pub fn view(&self, scene: &Scene) -> View {
        let is_manifest = manifest_of(&scene.analysis, self.config()) == self.config();
        if is_manifest && self.chosen == View::File { View::Manifest } else { self.chosen }
    }

    /// Goes to a byte, in the view that the user chose.
    pub fn show(&mut self, spot: Spot, scene: &Scene) {
        let spot = match self.chosen {
            View::Manifest => scene.seen_from(spot, manifest_of(&scene.analysis, spot.config)),
            _ => scene.listed(spot),
        };
        self.trial = self.trial.filter(|_| spot.config == self.config());
        self.cursor = spot;
    }

    pub fn open(&mut self, config: ConfigId, scene: &Scene) {
        if config != self.config() {
            self.chosen = if self.chosen == View::Manifest { View::File } else { self.chosen };
            self.show(Spot { config, at: 0 }, scene);
        }
    }

    /// Goes to where a value lands, staying in this resource if it lands here.
    pub fn follow(&mut self, landings: &[Landing], scene: &Scene) {
        let here = |landing: &&Landing| {
            ancestors(&scene.analysis, landing.config).any(|it| it == self.config())
        };
        let own = || landings.iter().filter(|landing| !landing.is_derived());
        if let Some(landing) = own().find(here).or(own().next()) {
            self.show(landing.spot(), scene);
        }
    }

    /// Goes to what the last edit changed, here if it changed anything here.
    pub fn follow_change(&mut self, model: &Model) {
        let scene = &model.scene;
        let is_changed =
            |config: &ConfigId| scene.changes.get(*config).is_some_and(|it| it.is_some());
        let changed = || scene.outline.iter().filter(|branch| is_changed(&branch.config));
        let elsewhere = changed()
            .min_by_key(|it| (!scene.analysis.configs[it.config].is_file(), it.depth == 0));
        let Some(config) = Some(self.config()).filter(is_changed).or(elsewhere.map(|it| it.config))
        else {
            return;
        };
        self.show(Spot { config, at: 0 }, scene);
        let first = self.page(model).and_then(|page| page.sheet.marks.first(Mark::Changed));
        self.cursor.at = first.unwrap_or(0);
    }

    /// Stays on the same line of the same config when a new render replaces the old.
    pub fn carry_over(&mut self, old: &Scene, new: &Scene) {
        let mut known = ancestors(&old.analysis, self.config());
        let same = known.find_map(|config| Some((config, new.counterpart(old, config)?)));
        let Some((before, config)) = same else {
            let first_file =
                new.outline.iter().find(|it| new.analysis.configs[it.config].is_file());
            return self.show(Spot { config: first_file.map_or(0, |it| it.config), at: 0 }, new);
        };
        let at = old.seen_from(self.cursor, before).at;
        let (before, now) =
            (&old.analysis.configs[before].text, &new.analysis.configs[config].text);
        let breaks = memchr::memchr_iter(b'\n', now.as_bytes()).map(|at| at + 1);
        let line = std::iter::once(0).chain(breaks).take(before.line_at(at)).last().unwrap_or(0);
        let at =
            (line + at.saturating_sub(before.line_around(at).start)).min(now.line_around(line).end);
        self.cursor = new.listed(Spot { config, at });
    }

    /// Tells whether there is such a view: not every manifest holds a file.
    pub fn set_view(&mut self, view: View, scene: &Scene) -> bool {
        let Spot { config, at } = self.cursor;
        let children =
            || scene.analysis.children(config).filter(|(child, _)| scene.branch(*child).is_some());
        let holds_cursor = |(_, child): &(_, &helmloupe_analysis::consumer::Config)| {
            child.holder.as_ref().is_some_and(|holder| at < holder.range().end)
        };
        let is_manifest = manifest_of(&scene.analysis, config) == config;
        let child = children().find(holds_cursor).or(children().next()).filter(|_| is_manifest);
        let spot = match child {
            Some((child, _)) if view != View::Manifest => Spot { config: child, at: 0 },
            None if is_manifest && view == View::File => return false,
            _ => self.cursor,
        };
        self.chosen = view;
        self.show(spot, scene);
        true
    }

    pub fn try_dialect(&mut self, dialect: Option<&'static Dialect>, scene: &Scene) {
        self.set_view(View::Reading, scene);
        self.trial = dialect;
    }

    /// The page for the cursor's config, with the scroller on the cursor's row.
    fn page(&mut self, model: &Model) -> Option<&Page> {
        model.scene.analysis.configs.get(self.config())?;
        let is_table = self.view(&model.scene) == View::Reading;
        let key = PageKey {
            version: model.version(),
            config: self.config(),
            trial: self.trial,
            is_table,
            width: self.width,
        };
        let page = self.page.get(key, || Page::of(model, key));
        if self.placed.replace((key, self.cursor.at)) != Some((key, self.cursor.at)) {
            self.scroller.at = page.row_at(self.cursor.at);
        }
        Some(page)
    }

    /// Lets `go` move the scroller, and puts the cursor on its row.
    fn go(&mut self, model: &Model, go: impl FnOnce(&mut Scroller, &Page, usize) -> Option<usize>) {
        self.page(model);
        let Some((key, page)) = self.page.known() else { return };
        let at = go(&mut self.scroller, page, self.cursor.at);
        self.cursor.at = at.unwrap_or_else(|| page.main_piece(self.scroller.at));
        self.placed = Some((*key, self.cursor.at));
    }

    fn heading(&self, model: &Model, page: &Page) -> Heading {
        let note = match page.consumer() {
            _ if model.is_stale => {
                Line::styled("stale: the last good render", theme::CAUTION.bold())
            }
            _ if model.look.colours_origins => Line::from_iter(
                Provenance::ALL.iter().flat_map(|it| [" ".into(), it.label()]).skip(1),
            ),
            Some(name) if self.trial.is_some() => {
                Line::styled(format!("trying {name}"), theme::CAUTION.bold())
            }
            Some(name) => Line::styled(format!("read by {name}"), theme::DIM),
            None => Line::default(),
        };
        Heading { note, place: page.place(&self.scroller), ..Heading::default() }
    }
}

impl Pane for Output {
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
        self.width = area.width;
        let is_there = self.page(model).is_some();
        let Some((_, page)) = self.page.known().filter(|_| is_there) else {
            canvas.placeholder(
                area,
                if model.has_rendered { "Nothing was rendered." } else { "Rendering…" },
            );
            return Heading::default();
        };
        let title = tail(
            &model.name(model.scene.title(self.config())),
            usize::from(area.width).saturating_sub(1),
        );
        canvas.row(area, 0, Span::styled(format!(" {title}"), theme::BOLD));
        let body = area.intersection(Rect { y: area.y + 1, ..area });
        let cursor = has_focus.then_some(self.cursor.at);
        self.head =
            page.draw(canvas, body, model, &mut self.scroller, cursor).y.saturating_sub(area.y);
        if model.is_stale {
            canvas.restyle(area, theme::DIM.not_bold());
        }
        self.heading(model, page)
    }

    fn step(&mut self, motion: Motion, model: &mut Model) {
        self.go(model, |scroller, page, at| {
            scroller.step(motion, page.rows());
            let mut pieces = page.sheet.pieces(page.sheet.row_at(at));
            match motion {
                Motion::Left => {
                    pieces.rfind(|start| *start < page.sheet.piece_at(at).start).or(Some(at))
                }
                Motion::Right => pieces.find(|start| *start > at).or(Some(at)),
                _ => None,
            }
        });
    }

    fn click(&mut self, at: Position, model: &mut Model) {
        let Some(y) = at.y.checked_sub(self.head) else { return };
        self.go(model, |scroller, page, _| {
            scroller.click(y, page.rows());
            page.byte_at(scroller.at, at.x.into())
        });
    }

    /// Goes on through the other manifests and configs.
    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        let scene = &model.scene;
        let matches = |config: ConfigId| {
            let text = &scene.analysis.configs[config].text;
            let find = |hidden: &[_]| {
                search::matches(&model.query, text.as_bytes(), 0..text.len(), hidden)
            };
            if find(&[]).is_empty() { Vec::new() } else { find(&model.hidden_in(text)) }
        };
        let is_searched =
            |it: &&crate::scene::Branch| self.chosen != View::Manifest || it.depth == 0;
        let configs = Vec::from_iter(scene.outline.iter().filter(is_searched).map(|it| it.config));
        let Some(here) = configs.iter().position(|config| *config == self.config()) else {
            return false;
        };
        let near = search::nearest(&matches(self.config()), self.cursor.at, direction);
        let onward = if direction == Direction::Here { Direction::Forward } else { direction };
        let mut others = onward.round(here, configs.len()).map(|at| configs[at]);
        let far = || {
            others.find_map(|config| {
                Some(Spot { config, at: search::outermost(&matches(config), direction)? })
            })
        };
        let found = near.map(|at| Spot { at, ..self.cursor }).or_else(far);
        found.inspect(|spot| self.show(*spot, scene)).is_some()
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.bookmark = (self.scroller, self.cursor, self.trial);
    }

    fn go_to_bookmark(&mut self, _: &mut Model) {
        (self.scroller, self.cursor, self.trial) = self.bookmark;
        self.placed = None;
    }

    fn target(&mut self, model: &Model) -> Target {
        if model.scene.outline.is_empty() { Target::Nothing } else { Target::Byte(self.cursor) }
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        self.page(model)?;
        self.page.known()?.1.copy(model, (!all).then_some(self.scroller.at))
    }
}

impl Output {
    /// Leaves a match that is only template text for the value on its line.
    pub fn settle_on_value(&mut self, model: &Model) {
        self.go(model, |_, page, at| {
            page.sheet.text.origin_at(at).filter(|it| it.file().is_none()).map(|_| at)
        });
    }
}
