//! Whether everyone who can read a snapshot can also read where its secrets were typed.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use helmloupe_project::how_kept_out;
use helmloupe_text::{Event, Origin, SourceFile, Text};

fn sources(text: &Text) -> Vec<Arc<SourceFile>> {
    text.origins().flat_map(sources_of).collect()
}

/// The files in which bytes of this origin were typed.
pub fn sources_of(origin: &Origin) -> Vec<Arc<SourceFile>> {
    match origin.root().event() {
        Event::File(file) => vec![Arc::clone(file)],
        Event::Value(value) => {
            let own = value.span.iter().map(|span| Arc::clone(&span.file));
            sources(&value.typed).into_iter().chain(own).collect()
        }
        Event::Wrapped { plain, .. } => sources(plain),
        Event::Written { site, .. } => sources(&site.source),
        Event::Derived { from, .. } => from.iter().flat_map(sources_of).collect(),
        _ => Vec::new(),
    }
}

/// The first of `files` that is kept out of the repository that `root` lies in, and how.
pub fn first_outside<'a>(
    root: &Path,
    files: &'a [Arc<SourceFile>],
) -> Option<(&'a SourceFile, &'static str)> {
    let mut seen = FxHashSet::default();
    let mut files = files.iter().filter(|file| seen.insert(file.name()));
    files.find_map(|file| Some((&**file, why_outside(root, file)?)))
}

fn why_outside(root: &Path, file: &SourceFile) -> Option<&'static str> {
    match (file.disk_path(), file.name()) {
        (Some(path), _) => how_kept_out(root, path),
        (_, name) if name.starts_with("--") || name == "<stdin>" => Some("is not a file"),
        (_, name) if name.contains("://") && !name.contains(".tgz/") => Some("is fetched"),
        // What a packaged chart ships is no secret of the user's.
        _ => None,
    }
}
