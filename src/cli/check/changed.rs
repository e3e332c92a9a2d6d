//! Which charts a set of changed files may affect.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rustc_hash::FxHashSet;

use super::plan::Job;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text};

/// Absolute paths, of files that may no longer exist.
pub struct Changes(Vec<PathBuf>);

impl Changes {
    /// These files, and those whose deletion is staged: pre-commit never names a deleted file.
    pub fn of(files: &[PathBuf]) -> Self {
        let deleted = staged_deletions().unwrap_or_default();
        Self(files.iter().chain(&deleted).map(|file| located(file)).collect())
    }

    /// What differs from the commit at which the branch left `revision`, committed or not.
    pub fn since(revision: &str) -> anyhow::Result<Self> {
        let top = git(Path::new("."), &["rev-parse", "--show-toplevel"])?;
        let top = Path::new(top.trim_end_matches('\n'));
        let base =
            git(top, &["merge-base", "--end-of-options", revision, "HEAD"]).with_context(|| {
                format!(
                    "cannot tell where HEAD left `{revision}` (a shallow clone needs more history)"
                )
            })?;
        let changed = git(top, &["diff", "--name-only", "--no-renames", "-z", base.trim(), "--"])?;
        let new = git(top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let names = changed.split_terminator('\0').chain(new.split_terminator('\0'));
        Ok(Self(names.map(|name| located(&top.join(name))).collect()))
    }

    /// Whether the file changed, or anything in the folder, or the submodule that holds either.
    pub fn touch(&self, path: &Path) -> bool {
        let ways = [located(path), fs::canonicalize(path).unwrap_or_else(|_| located(path))];
        let is_related = |changed: &PathBuf| {
            ways.iter().any(|way| changed.starts_with(way) || way.starts_with(changed))
        };
        self.0.iter().any(is_related)
    }

    pub fn affect(&self, job: &Job, common_values: &[PathBuf]) -> bool {
        let own = job.environments.iter().flat_map(|it| it.values.iter().chain(&it.cluster));
        own.chain(common_values).any(|file| self.touch(file))
            || self.reach(&job.path, &mut FxHashSet::default())
    }

    /// Whether a path changed, or anything that it links to or depends on.
    fn reach(&self, path: &Path, seen: &mut FxHashSet<PathBuf>) -> bool {
        let is_new = fs::canonicalize(path).is_ok_and(|real| seen.insert(real));
        self.touch(path) || (is_new && leads(path).iter().any(|next| self.reach(next, seen)))
    }
}

fn staged_deletions() -> anyhow::Result<Vec<PathBuf>> {
    let top = git(Path::new("."), &["rev-parse", "--show-toplevel"])?;
    let top = Path::new(top.trim_end_matches('\n'));
    let names =
        git(top, &["diff", "--cached", "--name-only", "--no-renames", "--diff-filter=D", "-z"])?;
    Ok(names.split_terminator('\0').map(|name| top.join(name)).collect())
}

/// The symbolic links below a folder, and the `file://` dependencies of the charts there.
fn leads(folder: &Path) -> Vec<PathBuf> {
    let (mut leads, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(current) = pending.pop() {
        for entry in fs::read_dir(&current).into_iter().flatten().flatten() {
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            if kind.is_symlink() {
                leads.push(entry.path());
            } else if kind.is_dir() && name != ".git" {
                pending.push(entry.path());
            } else if kind.is_file() && (name == "Chart.yaml" || name == "requirements.yaml") {
                leads.extend(local_dependencies(&entry.path()).iter().map(|it| current.join(it)));
            }
        }
    }
    leads
}

fn local_dependencies(file: &Path) -> Vec<String> {
    let Ok(file) = SourceFile::read(file) else { return Vec::new() };
    let reading = yaml::read(&Text::of_file(&file));
    let listed = reading.root().and_then(|root| root.get("dependencies"));
    let local = |it: &Node| Some(it.get("repository")?.as_str()?.strip_prefix("file://")?.into());
    listed.into_iter().flat_map(Node::items).filter_map(local).collect()
}

/// The real path of the nearest folder that exists, and then the rest. A link stays itself.
fn located(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from =
        |folder: &Path| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors()
        .skip(usize::from(path.file_name().is_some()))
        .find_map(from)
        .unwrap_or(path.clone())
}

fn git(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let printed = helmloupe_project::git::run(folder, arguments, b"");
    let printed = printed.with_context(|| format!("git {} failed", arguments[0]))?;
    Ok(String::from_utf8_lossy(&printed).into())
}
