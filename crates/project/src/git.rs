//! Asking git. Only its plumbing is run, which starts no hook or filter and changes nothing.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use helmloupe_text::read_at_most;

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    // A partial clone would otherwise fetch what it lacks.
    git.arg("-C").arg(folder).args(arguments).env("GIT_NO_LAZY_FETCH", "1");
    git
}

fn cannot_run(cause: io::Error) -> io::Error {
    io::Error::other(format!("git cannot be run: {cause}"))
}

/// Runs git in a folder, and gives what it printed. Its complaint becomes the error.
pub fn run(folder: &Path, arguments: &[&str]) -> io::Result<String> {
    let output = git(folder, arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into()),
        false => Err(io::Error::other(complaint.trim().trim_start_matches("fatal: ").to_owned())),
    }
}

/// The top folder of the repository that holds `path`, which need not exist.
pub fn top(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(&path);
    std::fs::canonicalize(run(folder, &["rev-parse", "--show-toplevel"])?)
}

/// The id of the commit that a revision names.
pub fn commit(top: &Path, revision: &str) -> io::Result<String> {
    let commit = format!("{revision}^{{commit}}");
    run(top, &["rev-parse", "--verify", "--end-of-options", &commit]).map_err(|_| {
        let top = top.display();
        io::Error::other(format!("{top} has no such commit; a shallow clone may need to fetch it"))
    })
}

pub fn ignores(top: &Path, path: &Path) -> bool {
    run(top, &["check-ignore", "--quiet", "--", &path.to_string_lossy()]).is_ok()
}

/// Why a file cannot be read by all who can read the repository that the real folder `root` is in,
/// as the end of a sentence that starts with "which". Without git, `root` stands for the repository.
pub fn how_kept_out(root: &Path, file: &Path) -> Option<&'static str> {
    let top = root.ancestors().find(|folder| folder.join(".git").exists());
    let real = file.canonicalize().ok();
    let inside = real.as_deref().and_then(|real| real.strip_prefix(top.unwrap_or(root)).ok());
    let Some(inside) = inside.and_then(Path::to_str) else {
        return Some("lies outside the repository");
    };
    let list = ["--literal-pathspecs", "ls-files", "--cached", "--others", "--exclude-standard"];
    let listed = run(top?, &[&list[..], &["--", inside]].concat());
    match (listed, run(top?, &["check-attr", "-z", "filter", "--", inside])) {
        (Ok(listed), _) if listed.is_empty() => Some("git ignores, or has in a submodule"),
        (Ok(_), Ok(filter)) if filter.ends_with("\0unspecified\0") => None,
        (Ok(_), Ok(_)) => Some("git stores through a filter, such as git-crypt"),
        _ => Some("git cannot be asked about"),
    }
}

/// The URLs of a repository's remotes; none if it is no repository.
pub fn remotes(top: &Path) -> Vec<String> {
    let printed = run(top, &["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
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

/// One git process that hands out the contents of files.
pub struct Blobs {
    pipes: Mutex<(ChildStdin, BufReader<ChildStdout>)>,
    process: Child,
}

impl Blobs {
    pub fn open(top: &Path) -> io::Result<Self> {
        let mut command = git(top, &["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(cannot_run)?;
        let pipes = process.stdin.take().zip(process.stdout.take().map(BufReader::new));
        Ok(Self { pipes: Mutex::new(pipes.ok_or(io::ErrorKind::BrokenPipe)?), process })
    }

    pub fn read(&self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (requests, answers) = &mut *self.pipes.lock().unwrap_or_else(PoisonError::into_inner);
        requests.write_all(format!("{id}\n").as_bytes())?;
        let mut head = String::new();
        answers.read_line(&mut head)?;
        let size = head.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("this clone lacks its content"))?;
        let mut body = answers.take(size);
        let bytes = read_at_most(&mut body, limit);
        // The next answer starts after what is left of this one, and a line break.
        body.set_limit(body.limit() + 1);
        io::copy(&mut body, &mut io::sink())?;
        bytes
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // It has nothing to save, and may have ended already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
