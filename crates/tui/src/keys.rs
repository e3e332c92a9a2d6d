//! Keys by name, and the keys that work in every pane.
//!
//! The footer, the help and the manual's tables are all made from [`Keymap`]s.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::Direction::{Backward, Forward};
use super::action::{Action, Motion, Slot};

pub struct Binding {
    /// As [`name`] spells them, with spaces between. The footer shows the first.
    pub keys: &'static str,
    pub action: Action,
    pub help: &'static str,
    /// A word for the footer. Most keys have none.
    pub hint: &'static str,
}

pub const fn key(keys: &'static str, action: Action, help: &'static str) -> Binding {
    Binding { keys, action, help, hint: "" }
}

impl Binding {
    pub const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub fn first_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }
}

pub struct Keymap {
    pub title: &'static str,
    pub bindings: &'static [Binding],
}

impl Keymap {
    pub fn action(&self, name: &str) -> Option<Action> {
        let binds = |binding: &&Binding| binding.keys.split(' ').any(|key| key == name);
        self.bindings.iter().find(binds).map(|binding| binding.action)
    }

    pub fn hinted(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        self.bindings.iter().filter(|binding| !binding.hint.is_empty())
    }
}

/// `j`, `G`, `Enter`, `Ctrl-S`, `↓`.
pub fn name(key: KeyEvent) -> String {
    let held = [(KeyModifiers::CONTROL, "Ctrl-"), (KeyModifiers::ALT, "Alt-")];
    let held = held.into_iter().filter(|(modifier, _)| key.modifiers.contains(*modifier));
    let prefix: String = held.map(|(_, prefix)| prefix).collect();
    let name = match key.code {
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(letter) if prefix.is_empty() => return letter.into(),
        KeyCode::Char(letter) => return format!("{prefix}{}", letter.to_ascii_uppercase()),
        KeyCode::F(number) => return format!("{prefix}F{number}"),
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Backspace => "Backspace",
        KeyCode::Delete => "Delete",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        KeyCode::Tab => "Tab",
        KeyCode::BackTab => "Shift-Tab",
        _ => "other",
    };
    prefix + name
}

pub const MOVING: Keymap = Keymap {
    title: "Moving",
    bindings: &[
        key("↓ j", Action::Move(Motion::Down), "Down"),
        key("↑ k", Action::Move(Motion::Up), "Up"),
        key("PgDn Ctrl-D", Action::Move(Motion::PageDown), "A page down"),
        key("PgUp Ctrl-U", Action::Move(Motion::PageUp), "A page up"),
        key("Home g", Action::Move(Motion::First), "To the top"),
        key("End G", Action::Move(Motion::Last), "To the bottom"),
        key("Tab", Action::CycleFocus(Forward), "Next pane").hint("pane"),
        key("Shift-Tab", Action::CycleFocus(Backward), "Previous pane"),
        key("1", Action::Focus(Slot::Values), "Values"),
        key("2", Action::Focus(Slot::Resources), "Resources"),
        key("3", Action::Focus(Slot::Findings), "Findings"),
        key("4", Action::Focus(Slot::Output), "Output"),
        key("]", Action::CycleTab(Forward), "Next tab of the pane"),
        key("[", Action::CycleTab(Backward), "Previous tab of the pane"),
    ],
};

pub const EVERYWHERE: Keymap = Keymap {
    title: "Every pane",
    bindings: &[
        key("F Ctrl-P", Action::FindValue, "Find a value by its name or its documentation")
            .hint("find value"),
        key("x", Action::InsertExample, "Insert the chart's example for this value")
            .hint("insert example"),
        key("R Backspace", Action::Releases, "Back to the list of releases").hint("releases"),
        key("n", Action::CycleFinding(Forward), "Next finding").hint("finding"),
        key("N", Action::CycleFinding(Backward), "Previous finding"),
        key("r", Action::Fix, "Preview the finding's fix").hint("fix"),
        key("d", Action::Diff, "Compare with the saved files, or else with the start").hint("diff"),
        key("D", Action::DiffRevision, "Compare with a git revision"),
        key("V", Action::TryVersion, "Try another version of the chart"),
        key("f", Action::Fallbacks, "List everything that fell back to a default")
            .hint("fallbacks"),
        key("w", Action::Landings, "List every place where this value lands").hint("where"),
        key("p", Action::Probe, "Test this value with special characters").hint("probe"),
        key("t", Action::GoToTemplate, "Open the template line in the editor"),
        key("e", Action::ExternalEditor, "Open this place in $EDITOR"),
        key(";", Action::SearchAgain(Forward), "Next match of the search"),
        key(",", Action::SearchAgain(Backward), "Previous match of the search"),
        key("s Ctrl-R", Action::Reveal, "Reveal or mask secrets").hint("secrets"),
        key("o", Action::Origins, "Colour the output by origin").hint("origins"),
        key(".", Action::Invisibles, "Show invisible characters"),
        key("z", Action::Zoom, "Zoom the pane").hint("zoom"),
        key("> Alt-→", Action::Resize(4, 0), "Widen the left side"),
        key("< Alt-←", Action::Resize(-4, 0), "Narrow the left side"),
        key("+ Alt-↓", Action::Resize(0, 2), "Make the values taller"),
        key("- Alt-↑", Action::Resize(0, -2), "Make the values shorter"),
        key("J", Action::ScrollDetails(3), "Scroll the details down"),
        key("K", Action::ScrollDetails(-3), "Scroll the details up"),
        key(":", Action::Expression, "Evaluate a template expression").hint("evaluate"),
        key("E", Action::Environments, "Switch to another environment"),
        key("y", Action::Copy, "Copy the line or the finding"),
        key("Y", Action::CopyAll, "Copy the whole file or config"),
        key("u Ctrl-Z", Action::Undo, "Undo"),
        key("U Ctrl-Y", Action::Redo, "Redo"),
        key("Ctrl-S", Action::Save, "Save every edited file"),
        key("Esc", Action::Back, "Leave the zoom, the search or the list"),
        key("? F1", Action::Help, "Help"),
        key("q Ctrl-C", Action::Quit, "Quit; Ctrl-C does so in the editor too"),
    ],
};
