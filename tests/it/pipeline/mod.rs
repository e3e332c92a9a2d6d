//! `--check` in a repository and in a pipeline.

mod baseline;
mod declarations;
mod discovery;
mod dropped;
mod formats;
mod hostile_text;
mod ignores;
mod inserted;
mod installation;
mod masking;
mod namesakes;
mod narrowing;
mod neighbours;
mod parents;
mod passes;
mod planted;
mod planted_in_releases;
mod resolution;
mod secrecy;
mod settings;
mod siblings;

use std::process::Command;

use serde_json::Value;

use crate::program::Sandbox;

const FORMATS: [&str; 8] =
    ["human", "json", "sarif", "junit", "github", "gitlab", "markdown", "html"];

/// Line 8 prints `name` where a `#` starts a comment.
const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  grafana.ini: |
    [smtp]
    from_name = {{ .Values.name }}
";
const SOUND: &str = "name: Team\n";
const FAULTY: &str = "name: \"Team #1\"\n";
const RULE: &str = "escape/value-changed";

/// A repository with a chart of [`TEMPLATE`] in each folder, under these default values.
fn repository(charts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[(".git/HEAD", "")]);
    for (folder, values) in charts {
        let name = folder.rsplit('/').next().unwrap();
        let metadata = format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n");
        sandbox.write(&format!("{folder}/Chart.yaml"), metadata);
        sandbox.write(&format!("{folder}/values.yaml"), values);
        sandbox.write(&format!("{folder}/templates/config.yaml"), TEMPLATE);
    }
    sandbox
}

/// The exit status and the JSON report of `--check`.
fn check(sandbox: &Sandbox, flags: &[&str]) -> (i32, Value) {
    let outcome = sandbox.run(&[&["--check", "--format", "json"], flags].concat());
    let report = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    (outcome.status, report)
}

/// What `--check` complains of when it cannot do its job.
fn refusal(sandbox: &Sandbox, flags: &[&str]) -> String {
    let outcome = sandbox.run(&[&["--check"], flags].concat());
    assert_eq!(outcome.status, 2, "{outcome:?}");
    outcome.stderr
}

/// Some fields of each item of a list, joined by spaces. Nulls are left out.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let row = |item: &Value| {
        let present = fields.iter().map(|field| &item[field]).filter(|value| !value.is_null());
        present.map(word).collect::<Vec<_>>().join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

fn targets(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    rows(&check(sandbox, flags).1["targets"], &["path", "environment"])
}

fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let output = Command::new("git")
        .current_dir(sandbox.path(""))
        .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}
