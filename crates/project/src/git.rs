//! A chart and its values files as a git revision has them.
//!
//! Only git's plumbing is run, which starts no hook or filter and changes nothing.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Component, Path};
use std::process::Command;
use std::sync::Arc;

use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::{Chart, LoadError, UserValues};
use helmloupe_text::{SourceFile, typed_name};

/// How many symbolic links to folders may lie inside one another.
const DEEPEST_LINK: usize = 4;
/// What is taken out of a revision for one chart, before `.helmignore` is applied.
const LARGEST_EXPORT: usize = 512 << 20;

/// Runs git in a folder, and gives what it printed. Its complaint becomes the error.
pub fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut git = Command::new("git");
    // A partial clone would otherwise fetch what it lacks.
    git.arg("-C").arg(folder).args(arguments).env("GIT_NO_LAZY_FETCH", "1").stdin(stdin);
    let output =
        git.output().map_err(|cause| io::Error::other(format!("git cannot be run: {cause}")))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::other(complaint.trim().trim_start_matches("fatal: ").to_owned())),
    }
}

/// The URLs of a repository's remotes; none if it is no repository.
pub fn remotes(top: &Path) -> Vec<String> {
    let printed = run(top, &["config", "--get-regexp", r"^remote\..*\.url$"], b"");
    let printed = String::from_utf8_lossy(&printed.unwrap_or_default()).into_owned();
    printed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
}

/// Whether two URLs name one repository, be it over HTTPS or SSH, and with or without `.git`.
pub fn is_same_repository(a: &str, b: &str) -> bool {
    fn host_and_path(url: &str) -> (String, String) {
        let url = url.trim().to_lowercase();
        let (host, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None => url.split_once([':', '/']).unwrap_or(("", &url)),
        };
        let host = host.rsplit('@').next().and_then(|host| host.split(':').next());
        (host.unwrap_or_default().into(), path.trim_matches('/').trim_end_matches(".git").into())
    }
    host_and_path(a) == host_and_path(b)
}

/// `input` with its chart or manifests, and its values files, as they are at `revision`. What did
/// not exist then is empty; flags, and values files outside the repository, stay as they are.
pub fn input_at(input: &Input, revision: &str) -> Result<Input, LoadError> {
    let path = match &input.subject {
        Subject::Chart { chart, .. } => folder_or_archive(chart),
        Subject::Manifests(file) => file.disk_path(),
    };
    let unreadable = |cause| LoadError::unreadable(format!("the revision `{revision}`"), &cause);
    let path = path.ok_or_else(|| unreadable(io::Error::other("the input is not on disk")))?;
    let commit = Commit::find(path, revision).map_err(unreadable)?;
    let nothing = || SourceFile::new(commit.name(path), "");
    Ok(input.with_subject(match &input.subject {
        Subject::Manifests(_) => Subject::Manifests(commit.file(path)?.unwrap_or_else(nothing)),
        Subject::Chart { chart, values } => match commit.chart(path, chart)? {
            Some(chart) => Subject::Chart { chart, values: commit.values(values)? },
            None => Subject::Manifests(nothing()),
        },
    }))
}

fn folder_or_archive(chart: &Chart) -> Option<&Path> {
    let file = chart.chart_file();
    let folder = file.disk_path().and_then(Path::parent);
    folder.or_else(|| Path::new(file.name()).ancestors().find(|path| path.is_file()))
}

enum Entry {
    File(Vec<u8>),
    /// The id of its tree.
    Folder(String),
}

struct Commit<'a> {
    root: std::path::PathBuf,
    id: String,
    typed: &'a str,
}

impl<'a> Commit<'a> {
    fn find(path: &Path, revision: &'a str) -> io::Result<Self> {
        let path = fs::canonicalize(Path::new(".").join(path))?;
        let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(&path);
        let line = |arguments: &[&str]| {
            run(folder, arguments, b"")
                .map(|it| String::from_utf8_lossy(&it).trim_end_matches('\n').to_owned())
        };
        let root = fs::canonicalize(line(&["rev-parse", "--show-toplevel"])?)?;
        let id =
            line(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let unknown = |_| {
            io::Error::other(format!(
                "{} has no such commit; a shallow clone may need to fetch it",
                root.display()
            ))
        };
        Ok(Self { id: id.map_err(unknown)?, root, typed: revision })
    }

    /// `main:charts/web/values.yaml`.
    fn name(&self, path: &Path) -> String {
        format!("{}:{}", self.typed, typed_name(path))
    }

    fn unreadable(&self, path: &Path) -> impl Fn(io::Error) -> LoadError {
        move |cause| LoadError::unreadable(self.name(path), &cause)
    }

    /// From the top of the repository, if it lies inside.
    fn locate(&self, path: &Path) -> Option<String> {
        let real = fs::canonicalize(Path::new(".").join(path)).ok()?;
        Some(real.strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// What each path holds. Links are followed, but not out of the repository.
    fn entries(&self, paths: &[String]) -> io::Result<Vec<Option<Entry>>> {
        let requests: String = paths.iter().map(|path| format!("{}:{path}\n", self.id)).collect();
        let output =
            run(&self.root, &["cat-file", "--batch", "--follow-symlinks"], requests.as_bytes())?;
        let (mut rest, mut entries) = (output.as_slice(), Vec::new());
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let head = String::from_utf8_lossy(&rest[..end]);
            let words: Vec<_> = head.split(' ').collect();
            let size = words.last().and_then(|size| size.parse::<usize>().ok());
            let body = rest.get(end + 1..end + 1 + size.unwrap_or(0)).unwrap_or_default();
            entries.push(match words.as_slice() {
                [_, "blob", _] => Some(Entry::File(body.to_vec())),
                [id, "tree", _] => Some(Entry::Folder((*id).to_owned())),
                _ => None,
            });
            rest = rest.get(end + 1 + size.map_or(0, |size| size + 1)..).unwrap_or_default();
        }
        Ok(entries)
    }

    fn entry(&self, path: &Path) -> io::Result<Option<Entry>> {
        Ok(self.entries(self.locate(path).as_slice())?.pop().flatten())
    }

    fn file(&self, path: &Path) -> Result<Option<Arc<SourceFile>>, LoadError> {
        Ok(match self.entry(path).map_err(self.unreadable(path))? {
            Some(Entry::File(bytes)) => Some(SourceFile::decoded(self.name(path), None, bytes)),
            _ => None,
        })
    }

    fn values(&self, now: &UserValues) -> Result<UserValues, LoadError> {
        now.with_other_files(|file| {
            match file.disk_path().filter(|path| self.locate(path).is_some()) {
                Some(path) if self.is_ignored(path) => Ok(Some(Arc::clone(file))),
                Some(path) => self.file(path),
                None => Ok(Some(Arc::clone(file))),
            }
        })
    }

    /// Such a file, which often holds secrets, is in no revision and was there all the same.
    fn is_ignored(&self, path: &Path) -> bool {
        self.locate(path).is_some_and(|path| {
            run(&self.root, &["check-ignore", "--quiet", "--", &path], b"").is_ok()
        })
    }

    fn chart(&self, path: &Path, now: &Chart) -> Result<Option<Arc<Chart>>, LoadError> {
        let failed = self.unreadable(path);
        let scratch = tempfile::tempdir().map_err(&failed)?;
        let copy = scratch.path().join("chart");
        let is_chart = match self.entry(path).map_err(&failed)? {
            Some(Entry::File(archive)) => fs::write(&copy, archive).map(|()| true),
            Some(Entry::Folder(tree)) => {
                let from = self.locate(path).unwrap_or_default();
                self.export(&tree, &from, &copy, DEEPEST_LINK, &mut { LARGEST_EXPORT })
                    .map(|()| copy.join("Chart.yaml").is_file())
            }
            None => Ok(false),
        };
        if !is_chart.map_err(&failed)? {
            return Ok(None);
        }
        let load = || Chart::load(&copy, Default::default());
        let chart = load()?;
        if chart.missing_dependencies().next().is_none() {
            return Ok(Some(chart));
        }
        borrow_dependencies(&chart, now, &copy).map_err(&failed)?;
        load().map(Some)
    }

    /// Writes a tree into a folder, with what a link leads to in place of the link.
    fn export(
        &self,
        tree: &str,
        from: &str,
        into: &Path,
        depth: usize,
        room: &mut usize,
    ) -> io::Result<()> {
        let listing = run(&self.root, &["ls-tree", "-r", "-l", "-z", tree], b"")?;
        let listing = String::from_utf8_lossy(&listing);
        let mut names = Vec::new();
        for (about, name) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let size =
                about.rsplit(' ').next().and_then(|size| size.parse().ok()).unwrap_or(0usize);
            let too_large = || {
                io::Error::new(
                    io::ErrorKind::FileTooLarge,
                    format!("it is larger than the limit of {} MiB", LARGEST_EXPORT >> 20),
                )
            };
            // A file takes room however small it is.
            *room = room.checked_sub(size.max(4096)).ok_or_else(too_large)?;
            if !name.contains('\n')
                && Path::new(name).components().all(|it| matches!(it, Component::Normal(_)))
            {
                names.push(name);
            }
        }
        let paths: Vec<_> = names
            .iter()
            .map(|name| format!("{from}/{name}").trim_start_matches('/').to_owned())
            .collect();
        for ((name, path), entry) in names.iter().zip(&paths).zip(self.entries(&paths)?) {
            match entry {
                Some(Entry::File(bytes)) => write_file(&into.join(name), &bytes)?,
                Some(Entry::Folder(_)) if depth == 0 => {
                    return Err(io::Error::other(format!(
                        "{path} is part of a loop of symbolic links"
                    )));
                }
                Some(Entry::Folder(tree)) => {
                    self.export(&tree, path, &into.join(name), depth - 1, room)?
                }
                None => {}
            }
        }
        Ok(())
    }
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

/// `charts/` is seldom committed. What lies there now serves, if its version is the one asked for.
fn borrow_dependencies(then: &Chart, now: &Chart, copy: &Path) -> io::Result<()> {
    for wanted in then.missing_dependencies() {
        let present = now.subcharts().iter().find(|it| wanted.is_met_by(it.metadata()));
        let source = present.and_then(|it| folder_or_archive(it)).ok_or_else(|| {
            io::Error::other(format!(
                "it needs {} {}, which is neither committed nor in charts/ now; build that state's dependencies, and give it with --before-chart",
                wanted.name, wanted.version
            ))
        })?;
        copy_all(source, &copy.join("charts").join(source.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

/// Links inside a folder are left out.
fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return write_file(to, &fs::read(from)?);
    }
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if !entry.file_type()?.is_symlink() {
            copy_all(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
