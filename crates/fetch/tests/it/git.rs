//! Git repositories, served over HTTP by git itself.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use helmloupe_fetch::ErrorKind::{self, Forbidden, Invalid, NotFound, Offline};
use helmloupe_fetch::Fetcher;
use helmloupe_fetch::GitReference::{self, Any, Branch, Commit, Head, Semver, Tag};

use crate::fixture::{Machine, kind, ok};
use crate::server::{Answer, Server};

fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.args(["-c", "user.name=a", "-c", "user.email=a@a.test"]).args(arguments);
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap().stdout
}

struct Repository {
    home: Machine,
    server: Server,
    url: String,
}

impl Repository {
    /// It speaks the first protocol, which hands out no commit by its ID.
    fn new() -> Self {
        let (home, server) = (Machine::new(), Server::new());
        let (listed, packed) = (home.folder.path().to_owned(), home.folder.path().to_owned());
        server.on("/r.git/info/refs", move |_| {
            let refs =
                git(&listed, &["upload-pack", "--stateless-rpc", "--advertise-refs", "."], b"");
            Answer::ok([b"001e# service=git-upload-pack\n0000", &*refs].concat())
                .with("content-type", "application/x-git-upload-pack-advertisement")
        });
        server.on("/r.git/git-upload-pack", move |asked| {
            Answer::ok(git(&packed, &["upload-pack", "--stateless-rpc", "."], &asked.body))
                .with("content-type", "application/x-git-upload-pack-result")
        });
        let repository = Self { url: format!("{}/r.git", server.url), home, server };
        repository.run("init --initial-branch=main");
        repository
    }

    fn run(&self, line: &str) -> String {
        let output = git(self.home.folder.path(), &line.split(' ').collect::<Vec<_>>(), b"");
        String::from_utf8(output).unwrap().trim().into()
    }

    fn commit(&self, content: &str) -> String {
        self.home.write("chart/file", content);
        self.run("add --all");
        self.run("commit --message=more");
        self.run("rev-parse HEAD")
    }

    fn content(&self, fetcher: &Fetcher, reference: GitReference) -> Result<String, ErrorKind> {
        let folder = kind(fetcher.git(&self.url, &reference))?;
        assert!(!folder.join(".git").exists());
        Ok(fs::read_to_string(folder.join("chart/file")).unwrap())
    }
}

#[test]
fn each_kind_of_reference_finds_its_commit() {
    let (machine, repository) = (Machine::new(), Repository::new());
    let (first, second) = (repository.commit("first"), repository.commit("second"));
    repository.commit("tagged");
    repository.run("tag --annotate --message=m v1.2.0");
    repository.commit("branch");
    repository.run("branch side");
    repository.run("tag v2.0.0-rc.1");
    repository.commit("head");
    let fetcher = machine.online();
    for (reference, expected) in [
        (Head, ok("head")),
        (Any("".into()), ok("head")),
        (Branch("side".into()), ok("branch")),
        (Any("refs/heads/side".into()), ok("branch")),
        (Tag("v1.2.0".into()), ok("tagged")),
        (Semver(">=1".into()), ok("tagged")),
        (Any("1.*".into()), ok("tagged")),
        (Commit(first.clone()), ok("first")),
        (Any(second[..8].into()), ok("second")),
        (Tag("side".into()), Err(NotFound)),
        (Branch("--option".into()), Err(NotFound)),
        (Commit("0".repeat(40)), Err(NotFound)),
        (Commit("--option".into()), Err(Invalid)),
    ] {
        assert_eq!(repository.content(&fetcher, reference.clone()), expected, "{reference}");
    }

    repository.server.asked();
    repository.commit("later");
    for pinned in [Tag("v1.2.0".into()), Any("v1.2.0".into()), Commit(first)] {
        assert!(repository.content(&machine.online(), pinned).is_ok());
    }
    assert_eq!(repository.content(&machine.offline(), Head), ok("head"));
    assert_eq!(repository.content(&machine.offline(), Semver("^1".into())), ok("tagged"));
    assert_eq!(repository.content(&machine.offline(), Branch("main".into())), Err(Offline));
    assert!(repository.server.asked().is_empty());
    assert_eq!(repository.content(&machine.online(), Head), ok("later"));
}

#[test]
fn attributes_change_nothing() {
    let (machine, repository) = (Machine::new(), Repository::new());
    repository.home.write(".gitattributes", "* export-ignore export-subst ident eol=crlf\n");
    repository.commit("$Id$ $Format:%H$\n");
    assert_eq!(repository.content(&machine.online(), Head), ok("$Id$ $Format:%H$\n"));
}

#[test]
fn a_moved_repository_is_followed_without_the_login() {
    let (machine, repository, old) = (Machine::new(), Repository::new(), Server::new());
    repository.commit("moved");
    let target = format!("{}/info/refs?service=git-upload-pack", repository.url);
    old.put("/old/info/refs", Answer::redirect(target));
    let folder =
        machine.online().git(&format!("http://me:secret@{}/old", old.host), &Head).unwrap();
    assert_eq!(fs::read(folder.join("chart/file")).unwrap(), b"moved");
    assert!(repository.server.logins().iter().all(Option::is_none));
    let absent = format!("http://me:secret@{}/absent", old.host);
    assert_eq!(kind(machine.online().git(&absent, &Head)), Err(NotFound));
}

#[test]
fn a_repository_on_this_machine_is_not_read() {
    let (machine, repository) = (Machine::new(), Repository::new());
    repository.commit("local");
    let path = repository.home.folder.path().display().to_string();
    for url in [format!("file://{path}"), path] {
        assert_eq!(kind(machine.online().git(&url, &Head)), Err(Forbidden));
    }
}
