//! Finding the files that a pattern names.

use std::path::{Component, Path, PathBuf};

use helmloupe_helm::chart::Glob;
use helmloupe_text::{Disk, FileKind, Files};

/// `**` stands for any folders. The order is helm-unittest's: a folder's own files, then those of
/// each folder in it.
pub fn files(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = vec![base.to_owned()];
    for component in Path::new(pattern).components() {
        let name = component.as_os_str().to_string_lossy();
        found = match component {
            Component::Normal(_) if name == "**" => found.iter().flat_map(|it| tree(it)).collect(),
            Component::Normal(_) if name.contains(['*', '?', '[']) => {
                let glob = Glob::simple(&name);
                let fits = |path: &PathBuf| {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    glob.as_ref().is_some_and(|glob| glob.matches(&name))
                };
                found.iter().flat_map(|it| inside(it)).map(|(path, _)| path).filter(fits).collect()
            }
            _ => found.iter().map(|folder| folder.join(component)).collect(),
        };
    }
    found.retain(|path| Disk.is_file(path));
    found
}

fn inside(folder: &Path) -> impl Iterator<Item = (PathBuf, FileKind)> {
    let entries = Disk.list(&Path::new(".").join(folder)).unwrap_or_default();
    let entries = entries.into_iter().filter(|(name, _)| name != crate::snapshot::FOLDER);
    entries.map(move |(name, kind)| (folder.join(name), kind))
}

/// A path and all below it. Links to folders are not followed.
fn tree(top: &Path) -> Vec<PathBuf> {
    let below = |(path, kind): (PathBuf, _)| match kind {
        FileKind::Folder => tree(&path),
        _ => vec![path],
    };
    [top.to_owned()].into_iter().chain(inside(top).flat_map(below)).collect()
}
