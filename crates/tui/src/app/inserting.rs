//! Starting a map or a list in the user's file: empty, or from the chart's example.

use std::sync::Arc;

use super::App;
use super::assigning::CANNOT;
use crate::action::{Editing, Slot};
use crate::sandbox::Burst;
use helmloupe_editing::YamlLine;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text, ValuePath};

impl App {
    pub(super) fn target_node(&self) -> Option<(ValuePath, Node)> {
        let path = self.target_value()?;
        let node = self.model.values()?.at_path(&path)?.clone();
        Some((path, node))
    }

    /// Goes to the map or list under the cursor in the user's file, and starts a line in it.
    pub(super) fn add_in_file(&mut self) {
        let Some((path, node)) = self.target_node().filter(|(_, it)| it.is_map() || it.is_list())
        else {
            return self.edit_in_tree();
        };
        if !self.model.is_filled_in(&path) {
            // Helm replaces a list whole, so the chart's items would be lost.
            if node.items().is_empty() {
                return self.start_block(&path, node.is_list());
            }
            let Some(text) = self.with_value(&path, &node) else { return };
            self.model.sandbox.buffer_mut().replace_and_follow(&text);
        } else if !self.open_layer_for(&path) {
            return;
        }
        let file = Arc::clone(self.model.sandbox.buffer().file());
        match self.spelt_in(&file, &path).filter(|it| it.entries().len() + it.items().len() > 0) {
            Some(own) => self.start_line_in(&file, &own),
            None => self.start_block(&path, node.is_list()),
        }
    }

    fn spelt_in(&self, file: &Arc<SourceFile>, path: &ValuePath) -> Option<Node> {
        self.workbench.values_in(self.job.environment, file)?.at_path(path).cloned()
    }

    /// After the last entry or item of a block. A `{}` or `[]` is left to the user.
    fn start_line_in(&mut self, file: &SourceFile, block: &Node) {
        let (first, is_list) = (file.position(block.range().start), block.is_list());
        let (line, column) = (YamlLine::of(file, first.line), first.column - 1);
        self.model.sandbox.buffer_mut().move_to(block.range().start);
        self.panes.shows_tree = false;
        if !self.start_editing()
            || b"{[".contains(&file.bytes()[block.range().start])
            || (is_list && !line.is_item())
        {
            return;
        }
        let column = if is_list { line.indent() } else { column };
        let below =
            (first.line + 1..=self.model.sandbox.buffer().lines()).map(|it| YamlLine::of(file, it));
        let inside = below.filter(|it| !it.is_blank()).take_while(|it| {
            it.indent() > column || (it.indent() == column && (!is_list || it.is_item()))
        });
        self.model.sandbox.buffer_mut().move_to(inside.last().unwrap_or(line).range.end);
        let start = format!("\n{:column$}{}", "", if is_list { "- " } else { "" });
        self.panes.editor.paste(&start, &mut self.model);
        self.panes.editor.edit(Editing::Complete, &mut self.model);
    }

    /// Writes a key in the file with `rest` after its colon, and goes to the end of that. The lines
    /// of `rest` are indented as the key is.
    fn write_key(&mut self, path: &ValuePath, rest: &str) -> Option<()> {
        let text = self.with_value(path, &Node::null(0..0))?;
        let file = self.model.sandbox.buffer().file().edited(text.as_str());
        let null = self.spelt_in(&file, path)?.range();
        let (number, start) = (file.position(null.start).line, text[..null.start].trim_end().len());
        let line = YamlLine::of(&file, number);
        if line.value != null {
            self.complain(CANNOT);
            return None;
        }
        let (own, below) = rest.split_once('\n').unwrap_or((rest, ""));
        let margin = " ".repeat(line.content_column());
        let below = String::from_iter(below.lines().map(|it| format!("\n{margin}{it}")));
        let (comment, after) = (&text[null.end..line.range.end], &text[line.range.end..]);
        let buffer = self.model.sandbox.buffer_mut();
        buffer.replace(Burst::Single, &[&text[..start], own, comment, &below, after].concat());
        buffer.move_to(buffer.file().line_range(number + below.matches('\n').count()).end);
        self.panes.shows_tree = false;
        Some(())
    }

    /// Writes a key in the file, and starts editing on the line below it.
    pub(super) fn start_block(&mut self, path: &ValuePath, is_list: bool) {
        if self.write_key(path, if is_list { "\n  - " } else { "\n  " }).is_some()
            && self.start_editing()
        {
            self.panes.editor.edit(Editing::Complete, &mut self.model);
        }
    }

    /// Opens the file that a value belongs in, and gives its text with the value set.
    fn with_value(&mut self, path: &ValuePath, value: &Node) -> Option<String> {
        let merged = self.model.values().cloned()?;
        self.open_layer_for(path).then_some(())?;
        let text = self.assign(self.model.sandbox.buffer().file(), path, value, &merged);
        if text.is_none() {
            self.complain(CANNOT);
        }
        text
    }

    pub(super) fn has_example(&self) -> bool {
        let example = |path| self.model.scene.catalog.note(&path).example;
        self.target_value()
            .filter(|path| !self.model.is_filled_in(path))
            .and_then(example)
            .is_some()
    }

    pub(super) fn insert_example(&mut self) {
        let Some(path) = self.target_value() else {
            return self.complain("Move to a value first.");
        };
        let Some(example) = self.model.scene.catalog.note(&path).example else {
            return self.complain(format!("The chart has no example for {path}."));
        };
        if self.model.is_filled_in(&path) {
            return self
                .complain(format!("You have set {path}, and the example would replace it."));
        }
        if self.write_key(&path, after_key(valid_start(&example))).is_none() {
            return;
        }
        self.focus_on(Slot::Values);
        self.notify(format!("Inserted the example for {path}. Ctrl-Z undoes."));
    }
}

/// An example often ends in an alternative that does not go with the lines above it.
fn valid_start(example: &str) -> &str {
    let starts = example.rmatch_indices('\n').map(|(end, _)| &example[..=end]);
    let mut starts = starts.take_while(|start| start.len() * 2 > example.len());
    starts.find(|it| yaml::read_kubernetes(&Text::plain(*it)).error.is_none()).unwrap_or(example)
}

fn after_key(example: &str) -> &str {
    let key = YamlLine::of(&SourceFile::new("", example), 1).key;
    key.map_or(example, |key| &example[key.end + 1..])
}
