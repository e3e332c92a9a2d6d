//! Running helmloupe as a user would.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_helmloupe");

#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path inside the project, such as `tests/data/charts`.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program, offline and with none of this machine's charts or logins.
pub fn command_in(folder: &Path) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).env("HELMLOUPE_OFFLINE", "1");
    for name in ["HELMLOUPE_CACHE_DIR", "HELM_CONFIG_HOME", "DOCKER_CONFIG"] {
        command.env(name, Path::new(env!("CARGO_TARGET_TMPDIR")).join("absent"));
    }
    for name in ["HELM_NAMESPACE", "HELM_REGISTRY_CONFIG", "HELM_REPOSITORY_CONFIG"] {
        command.env_remove(name);
    }
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], stdin: &[u8]) -> Outcome {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin).unwrap();
    input.rewind().unwrap();
    outcome(command_in(folder).args(arguments).stdin(input))
}

/// Fails the test if the program panics or a signal ends it.
pub fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let outcome = Outcome {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    };
    let crashed = !matches!(outcome.status, 0..=2) || outcome.stderr.contains("panicked at");
    assert!(!crashed, "helmloupe crashed on {command:?}: {outcome:?}");
    outcome
}

/// A temporary working folder.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, content)| sandbox.write(path, content));
        sandbox
    }

    pub fn copy_of(folder: &Path) -> Self {
        let (sandbox, mut waiting) = (Self::with(&[]), vec![folder.to_owned()]);
        while let Some(path) = waiting.pop() {
            let inside = path.strip_prefix(folder).unwrap().to_str().unwrap();
            match fs::read_dir(&path) {
                Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => sandbox.write(inside, fs::read(&path).unwrap()),
            }
        }
        sandbox
    }

    pub fn path(&self, inside: &str) -> PathBuf {
        self.0.path().join(inside)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        run_in(self.0.path(), arguments, b"")
    }

    pub fn run_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Outcome {
        outcome(command_in(self.0.path()).args(arguments).envs(variables.iter().copied()))
    }
}
