//! Fetching, through the program, from servers on loopback.

mod beside_helm;
mod dependencies;
mod named;
mod releases;
mod tui;

use std::process::Command;

use serde_json::Value;

use crate::fixture::{digest, tarball};
use crate::program::{Outcome, Sandbox, command_in, outcome};
use crate::server::{Answer, Server};

const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
data:
  chart: {{ .Chart.Name }}@{{ .Chart.Version }}
  word: {{ .Values.word | quote }}
";
const VERSIONS: [&str; 4] = ["1.0.0", "1.1.0", "2.0.0", "3.0.0-rc.1"];

fn metadata(name: &str, version: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: {version}\n")
}

fn archive(name: &str, version: &str, word: &str) -> Vec<u8> {
    tarball(&[
        (&format!("{name}/Chart.yaml"), &metadata(name, version)),
        (&format!("{name}/values.yaml"), &format!("word: {word}\n")),
        (&format!("{name}/templates/config.yaml"), TEMPLATE),
    ])
}

/// A chart repository with each of [`VERSIONS`] of `web` and `db`.
fn repository(word: &str) -> Server {
    let (server, mut index) = (Server::new(), String::from("apiVersion: v1\nentries:\n"));
    for name in ["web", "db"] {
        let entry = |version| {
            let (bytes, file) = (archive(name, version, word), format!("{name}-{version}.tgz"));
            let sum = digest(&bytes)[7..].to_owned();
            server.put(&format!("/{file}"), Answer::ok(bytes));
            format!("  - {{name: {name}, version: {version}, digest: '{sum}', urls: [{file}]}}\n")
        };
        index += &format!("  {name}:\n{}", VERSIONS.map(entry).concat());
    }
    server.put("/index.yaml", Answer::ok(index));
    server
}

/// A working folder, whose cache and Helm configuration lie elsewhere.
struct Desk {
    work: Sandbox,
    home: Sandbox,
    server: Server,
}

impl Desk {
    /// In every file and command, `SERVER` stands for the server's URL.
    fn with(files: &[(&str, &str)]) -> Self {
        let [work, home] = [(); 2].map(|()| Sandbox::with(&[]));
        let desk = Self { work, home, server: repository("plain") };
        desk.write(".git/HEAD", "");
        files.iter().for_each(|(path, content)| desk.write(path, content));
        desk
    }

    fn write(&self, path: &str, content: &str) {
        self.work.write(path, content.replace("SERVER", &self.server.url));
    }

    fn run_as(&self, mut command: Command, line: &str) -> Outcome {
        command.current_dir(self.work.path("")).env_remove("HELMLOUPE_OFFLINE");
        command.env("HELMLOUPE_CACHE_DIR", self.home.path("cache"));
        command.env("HELM_CACHE_HOME", self.home.path("helm-cache"));
        command.env("HELM_CONFIG_HOME", self.home.path("helm"));
        outcome(command.args(line.replace("SERVER", &self.server.url).split(' ')))
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_as(command_in(&self.work.path("")), line)
    }

    fn passes(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, 0, "{line}: {outcome:?}");
        outcome.stdout
    }

    /// Each chart that is rendered, as `NAME@VERSION`.
    fn rendered(&self, arguments: &str) -> Vec<String> {
        let output = self.passes(&format!("render {arguments}"));
        output.lines().filter_map(|line| line.strip_prefix("  chart: ")).map(Into::into).collect()
    }

    /// The errors and warnings of a check, as `RULE FILE:LINE`.
    fn findings(&self, arguments: &str) -> Vec<String> {
        let outcome = self.run(&format!("--check --format json {arguments}"));
        let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        let all = report["findings"].as_array().unwrap().iter();
        let loud = all.filter(|finding| finding["severity"] != "note");
        let line = |it: &Value| format!("{} {}:{}", it["rule"], it["file"], it["line"]);
        let lines: Vec<_> = loud.map(|it| line(it).replace('"', "")).collect();
        assert_eq!(outcome.status, i32::from(!lines.is_empty()), "{outcome:?}");
        lines
    }

    /// What the server was asked for since the last time, in the order of the names.
    fn requests(&self) -> Vec<String> {
        let mut targets = self.server.targets();
        targets.sort();
        targets
    }
}

const NONE: [&str; 0] = [];
