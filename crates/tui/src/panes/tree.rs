//! The merged values as a tree, each with its source.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pane;
use crate::action::{Action, Direction, Motion};
use crate::cached::Cached;
use crate::keys::{Keymap, key};
use crate::model::{Model, Target, Version, is_yours, spelt};
use crate::paint::theme::{self, Mark, Provenance};
use crate::paint::{Canvas, Heading, Scroller, on_one_line, tail};
use crate::search;
use helmloupe_editing::Catalog;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Segment, ValuePath};

/// Values of at most this many nodes start unfolded.
const SMALL: usize = 60;

pub const KEYS: Keymap = Keymap {
    title: "Values: merged",
    bindings: &[
        key("Enter i", Action::Edit, "Edit the value in place, or fold and unfold").hint("edit"),
        key("a", Action::Append, "Add to this map or list, in your file").hint("add"),
        key("→ l Space", Action::Move(Motion::Right), "Unfold"),
        key("← h", Action::Move(Motion::Left), "Fold, or go to the parent"),
        key("v", Action::CycleTab(Direction::Forward), "Next tab").hint("view"),
        key("/", Action::Search, "Find a value by its name or its documentation"),
    ],
};

struct SameCatalog(Arc<Catalog>);

impl PartialEq for SameCatalog {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Row {
    path: ValuePath,
    /// `None` for a value that the chart knows, but that is not set.
    node: Option<Node>,
    depth: usize,
    is_unfolded: bool,
}

impl Row {
    fn has_children(&self) -> bool {
        self.node.as_ref().is_some_and(has_children)
    }
}

#[derive(Default)]
pub struct Tree {
    rows: Vec<Row>,
    /// What `rows` were made from.
    version: Option<Version>,
    scroller: Scroller,
    bookmark: (Scroller, Option<ValuePath>),
    /// What the user folded or unfolded. Otherwise, whatever holds a value of theirs is unfolded.
    unfolded: FxHashMap<ValuePath, bool>,
    filter: String,
    /// Every path that the chart names, spelt out, with its documentation.
    index: Cached<SameCatalog, Vec<(ValuePath, String, String)>>,
    /// Where the row under the cursor was last drawn.
    chosen_area: Rect,
}

impl Tree {
    fn refresh(&mut self, model: &Model) {
        if self.version.replace(model.version()) == Some(model.version()) {
            return;
        }
        let chosen = self.rows.get(self.scroller.at).map(|row| row.path.clone());
        self.rows.clear();
        if let Some(values) = model.values() {
            let mut nodes = 0;
            values.walk(&mut |_, _| nodes += 1);
            self.add_children(values, &ValuePath::default(), nodes <= SMALL);
            if !self.filter.is_empty() {
                self.add_from_catalog(values, model);
            }
        }
        chosen.inspect(|path| self.select(path));
    }

    /// Adds what is not set and what only its documentation matches, and puts the best match first.
    fn add_from_catalog(&mut self, values: &Node, model: &Model) {
        let catalog = &model.scene.catalog;
        let entry = |path: ValuePath| {
            let note = catalog.note(&path);
            (path.clone(), spelt(&path), note.text + "\n" + &note.example.unwrap_or_default())
        };
        let index = self.index.get(SameCatalog(Arc::clone(catalog)), || {
            catalog.paths().into_iter().map(entry).collect()
        });
        let mut listed = FxHashSet::from_iter(self.rows.iter().map(|row| row.path.clone()));
        let named = index.iter().filter(|(_, name, text)| {
            self.filter
                .split(' ')
                .all(|word| search::is_in(word, name) || search::is_in(word, text))
        });
        let settings = model.settings.iter().filter(|it| fits(&self.filter, it));
        for path in named.map(|(path, ..)| path).chain(settings) {
            if listed.insert(path.clone()) {
                let node = values.at_path(path).cloned();
                self.rows.push(Row { path: path.clone(), node, depth: 0, is_unfolded: false });
            }
        }
        self.rows.sort_by_cached_key(|row| distance(&self.filter, &row.path));
    }

    fn add_children(&mut self, parent: &Node, path: &ValuePath, is_small: bool) {
        let entries = parent.sorted_entries().into_iter();
        let entries = entries.map(|entry| (path.key(&entry.name().to_str()), &entry.value));
        let items = parent.items().iter().enumerate().map(|(at, item)| (path.index(at), item));
        for (path, node) in entries.chain(items) {
            let (is_filtered, depth) = (!self.filter.is_empty(), path.ancestors().count() - 1);
            let by_default = || is_small || is_yours(node);
            let is_unfolded = has_children(node)
                && (is_filtered || self.unfolded.get(&path).copied().unwrap_or_else(by_default));
            if !is_filtered || (!is_unfolded && fits(&self.filter, &path)) {
                self.rows.push(Row {
                    path: path.clone(),
                    node: Some(node.clone()),
                    depth,
                    is_unfolded,
                });
            }
            if is_unfolded {
                self.add_children(node, &path, is_small);
            }
        }
    }

    /// Goes to a path, or as near to it as there is a row.
    fn select(&mut self, path: &ValuePath) {
        let row = path.ancestors().find_map(|it| self.rows.iter().position(|row| row.path == *it));
        self.scroller.at = row.unwrap_or(0);
    }

    pub fn go_to(&mut self, path: &ValuePath, model: &Model) {
        self.refresh(model);
        if self.rows.get(self.scroller.at).is_some_and(|row| row.path == *path) {
            return;
        }
        self.unfolded.extend(path.ancestors().skip(1).map(|outer| (outer.clone(), true)));
        self.filter.clear();
        self.version = None;
        self.refresh(model);
        self.select(path);
    }

    /// The value under the cursor, if it is one to edit. A list or a map is folded or unfolded.
    pub fn enter(&mut self, model: &Model) -> Option<(ValuePath, Option<Node>)> {
        self.refresh(model);
        let row = self.rows.get(self.scroller.at)?;
        if row.has_children() {
            let is_unfolded = row.is_unfolded;
            self.clear_filter();
            self.fold(!is_unfolded);
            return None;
        }
        Some((row.path.clone(), row.node.clone()))
    }

    fn fold(&mut self, is_unfolded: bool) {
        self.unfolded.insert(self.rows[self.scroller.at].path.clone(), is_unfolded);
        self.version = None;
    }

    fn key(&self, row: &Row, model: &Model, width: usize) -> Line<'static> {
        let about = |it: &&helmloupe_lint::finding::Finding| match &it.value {
            Some(path) => *path == row.path || (!row.is_unfolded && path.starts_with(&row.path)),
            None => false,
        };
        let worst = model.findings.iter().filter(about).map(|finding| finding.severity).max();
        let arrow = match (row.has_children(), row.is_unfolded) {
            (false, _) => ' ',
            (true, true) => '▾',
            (true, false) => '▸',
        };
        let (indent, name) = match row.path.last() {
            _ if !self.filter.is_empty() => {
                (String::new(), tail(&model.value_name(&row.path), width * 2 / 3))
            }
            Some(Segment::Index(index)) => {
                (format!("{:1$}{arrow} ", "", 2 * row.depth), format!("[{index}]"))
            }
            _ => (
                format!("{:1$}{arrow} ", "", 2 * row.depth),
                on_one_line(row.path.keys().next().unwrap_or_default()),
            ),
        };
        let sign = worst.map_or(" ".into(), |worst| Mark::of(worst).sign());
        Line::from(vec![
            " ".into(),
            sign,
            Span::styled(indent, theme::DIM),
            Span::styled(name, theme::KEY),
            Span::styled(": ", theme::DIM),
        ])
    }

    fn draw_row(&self, canvas: &mut Canvas<'_>, area: Rect, row: &Row, model: &Model) {
        let value_area = canvas.row(area, 0, self.key(row, model, area.width.into()));
        let Some(node) = &row.node else {
            canvas.row(value_area, 0, Span::styled("not set", theme::DIM.italic()));
            return;
        };
        let (is_used, is_leaf) = (!model.is_unused(node), !has_children(node));
        let set_at =
            node.origin().and_then(Origin::value).filter(|it| is_leaf && it.layer == Layer::User);
        let source = set_at.and_then(|it| it.span.as_ref()?.file.name().rsplit('/').next());
        let note = if is_used { source } else { Some("unused") };
        let note = note
            .map(|note| format!(" {} ", tail(note, 16)))
            .filter(|it| it.len() + 8 < value_area.width.into());
        let rest =
            canvas.row_end(value_area, 0, Span::styled(note.unwrap_or_default(), theme::DIM));
        let style = match set_at {
            Some(_) => Provenance::Yours.style(),
            None if is_leaf => theme::PLAIN,
            None => theme::DIM,
        };
        if !row.is_unfolded {
            canvas.row(rest, 0, Span::styled(model.summary(node), style));
        }
        if !is_used {
            canvas.restyle(area, theme::DIM.not_bold());
        }
    }

    /// Draws the key under the cursor again, and returns the room for its value. A key that is deep
    /// or long gives way, but keeps its end.
    pub fn draw_key_to_edit(&self, canvas: &mut Canvas<'_>, model: &Model) -> Rect {
        let (area, width) = (self.chosen_area, usize::from(self.chosen_area.width));
        let Some(row) = self.rows.get(self.scroller.at) else { return area };
        let mut key = self.key(row, model, width);
        if key.width() > width / 2 {
            let name = tail(&model.value_name(&row.path), (width / 2).saturating_sub(3));
            let name = Span::styled(format!(" {name}"), theme::KEY);
            key = vec![name, Span::styled(": ", theme::DIM)].into();
        }
        canvas.clear(area);
        canvas.row(area, 0, key)
    }
}

fn fits(filter: &str, path: &ValuePath) -> bool {
    let path = spelt(path);
    filter.split(' ').all(|word| search::is_in(word, &path))
}

/// Least for the best match: a path whose keys are the words, above all its last key.
fn distance(filter: &str, path: &ValuePath) -> impl Ord + use<> {
    let words = || filter.split([' ', '.']).filter(|word| !word.is_empty());
    let is_key = |word: &&str| path.keys().any(|key| key.eq_ignore_ascii_case(word));
    let own = path.keys().next().unwrap_or_default();
    (
        !fits(filter, path),
        !words().any(|word| own.eq_ignore_ascii_case(word)),
        words().filter(|word| !is_key(word)).count(),
        !words().next_back().is_some_and(|word| search::is_in(word, own)),
        path.ancestors().count(),
    )
}

fn has_children(node: &Node) -> bool {
    !node.entries().is_empty() || !node.items().is_empty()
}

impl Pane for Tree {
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
            self.draw_row(canvas, row, &self.rows[at], model);
            if at == self.scroller.at {
                canvas.select(row, 0, has_focus);
                self.chosen_area = row;
            }
        }
        if self.rows.is_empty() && model.has_rendered {
            canvas.placeholder(
                area,
                if self.filter.is_empty() { "There are no values." } else { "No value matches." },
            );
        }
        Heading::of_list(&self.filter, self.scroller.place(self.rows.len()))
    }

    fn step(&mut self, motion: Motion, model: &mut Model) {
        self.refresh(model);
        let Some(row) = self.rows.get(self.scroller.at) else { return };
        match (motion, row.path.parent().cloned()) {
            (Motion::Right, _) => self.fold(true),
            (Motion::Left, _) if row.is_unfolded => self.fold(false),
            (Motion::Left, Some(parent)) if !parent.is_root() && self.filter.is_empty() => {
                self.select(&parent)
            }
            _ => self.scroller.step(motion, self.rows.len()),
        }
    }

    fn click(&mut self, at: Position, model: &mut Model) {
        let before = self.scroller.at;
        self.scroller.click(at.y, self.rows.len());
        let is_on_arrow = |row: &Row| usize::from(at.x) <= 2 * row.depth + 3;
        if self.rows.get(self.scroller.at).is_some_and(is_on_arrow) || before == self.scroller.at {
            self.enter(model);
        }
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        if direction == Direction::Here {
            (self.filter, self.version) = (std::mem::take(&mut model.query), None);
            self.refresh(model);
            if !self.filter.is_empty() {
                self.scroller.at = 0;
            }
        }
        self.scroller.find(self.rows.len(), direction, |_| true)
    }

    fn clear_filter(&mut self) -> bool {
        if let Some(row) = self.rows.get(self.scroller.at).filter(|_| !self.filter.is_empty()) {
            self.unfolded.extend(row.path.ancestors().skip(1).map(|outer| (outer.clone(), true)));
        }
        self.version = None;
        !std::mem::take(&mut self.filter).is_empty()
    }

    fn set_bookmark(&mut self, _: &Model) {
        self.bookmark =
            (self.scroller, self.rows.get(self.scroller.at).map(|row| row.path.clone()));
    }

    fn go_to_bookmark(&mut self, model: &mut Model) {
        let (scroller, path) = self.bookmark.clone();
        self.scroller = scroller;
        path.inspect(|path| self.go_to(path, model));
    }

    fn target(&mut self, model: &Model) -> Target {
        self.refresh(model);
        self.rows
            .get(self.scroller.at)
            .map_or(Target::Nothing, |row| Target::Value(row.path.clone()))
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        if all {
            return Some(
                model.secrets().show_config(&helmloupe_formats::yaml::emit(model.values()?)),
            );
        }
        let row = self.rows.get(self.scroller.at)?;
        Some(format!("{}={}", row.path, model.summary(row.node.as_ref()?)))
    }
}
