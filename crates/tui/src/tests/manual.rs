//! The manual's tables of keys are those of the code.

use std::fmt::Write;

use crate::keys::{EVERYWHERE, Keymap, MOVING};
use crate::overlays::{PICKING, PROMPTING};
use crate::panes::{editor, findings, output, places, resources, tree};

const KEYMAPS: [&Keymap; 14] = [
    &EVERYWHERE,
    &MOVING,
    &editor::KEYS,
    &editor::TYPING,
    &editor::COMPLETING,
    &tree::KEYS,
    &resources::KEYS,
    &findings::KEYS,
    &findings::ON_FOLD,
    &findings::ON_COUNTEREXAMPLE,
    &places::KEYS,
    &output::KEYS,
    &PROMPTING,
    &PICKING,
];

#[test]
fn the_manual_lists_every_key() {
    let mut tables = String::new();
    for keymap in KEYMAPS {
        writeln!(tables, "\n### {}\n\n| Key | Does |\n|---|---|", keymap.title).unwrap();
        for binding in keymap.bindings {
            writeln!(tables, "| `{}` | {} |", binding.keys.replace(' ', "` `"), binding.help)
                .unwrap();
        }
    }
    let manual = std::fs::read_to_string("../../docs/tui.md").unwrap();
    assert!(manual.ends_with(&tables), "docs/tui.md should end with:\n{tables}");
}

#[test]
fn no_keymap_binds_a_key_twice() {
    for keymap in KEYMAPS {
        let mut keys = Vec::from_iter(keymap.bindings.iter().flat_map(|it| it.keys.split(' ')));
        keys.sort_unstable();
        assert!(keys.windows(2).all(|pair| pair[0] != pair[1]), "{}", keymap.title);
    }
}
