//! The charts and the other files of a repository, listed once for all who search it.

use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use helmloupe_text::{FileKind, Files};

#[derive(Debug, Default)]
pub struct Scan {
    /// The folders that have a `Chart.yaml`, in order. Nothing inside one is listed.
    pub charts: Vec<PathBuf>,
    /// The files outside charts that git does not ignore, in order.
    pub files: Vec<PathBuf>,
    /// The symbolic links outside charts.
    pub links: Vec<PathBuf>,
}

impl Scan {
    /// Follows no symbolic link. A chart counts even where git ignores it, since `charts/` is a
    /// common pattern, but not in a hidden folder that git ignores, which is some tool's cache.
    pub fn of(files: &dyn Files, folder: &Path) -> io::Result<Self> {
        let mut scan = Self::default();
        scan.visit(files, folder, &mut Vec::new(), false)?;
        Ok(scan)
    }

    /// The files whose names end in `.yaml` or `.yml`.
    pub fn yaml_files(&self) -> impl Iterator<Item = &Path> {
        let is_yaml = |path: &&Path| path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        self.files.iter().map(PathBuf::as_path).filter(is_yaml)
    }

    fn visit(
        &mut self,
        files: &dyn Files,
        folder: &Path,
        rules: &mut Vec<Gitignore>,
        is_ignored: bool,
    ) -> io::Result<()> {
        let entries = files.list(folder)?;
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if has("Chart.yaml") && files.is_file(&folder.join("Chart.yaml")) {
            self.charts.push(folder.into());
            return Ok(());
        } else if has("CACHEDIR.TAG") {
            return Ok(());
        }
        let depth = rules.len();
        let has_rules = entries.iter().any(|it| it.0 == ".gitignore" && it.1 == FileKind::File);
        rules.extend(has_rules.then(|| gitignore(files, folder)).flatten());
        for (name, kind) in &entries {
            let path = if folder == Path::new(".") { name.into() } else { folder.join(name) };
            let is_folder = *kind == FileKind::Folder;
            let verdict = rules.iter().rev().map(|it| it.matched(&path, is_folder));
            let is_ignored = is_ignored
                || verdict.into_iter().find(|it| !it.is_none()).is_some_and(|it| it.is_ignore());
            let is_cache = is_ignored && name.as_encoded_bytes().starts_with(b".");
            if is_folder && !is_cache && name != ".git" && name != "node_modules" {
                match self.visit(files, &path, rules, is_ignored) {
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                    visited => visited?,
                }
            } else if *kind == FileKind::File && !is_ignored {
                self.files.push(path);
            } else if *kind == FileKind::Link {
                self.links.push(path);
            }
        }
        rules.truncate(depth);
        Ok(())
    }
}

/// As in git, a pattern that makes no sense is passed over.
fn gitignore(files: &dyn Files, folder: &Path) -> Option<Gitignore> {
    let file = files.text(&folder.join(".gitignore")).ok()?;
    let mut rules = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(file.bytes()).lines() {
        let _ = rules.add_line(None, line);
    }
    rules.build().ok()
}
