//! What keys do while editing.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui_textarea::{CursorMove, TextArea};

use super::completion::Completion;
use super::state::Editor;
use crate::action::{Action, Editing, Motion};
use crate::keys::{Keymap, key};
use crate::model::Model;
use crate::sandbox::{Buffer, Burst, text_of};
use helmloupe_editing::YamlLine;

const INDENT: &str = "  ";

pub const TYPING: Keymap = Keymap {
    title: "While editing",
    bindings: &[
        key("Esc", Action::Back, "Stop editing").hint("done"),
        key("Ctrl-S", Action::Save, "Save every edited file").hint("save"),
        key("Ctrl-Z Ctrl-U", Action::Undo, "Undo").hint("undo"),
        key("Ctrl-Y", Action::Redo, "Redo"),
        key("Ctrl-R", Action::Reveal, "Reveal or mask secrets").hint("secrets"),
        key("Tab", Action::Editing(Editing::Indent), "Complete a key or a value, or indent"),
        key("Shift-Tab", Action::Editing(Editing::Outdent), "Indent less"),
        key(
            "Ctrl-Space",
            Action::Editing(Editing::Complete),
            "List the keys or values that fit here",
        )
        .hint("list keys"),
        key("Ctrl-T", Action::InsertExample, "Insert the chart's example for this value")
            .hint("insert example"),
        key("Ctrl-P", Action::FindValue, "Find a value by its name or its documentation")
            .hint("find value"),
        key("Enter", Action::Editing(Editing::NewLine), "A new line, indented"),
        key("Ctrl-F", Action::Search, "Search the file").hint("search"),
        key(
            "Ctrl-A",
            Action::Editing(Editing::SelectAll),
            "Select all; Shift and the arrows select less",
        ),
        key("Ctrl-X", Action::Editing(Editing::Cut), "Cut the selection or the line"),
        key("Alt-C", Action::Editing(Editing::Copy), "Copy the selection or the line"),
        key("Ctrl-V", Action::Editing(Editing::Paste), "Paste what was cut or copied here"),
        key("PgDn", Action::Move(Motion::PageDown), "A page down"),
        key("PgUp", Action::Move(Motion::PageUp), "A page up"),
        key("Alt-→", Action::Resize(4, 0), "Widen the left side"),
        key("Alt-←", Action::Resize(-4, 0), "Narrow the left side"),
        key("Alt-↓", Action::Resize(0, 2), "Make the editor taller"),
        key("Alt-↑", Action::Resize(0, -2), "Make the editor shorter"),
        key("F1", Action::Help, "Help"),
    ],
};

impl Editor {
    pub fn stop_editing(&mut self, model: &mut Model) {
        let buffer = model.sandbox.buffer_mut();
        buffer.end_burst();
        buffer.move_to(buffer.cursor());
        (self.is_editing, self.completion) = (false, None);
    }

    /// A key that no keymap claims: text, the arrows, and the usual keys of a shell's line editor.
    pub fn type_key(&mut self, key: KeyEvent, model: &mut Model) {
        let is_text = matches!(key.code, KeyCode::Char(_));
        let burst = if is_text { Burst::Typing } else { Burst::Deleting };
        let buffer = model.sandbox.buffer_mut();
        let before = buffer.file().bytes().len();
        buffer.change(burst, |area| area.input(key));
        let length = buffer.file().bytes().len();
        let goes_on = length > before || (length < before && self.completion.is_some());
        self.completion =
            goes_on.then(|| Completion::at_cursor(model, self.completion.take())).flatten();
        self.completion.take_if(|completion| !completion.is_begun() || completion.is_done());
    }

    pub fn paste(&mut self, text: &str, model: &mut Model) {
        // Terminals send a pasted line break as a carriage return.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        model.sandbox.buffer_mut().change(Burst::Single, |area| area.insert_str(text));
        self.completion = None;
    }

    pub fn edit(&mut self, editing: Editing, model: &mut Model) {
        let buffer = model.sandbox.buffer();
        let line = YamlLine::of(buffer.file(), buffer.line());
        let ends_word = buffer.cursor() > line.content_start && buffer.selection().is_none();
        match editing {
            Editing::Complete => self.completion = Completion::at_cursor(model, None),
            Editing::Indent if ends_word && line.key.is_none() => {
                self.edit(Editing::Complete, model)
            }
            Editing::Indent
                if ends_word
                    && buffer.cursor() >= line.value.start
                    && let Some(choices) = Completion::at_cursor(model, None) =>
            {
                self.completion = Some(choices)
            }
            Editing::Indent if buffer.file().bytes().is_empty() => {
                self.edit(Editing::Complete, model)
            }
            Editing::Indent => shift(model.sandbox.buffer_mut(), |area| area.insert_str(INDENT)),
            Editing::Outdent => shift(model.sandbox.buffer_mut(), outdent),
            Editing::NewLine => new_line(model.sandbox.buffer_mut(), &line),
            Editing::SelectAll => model.sandbox.buffer_mut().change(Burst::Single, |area| {
                area.select_all();
                false
            }),
            Editing::Copy | Editing::Cut => {
                self.take(model.sandbox.buffer_mut(), editing == Editing::Cut)
            }
            Editing::Paste => self.paste(&self.clipboard.clone(), model),
        }
    }

    fn take(&mut self, buffer: &mut Buffer, cuts: bool) {
        let line_start = |line| buffer.file().line_range(line).start;
        let line = line_start(buffer.line())..line_start(buffer.line() + 1);
        let part = buffer.selection().filter(|it| !it.is_empty()).unwrap_or(line);
        self.clipboard = text_of(buffer.file())[part.clone()].to_owned();
        if cuts {
            buffer.move_to(part.start);
            buffer.select_to(part.end);
            buffer.change(Burst::Single, TextArea::cut);
        }
    }
}

/// Keeps the indentation, and goes one step deeper after a key without a value.
fn new_line(buffer: &mut Buffer, line: &YamlLine) {
    let opens = line.key.is_some()
        && matches!(buffer.file().bytes()[line.value.clone()], [] | [b'|' | b'>', ..])
        && buffer.cursor() >= line.value.end;
    let kept = if line.key.is_some() { line.content_column() } else { line.indent() };
    let indent = kept.min(buffer.cursor() - line.range.start) + usize::from(opens) * INDENT.len();
    if let Some(key) =
        line.key.as_ref().filter(|_| opens && line.value.is_empty() && line.comment.is_none())
    {
        buffer.move_to(key.end + 1);
        buffer.select_to(line.range.end);
    }
    buffer.change(Burst::Single, |area| area.insert_str(format!("\n{:indent$}", "")));
}

fn outdent(area: &mut TextArea<'static>) -> bool {
    let spaces = area.lines()[area.cursor().0].bytes().take_while(|byte| *byte == b' ').count();
    spaces > 0 && area.delete_str(spaces.min(INDENT.len()))
}

/// Changes the start of the cursor's line, or of every selected line.
fn shift(buffer: &mut Buffer, change: fn(&mut TextArea<'static>) -> bool) {
    let selection = buffer.selection().filter(|it| !it.is_empty());
    let part = selection.clone().unwrap_or(buffer.cursor()..buffer.cursor() + 1);
    let [first, last] = [part.start, part.end - 1].map(|at| buffer.file().position(at).line);
    let to_end = buffer.file().line_range(buffer.line()).end - buffer.cursor();
    buffer.move_to(part.start);
    buffer.change(Burst::Single, |area| {
        let mut has_changed = false;
        for _ in first..=last {
            area.move_cursor(CursorMove::Head);
            has_changed |= change(area);
            area.move_cursor(CursorMove::Down);
        }
        has_changed
    });
    let [first, last] = [first, last].map(|line| buffer.file().line_range(line));
    if selection.is_some() {
        buffer.move_to(first.start);
        buffer.select_to(last.end);
    } else {
        buffer.move_to(last.end.saturating_sub(to_end).max(last.start));
    }
}
