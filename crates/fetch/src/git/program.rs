//! Running git, in an empty repository of its own, so that it runs nothing and asks nothing.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::remote::Remote;
use crate::address;
use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::unpack::{LARGEST_TREE, unpack};

const LONGEST_RUN: Duration = Duration::from_secs(300);
const LARGEST_OUTPUT: u64 = 256 << 20;

/// Those that git sets for a hook, and that would point it at the user's own repository.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// With these, `git archive` gives every file as it was committed, and runs no filter.
const ATTRIBUTES: &str =
    "* -export-ignore -export-subst -filter -text -eol -ident -working-tree-encoding\n";

pub struct Git<'a> {
    context: &'a Context,
    folder: TempDir,
}

impl<'a> Git<'a> {
    pub fn new(context: &'a Context) -> Result<Self, Error> {
        let git = Self { context, folder: context.cache.scratch()? };
        let mut init = git.command();
        init.args(["init", "--quiet", "--bare", "--template="]).env("GIT_DEFAULT_HASH", "sha1");
        git.run(init, "git init")?
            .ok_or_else(|| Error::new(ErrorKind::Local, "`git init` failed"))?;
        let info = git.folder.path().join("info");
        fs::create_dir_all(&info)
            .and_then(|()| fs::write(info.join("attributes"), ATTRIBUTES))
            .map_err(|cause| Error::file(&info, cause))?;
        Ok(git)
    }

    /// The user's own configuration stays, for its logins, proxies and `insteadOf`.
    fn command(&self) -> Command {
        let mut command = Command::new("git");
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.env("GIT_DIR", self.folder.path()).envs([
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ASKPASS", ""),
            ("GCM_INTERACTIVE", "never"),
            ("SSH_ASKPASS", "false"),
            ("SSH_ASKPASS_REQUIRE", "force"),
        ]);
        let no_hooks = format!("core.hooksPath={}", self.folder.path().join("no-hooks").display());
        for setting in [
            &no_hooks,
            "protocol.ext.allow=never",
            "http.followRedirects=false",
            "http.lowSpeedLimit=1",
            "http.lowSpeedTime=30",
            "fetch.unpackLimit=1",
            "gc.auto=0",
            "maintenance.auto=false",
        ] {
            command.args(["-c", setting]);
        }
        command.stdin(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// A command that connects. It runs with `options`, then the URL, then `names`. `None` if it
    /// fails: what git says is not kept, since it quotes the server.
    pub fn ask(
        &self,
        remote: &Remote,
        options: &[&str],
        names: &[&str],
    ) -> Result<Option<String>, Error> {
        let (shown, server) = (remote.shown(), &remote.server);
        if self.context.options.offline {
            return Err(Error::offline(shown));
        }
        let addresses = address::resolve_allowed(server).map_err(|_| address::forbidden(&shown))?;
        let mut command = self.command();
        if let (Some(host), Some(first)) = (server.domain(), addresses.first()) {
            // So that git dials the addresses that were judged.
            let bare = |it: &std::net::SocketAddr| match it.ip() {
                std::net::IpAddr::V4(v4) => v4.to_string(),
                std::net::IpAddr::V6(v6) => format!("[{v6}]"),
            };
            let list = addresses.iter().map(bare).collect::<Vec<_>>().join(",");
            command.arg("-c").arg(format!("http.curloptResolve={host}:{}:{list}", first.port()));
        }
        let tls = &self.context.options.tls;
        command.envs(tls.ca_file.iter().map(|file| ("GIT_SSL_CAINFO", file)));
        command.envs(tls.insecure_skip_tls_verify.then_some(("GIT_SSL_NO_VERIFY", "1")));
        command.args(options).arg("--").arg(&remote.url).args(names);
        let _activity = self.context.client.reporter.start(&shown);
        self.run(command, &shown)
    }

    /// The whole ID of a commit that has been fetched.
    pub fn commit(&self, name: &str) -> Result<Option<String>, Error> {
        let mut command = self.command();
        command.args(["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]);
        Ok(self.run(command, "git rev-parse")?.map(|id| id.trim().to_owned()))
    }

    pub fn export(&self, commit: &str, folder: &Path, what: &str) -> Result<(), Error> {
        let mut command = self.command();
        command.args(["archive", "--format=tar", commit]).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_run)?;
        let mut stream = child.stdout.take().expect("it is piped");
        let unpacked = unpack(&mut stream, folder, what);
        if unpacked.is_ok() {
            // Padding follows the last entry.
            let _ = io::copy(&mut stream, &mut io::sink());
        }
        drop(stream);
        let status = child.wait().map_err(cannot_run)?;
        unpacked?;
        let message = || format!("git could not read the files of {what}");
        status.success().then_some(()).ok_or_else(|| Error::new(ErrorKind::Corrupt, message()))
    }

    fn run(&self, mut command: Command, what: &str) -> Result<Option<String>, Error> {
        let mut output = tempfile::tempfile_in(&self.folder).map_err(cannot_run)?;
        command.stdout(output.try_clone().map_err(cannot_run)?);
        let mut child = command.spawn().map_err(cannot_run)?;
        let succeeded = self.wait(&mut child, &output, what).inspect_err(|_| {
            let _ = (child.kill(), child.wait());
        })?;
        let mut bytes = Vec::new();
        output.rewind().and_then(|()| output.read_to_end(&mut bytes)).map_err(cannot_run)?;
        Ok(succeeded.then(|| String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn wait(&self, child: &mut Child, output: &File, what: &str) -> Result<bool, Error> {
        let (start, packs) = (Instant::now(), self.folder.path().join("objects/pack"));
        loop {
            if let Some(status) = child.try_wait().map_err(cannot_run)? {
                return Ok(status.success());
            }
            if start.elapsed() > LONGEST_RUN {
                let message = format!("{what} took more than {} seconds", LONGEST_RUN.as_secs());
                return Err(Error::new(ErrorKind::Unreachable, message));
            }
            let files = fs::read_dir(&packs).into_iter().flatten().flatten();
            let fetched: u64 = files.flat_map(|file| file.metadata()).map(|it| it.len()).sum();
            if fetched > LARGEST_TREE || output.metadata().is_ok_and(|it| it.len() > LARGEST_OUTPUT)
            {
                let message = format!("{what} passes the limit of {} GiB", LARGEST_TREE >> 30);
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            let pause =
                (start.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(50));
            std::thread::sleep(pause);
        }
    }
}

fn cannot_run(cause: io::Error) -> Error {
    Error::new(ErrorKind::Local, format!("git is needed, and could not be run: {cause}"))
}
