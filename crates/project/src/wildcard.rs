//! The paths that a pattern names.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::problem::Problem;
use crate::reader::Reader;
use helmloupe_text::FileKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Go's `filepath.Match`.
    Go,
    /// The same, with `**` for any number of folders and `{a,b}` for either.
    DoubleStar,
}

pub(crate) fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// The folders of a pattern that come before its first wildcard; all of it if it has none.
pub(crate) fn fixed_part(pattern: &str) -> &str {
    match pattern.find(['*', '?', '[']) {
        Some(at) => pattern[..at].rsplit_once('/').map_or("", |(folder, _)| folder),
        None => pattern,
    }
}

/// A matcher whose `*` matches `/` too. `None` if the pattern is malformed.
pub(crate) fn matcher(pattern: &str, syntax: Syntax) -> Option<GlobMatcher> {
    let mut plain = String::new();
    for c in pattern.chars() {
        match c {
            '*' if plain.ends_with('*') => {}
            '{' | '}' if syntax == Syntax::Go => plain.extend(['\\', c]),
            _ => plain.push(c),
        }
    }
    Some(GlobBuilder::new(&plain).backslash_escape(true).build().ok()?.compile_matcher())
}

/// The files and folders that `pattern` names from `folder`, in the order of a walk.
pub(crate) fn expand(
    reader: &Reader,
    folder: &Path,
    pattern: &str,
    syntax: Syntax,
) -> Vec<PathBuf> {
    let mut found = vec![folder.to_path_buf()];
    for part in pattern.split('/').filter(|part| !part.is_empty()) {
        let has_choice = syntax == Syntax::DoubleStar && part.contains('{');
        let wanted = (is_pattern(part) || has_choice).then(|| matcher(part, syntax));
        let mut next = indexmap::IndexSet::new();
        for path in &found {
            match &wanted {
                None => next.extend([reader.join(path, part)]),
                Some(_) if part == "**" && syntax == Syntax::DoubleStar => {
                    next.insert(path.clone());
                    let all = below(reader, path).unwrap_or_default();
                    next.extend(all.into_iter().map(|(path, _)| path));
                }
                Some(wanted) => {
                    let names = reader.list(path).unwrap_or_default().into_iter().map(|it| it.0);
                    let names = names.filter(|it| wanted.as_ref().is_some_and(|w| w.is_match(it)));
                    next.extend(names.map(|name| reader.join(path, name)));
                }
            }
        }
        found = next.into_iter().collect();
    }
    found.retain(|path| reader.is_file(path) || reader.is_folder(path));
    found
}

/// All that is inside a folder, at any depth, but for git's own. Links are not followed.
pub(crate) fn below(reader: &Reader, folder: &Path) -> Result<Vec<(PathBuf, FileKind)>, Problem> {
    let mut found = Vec::new();
    for (name, kind) in reader.list(folder)?.into_iter().filter(|(name, _)| name != ".git") {
        let path = reader.join(folder, name);
        found.push((path.clone(), kind));
        if kind == FileKind::Folder {
            found.extend(below(reader, &path)?);
        }
    }
    Ok(found)
}
