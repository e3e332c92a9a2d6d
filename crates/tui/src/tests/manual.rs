//! The manual's page of keys is made from the code.

use std::fmt::Write;

use crate::keys::{EVERYWHERE, Keymap, MOVING};
use crate::overlays::{PICKING, PROMPTING, diff, fix};
use crate::panes::{editor, findings, output, places, releases, resources, tree};

const KEYMAPS: [&Keymap; 17] = [
    &releases::KEYS,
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
    &fix::PREVIEWING,
    &diff::COMPARING,
];

#[test]
fn the_manual_lists_every_key() {
    let mut tables = String::from(
        "# Keys of the TUI\n\n<!-- Generated: UPDATE_DOCS=1 cargo test -p helmloupe-tui manual -->\n\n`?` lists those that work at the moment. [The TUI](tui.md) says what they are for.\n",
    );
    for keymap in KEYMAPS {
        writeln!(tables, "\n## {}\n\n| Key | Does |\n|---|---|", keymap.title).unwrap();
        for binding in keymap.bindings {
            writeln!(tables, "| `{}` | {} |", binding.keys.replace(' ', "` `"), binding.help)
                .unwrap();
        }
    }
    let path = "../../docs/keys.md";
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &tables).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == tables;
    assert!(is_current, "docs/keys.md is stale: run this test with UPDATE_DOCS=1");
}

#[test]
fn no_keymap_binds_a_key_twice() {
    for keymap in KEYMAPS {
        let mut keys = Vec::from_iter(keymap.bindings.iter().flat_map(|it| it.keys.split(' ')));
        keys.sort_unstable();
        assert!(keys.windows(2).all(|pair| pair[0] != pair[1]), "{}", keymap.title);
    }
}
