//! The help: the keys that work now, and what the marks mean.

use ratatui::text::{Line, Span};

use super::{Picker, PickerRow};
use crate::keys::{Binding, Keymap};
use crate::paint::theme::{self, Mark, Provenance};

const KEYS_WIDTH: usize = 15;

pub fn of(keymaps: &[&Keymap]) -> Picker {
    let mut rows = Vec::new();
    for keymap in keymaps {
        section(&mut rows, keymap.title, keymap.bindings.iter().map(binding));
    }
    let mark = |mark: Mark| meaning(mark.sign(), Span::styled(mark.name(), mark.style()));
    let continued = meaning(Span::styled("↪", theme::DIM), "the line above goes on".into());
    section(&mut rows, "Marks", Mark::ALL.into_iter().map(mark).chain([continued]));
    let origin = |origin: Provenance| meaning(origin.label(), origin.meaning().into());
    section(&mut rows, "Origins", Provenance::ALL.into_iter().map(origin));
    Picker::new("Help", rows, 1)
}

fn section(
    rows: &mut Vec<PickerRow>,
    title: &'static str,
    entries: impl Iterator<Item = PickerRow>,
) {
    if !rows.is_empty() {
        rows.push((Line::default(), None));
    }
    rows.push((Line::styled(title, theme::BOLD), None));
    rows.extend(entries);
}

fn binding(binding: &Binding) -> PickerRow {
    let (line, _) = meaning(Span::styled(binding.keys, theme::ACCENT), binding.help.into());
    (line, Some(binding.action))
}

fn meaning(sign: Span<'static>, meaning: Span<'static>) -> PickerRow {
    let gap = " ".repeat(KEYS_WIDTH.saturating_sub(sign.width()));
    (vec![" ".into(), sign, gap.into(), meaning].into(), None)
}
