//! The editor: one of the sandbox's files.

mod completion;
mod highlight;
mod state;
mod typing;

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

pub use completion::COMPLETING;
pub use state::Editor;
pub use typing::TYPING;

use super::Pane;
use crate::action::{Action, Direction, Motion};
use crate::keys::{Keymap, key};
use crate::model::{Model, Target};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading, Spelling, by_line};
use crate::sandbox::Buffer;
use crate::search;
use helmloupe_editing::{Holding, YamlLine, commentable_line};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Segment, SourceFile, ValuePath};

pub const KEYS: Keymap = Keymap {
    title: "Values: a file",
    bindings: &[
        key("Enter i", Action::Edit, "Edit at the cursor").hint("edit"),
        key("a", Action::Append, "Edit at the end of the value"),
        key("← h", Action::Move(Motion::Left), "Left"),
        key("→ l", Action::Move(Motion::Right), "Right"),
        key("v", Action::CycleTab(Direction::Forward), "Next tab").hint("view"),
        key("/", Action::Search, "Search the file").hint("search"),
    ],
};

impl Editor {
    /// Puts the cursor where the value on its line starts, or ends.
    pub fn go_to_value(buffer: &mut Buffer, at_end: bool) {
        let value = YamlLine::of(buffer.file(), buffer.line()).inside_quotes(buffer.file());
        buffer.move_to(if at_end { value.end } else { value.start });
    }

    fn gutter_width(buffer: &Buffer) -> usize {
        buffer.lines().to_string().len().max(2) + 2
    }

    /// Calls `with` on the spelling of one line.
    fn spelt<T>(
        &self,
        model: &Model,
        number: usize,
        with: impl FnOnce(Spelling<'_>, &YamlLine) -> T,
    ) -> T {
        let buffer = model.sandbox.buffer();
        let (bytes, line) = (buffer.file().bytes(), YamlLine::of(buffer.file(), number));
        let first = buffer.hidden().partition_point(|it| it.end <= line.range.start);
        let known = buffer.hidden()[first..].iter().take_while(|it| it.start < line.range.end);
        let is_doubtful =
            |it: &Range<usize>| it.start <= line.range.end && line.range.start <= it.end;
        let doubtful = buffer.doubtful().is_some_and(is_doubtful).then(|| line.value.clone());
        let hidden = known.cloned().chain(doubtful).filter(|_| !model.look.reveals_secrets);
        let hidden = model.culprits.shown_in_file(buffer.file(), by_line(bytes, hidden.collect()));
        let keeps_length = self.is_editing && number == buffer.line();
        with(
            Spelling { keeps_length, ..Spelling::new(bytes, &hidden, model.look.shows_invisibles) },
            &line,
        )
    }

    /// Scrolls sideways so that the cursor shows, and returns its column.
    fn follow_cursor(&mut self, model: &Model, width: usize, has_focus: bool) -> usize {
        let buffer = model.sandbox.buffer();
        let before = |spelling: Spelling<'_>, line: &YamlLine| {
            spelling.width(line.range.start..buffer.cursor())
        };
        let column = self.spelt(model, buffer.line(), before);
        self.sought.take_if(|at| !has_focus || *at != buffer.cursor());
        if !self.is_editing && self.sought.is_none() {
            self.left = 0;
            return column.min(width.saturating_sub(1));
        }
        let margin = (width / 4).min(6);
        if column + margin < width {
            self.left = 0;
        }
        self.left = self.left.min(column.saturating_sub(margin));
        self.left = self.left.max((column + margin + 1).saturating_sub(width));
        column
    }

    fn row(&self, model: &Model, number: usize, width: usize, has_focus: bool) -> Line<'static> {
        let buffer = model.sandbox.buffer();
        let (is_current, digits) = (number == buffer.line(), Self::gutter_width(buffer) - 2);
        let number_style = match (is_current, has_focus && !self.is_editing) {
            (true, true) => theme::ACCENT.reversed(),
            (true, false) => theme::BOLD,
            (false, _) => theme::DIM,
        };
        self.spelt(model, number, |spelling, line| {
            let styles = highlight::Styles::of(model, line, spelling.hidden);
            let sign = styles.worst().map_or(" ".into(), |worst| Mark::of(worst).sign());
            let mut row =
                Line::from(vec![sign, Span::styled(format!("{number:>digits$}"), number_style)]);
            row.push_span(Span::styled(if self.left > 0 { "‹" } else { " " }, theme::DIM));
            // One column more than there is room for, so that a longer line ends in `…`.
            let columns = self.left..self.left + width + 8;
            row.extend(spelling.line(line.range.clone(), columns, |range| styles.at(range)));
            row
        })
    }

    fn offset_at(&self, at: Position, model: &Model) -> usize {
        let buffer = model.sandbox.buffer();
        let mut rows = self.scroller;
        rows.click(at.y, usize::MAX);
        let column = self.left + usize::from(at.x).saturating_sub(Self::gutter_width(buffer));
        let number = (rows.at + 1).min(buffer.lines());
        self.spelt(model, number, |spelling, line| spelling.byte_at(line.range.clone(), column))
    }

    pub fn drag(&mut self, at: Position, model: &mut Model) {
        let offset = self.offset_at(at, model);
        model.sandbox.buffer_mut().select_to(offset);
        self.sought = Some(offset);
    }

    fn note(&self, buffer: &Buffer) -> Line<'static> {
        match buffer.lock() {
            _ if buffer.is_in_conflict() => Line::styled("also changed on disk", theme::BAD.bold()),
            _ if buffer.is_gone() => Line::styled("deleted on disk", theme::CAUTION.bold()),
            _ if buffer.is_new() && !self.is_editing => Line::styled("new file", theme::CAUTION),
            Some(_) => Line::styled("read-only", theme::DIM),
            None if self.is_editing => Line::styled("editing", theme::GOOD.bold()),
            None => Line::default(),
        }
    }
}

impl Pane for Editor {
    fn keys(&self) -> &'static Keymap {
        match (self.is_editing, &self.completion) {
            (true, Some(_)) => &COMPLETING,
            (true, None) => &TYPING,
            (false, _) => &KEYS,
        }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        has_focus: bool,
    ) -> Heading {
        let buffer = model.sandbox.buffer();
        let gutter = Self::gutter_width(buffer);
        let width = usize::from(area.width).saturating_sub(gutter);
        let column = self.follow_cursor(model, width, has_focus);
        self.scroller.at = buffer.line() - 1;
        let window = self.scroller.window(buffer.lines(), area.height);
        canvas.rows(area, window.clone().map(|row| self.row(model, row + 1, width, has_focus)));
        if buffer.file().bytes().is_empty() && !self.is_editing {
            let below = area.intersection(Rect { y: area.y + 1, ..area });
            canvas.placeholder(below, "What you type here overrides the chart's values. F finds a value. Enter starts editing, and keys are completed as you type.");
        }
        if has_focus && width > 0 && !window.is_empty() {
            let narrow = |offset: usize| u16::try_from(offset).unwrap_or_default();
            let x = narrow(gutter + column.saturating_sub(self.left));
            canvas.cursor =
                Some(Position::new(area.x + x, area.y + narrow(self.scroller.at - window.start)));
        }
        let place = format!("line {} of {}", buffer.line(), buffer.lines());
        Heading { note: self.note(buffer), place, ..Heading::default() }
    }

    fn step(&mut self, motion: Motion, model: &mut Model) {
        let buffer = model.sandbox.buffer();
        let glyphs = |spelling: Spelling<'_>, line: &YamlLine| {
            let mut starts = spelling
                .glyphs(line.range.clone())
                .map(|it| it.range.start)
                .chain([line.range.end]);
            match motion {
                Motion::Left => starts.filter(|start| *start < buffer.cursor()).last(),
                _ => starts.find(|start| *start > buffer.cursor()),
            }
        };
        if matches!(motion, Motion::Left | Motion::Right) {
            let next = self.spelt(model, buffer.line(), glyphs).unwrap_or(buffer.cursor());
            self.sought = Some(next);
            return model.sandbox.buffer_mut().move_to(next);
        }
        self.scroller.at = buffer.line() - 1;
        self.scroller.step(motion, buffer.lines());
        self.completion = None;
        let buffer = model.sandbox.buffer_mut();
        buffer.move_to(buffer.file().line_range(self.scroller.at + 1).start);
        Self::go_to_value(buffer, false);
    }

    fn click(&mut self, at: Position, model: &mut Model) {
        let offset = self.offset_at(at, model);
        model.sandbox.buffer_mut().move_to(offset);
        self.sought = Some(offset).filter(|_| self.left > 0);
        self.completion = None;
    }

    fn search(&mut self, direction: Direction, model: &mut Model) -> bool {
        let buffer = model.sandbox.buffer();
        let (bytes, line) = (buffer.file().bytes(), buffer.file().line_range(buffer.line()));
        let hidden = if model.look.reveals_secrets { &[] } else { buffer.hidden() };
        let matches = search::matches(&model.query, bytes, 0..bytes.len(), hidden);
        let from = if direction == Direction::Here { line.start } else { buffer.cursor() };
        let found =
            search::nearest(&matches, from, direction).or(search::outermost(&matches, direction));
        self.sought = found;
        found.inspect(|at| model.sandbox.buffer_mut().move_to(*at)).is_some()
    }

    fn set_bookmark(&mut self, model: &Model) {
        self.bookmark = (self.scroller, model.sandbox.buffer().cursor());
    }

    fn go_to_bookmark(&mut self, model: &mut Model) {
        self.scroller = self.bookmark.0;
        model.sandbox.buffer_mut().move_to(self.bookmark.1);
    }

    fn target(&mut self, model: &Model) -> Target {
        let (buffer, input) = (model.sandbox.buffer(), &model.scene.analysis.input);
        let (file, line, helm) = (buffer.file(), buffer.line(), input.options.helm);
        let is_comment = YamlLine::of(file, line).comment.is_some();
        let by_eye = match (&self.completion, model.holding()) {
            (Some(completion), _) => return Target::Value(completion.path()),
            (None, Some(holding)) => {
                let around =
                    || holding.map_at(file, line).filter(|_| self.is_editing && !is_comment);
                holding.value_at(file, line).or_else(around).filter(|it| !it.is_root())
            }
            (None, None) => {
                model.scene.catalog.value_on(file, line).filter(|_| is_comment).cloned()
            }
        };
        let layers = input.values().into_iter().flat_map(|values| values.layers());
        let layers = layers.map(|layer| (layer.file(), layer.tree(helm)));
        let charts = input.chart().into_iter().flat_map(|chart| chart.all());
        let defaults = charts.filter_map(|it| Some((&it.values_file()?.file, it.defaults(helm))));
        let mut analysed = layers.chain(defaults).filter(|(it, _)| it.name() == file.name());
        let parsed = analysed.find_map(|(file, tree)| value_on(file, tree, buffer));
        // Only the parser can count items, but it may have seen an older version.
        let is_in_list =
            |it: &ValuePath| it.segments().iter().any(|it| matches!(it, Segment::Index(_)));
        let path = match by_eye {
            Some(path) if !is_in_list(&path) => Some(path),
            None if model.holding() == Some(Holding::Inline) && !is_in_values(file, line) => None,
            by_eye => parsed.or(by_eye),
        };
        path.map_or(Target::Nothing, Target::Value)
    }

    fn copy(&mut self, model: &Model, all: bool) -> Option<String> {
        let buffer = model.sandbox.buffer();
        let (file, selection) = (buffer.file(), buffer.selection().filter(|it| !it.is_empty()));
        let part = selection.unwrap_or_else(|| file.line_range(buffer.line()));
        let hidden = if model.look.reveals_secrets { &[] } else { buffer.hidden() };
        Some(Spelling::new(file.bytes(), hidden, false).masked(if all {
            0..file.bytes().len()
        } else {
            part
        }))
    }
}

/// Whether a line of a declaration is among its values. It may be inside a block of text.
fn is_in_values(file: &SourceFile, line: usize) -> bool {
    Holding::Inline.map_at(file, commentable_line(file, line)).is_some()
}

/// The value on the cursor's line, or the one that a comment there is about. `file` is the version
/// that was analysed, which may be a few keystrokes old.
fn value_on(file: &SourceFile, tree: &Node, buffer: &Buffer) -> Option<ValuePath> {
    const LONGEST_COMMENT: usize = 40;
    let lines = (buffer.line()..).take(LONGEST_COMMENT).map(|number| YamlLine::of(file, number));
    let line = lines.into_iter().find(|line| line.comment.is_none() || !line.is_blank())?;
    let column = buffer.cursor() - buffer.file().line_range(buffer.line()).start;
    let at = (line.range.start + column).clamp(line.content_start, line.range.end);
    let inner = |node: &'_ Node| {
        let entries = node.entries().iter().filter(|entry| !entry.merged);
        let entries = entries.map(|entry| (entry.key.range().start, entry.value.clone()));
        let all = entries.chain(node.items().iter().map(|item| (item.range().start, item.clone())));
        // What an alias stands for was spelt before it.
        let all = all.filter(|(start, _)| *start <= at);
        all.max_by_key(|(start, _)| *start)
    };
    let way = std::iter::successors(inner(tree), |(outer, node)| {
        inner(node).filter(|(start, _)| start >= outer)
    });
    let (_, node) = way.last().filter(|_| !line.is_blank())?;
    node.origin().and_then(Origin::path).cloned()
}
