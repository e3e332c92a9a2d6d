//! A module imports only from the rows above its own in the table of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::project;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn no_module_imports_from_a_later_row() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let rows: Vec<Vec<&str>> = table
        .map_while(|line| line.split('|').nth(1))
        .map(|cell| cell.split(',').map(|name| name.trim_matches([' ', '`', '/'])).collect())
        .collect();
    assert!(rows.len() > 10);
    let mut breaches = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        for path in row.iter().flat_map(|module| sources(&project("src").join(module))) {
            let source = fs::read_to_string(&path).unwrap();
            let later = rows[at + 1..].iter().flatten();
            let used = later.filter(|module| source.contains(&format!("crate::{module}::")));
            breaches.extend(used.map(|module| format!("{} uses {module}", path.display())));
        }
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}
