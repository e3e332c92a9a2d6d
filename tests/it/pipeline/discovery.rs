//! Which charts a run checks.

use std::io::Read;
use std::process::{Command, Stdio};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::{FAULTY, RULE, SOUND, check, git, refusal, repository, rows, targets};
use crate::program::{PROGRAM, run_in};

#[test]
fn every_chart_is_checked_with_its_defaults_and_its_ci_values_in_order() {
    let sandbox = repository(&[("z", SOUND), ("charts/a", SOUND), (".cache/hidden", FAULTY)]);
    sandbox.write(".gitignore", ".cache\n");
    sandbox.write("charts/a/ci/two-values.yaml", FAULTY);
    sandbox.write("charts/a/ci/one-values.yaml", SOUND);
    sandbox.write("charts/a/ci/notes.yaml", FAULTY);
    let (status, report) = check(&sandbox, &[]);
    assert_eq!(
        rows(&report["targets"], &["path", "environment"]),
        ["charts/a", "charts/a ci/one-values.yaml", "charts/a ci/two-values.yaml", "z"]
    );
    assert_eq!(
        (status, rows(&report["findings"], &["rule", "targets"])),
        (1, vec![format!("{RULE} [2]")])
    );
    assert_eq!(check(&sandbox, &[]).1, report);
    assert_eq!(targets(&sandbox, &["charts/a"]), ["charts/a"]);
}

#[test]
fn a_broken_chart_does_not_stop_the_rest() {
    let sandbox = repository(&[("a", SOUND), ("b", "name: [\n"), ("c", FAULTY)]);
    sandbox.write("a/templates/broken.yaml", "{{ end }}");
    let (status, report) = check(&sandbox, &[]);
    let expected = ["a render/failed", "b render/failed", "c escape/value-changed"];
    assert_eq!(
        (status, rows(&report["findings"], &["chart", "rule"])),
        (1, expected.map(Into::into).into())
    );
}

#[test]
fn a_chart_that_wants_values_gets_stand_ins_only_if_it_was_found() {
    let sandbox =
        repository(&[("fails", SOUND), ("library", ""), ("requires", SOUND), ("schema", SOUND)]);
    sandbox.write("fails/templates/more.yaml", r#"{{ fail "set a host" }}"#);
    sandbox.write("library/Chart.yaml", "apiVersion: v2\nname: l\nversion: 1.0.0\ntype: library\n");
    sandbox.write("requires/templates/more.yaml", r#"{{ required "set a host" .Values.host }}"#);
    sandbox.write("schema/values.schema.json", r#"{"required": ["host"]}"#);
    let (status, report) = check(&sandbox, &[]);
    let statuses = ["not-checked", "not-checked", "checked", "checked"];
    assert_eq!(rows(&report["targets"], &["status"]), statuses);
    assert_eq!(rows(&report["findings"], &["chart", "rule"]), ["fails render/not-checked"]);
    assert_eq!(status, 1);
    for chart in ["fails", "library", "requires", "schema"] {
        assert_eq!(check(&sandbox, &[chart]).0, 1, "{chart}");
    }
}

#[test]
fn shards_divide_the_charts() {
    let sandbox = repository(&[("a", SOUND), ("b", SOUND), ("c", SOUND)]);
    assert_eq!(targets(&sandbox, &["--shard", "1/2"]), ["a", "c"]);
    assert_eq!(targets(&sandbox, &["--shard", "2/2"]), ["b"]);
    assert_eq!(check(&sandbox, &["--shard", "4/4"]).0, 0);
    assert!(refusal(&sandbox, &["--shard", "0/2"]).contains("from 1 to N"));
}

#[test]
fn a_change_selects_the_charts_that_it_may_affect() {
    let names = ["common", "edited", "linked", "staged", "untouched", "user"];
    let sandbox = repository(&names.map(|name| (name, SOUND)));
    let dependency = "dependencies: [{name: common, repository: file://../common}]";
    sandbox
        .write("user/Chart.yaml", format!("apiVersion: v2\nname: u\nversion: 1.0.0\n{dependency}"));
    sandbox.write("shared.txt", "one");
    std::os::unix::fs::symlink("../shared.txt", sandbox.path("linked/file")).unwrap();
    sandbox.write("prod.yaml", SOUND);
    let settings = "charts: [{path: staged, defaults: {values: [prod.yaml]}}]";
    sandbox.write(".helmloupe.yaml", settings);
    std::fs::remove_dir_all(sandbox.path(".git")).unwrap();
    for step in [
        &["init", "-b", "trunk"][..],
        &["add", "."],
        &["commit", "-m", "a"],
        &["switch", "-c", "topic"],
    ] {
        git(&sandbox, step);
    }
    let since = ["--changed-since", "trunk"];
    assert!(targets(&sandbox, &since).is_empty());

    git(&sandbox, &["rm", "untouched/values.yaml"]);
    assert_eq!(targets(&sandbox, &["--changed-files"]), ["untouched"]);
    git(&sandbox, &["reset", "--hard"]);

    sandbox.write("common/values.yaml", "name: Other\n");
    git(&sandbox, &["commit", "-am", "b"]);
    sandbox.write("edited/new file.txt", "");
    sandbox.write("shared.txt", "two");
    sandbox.write("prod.yaml", FAULTY);
    assert_eq!(targets(&sandbox, &since), ["common", "edited", "linked", "staged", "user"]);
    assert_eq!(targets(&sandbox, &["--changed-files", "edited/gone/a", "README"]), ["edited"]);
    assert_eq!(targets(&sandbox, &["--changed-files", ".helmloupe.yaml"]), names);
    assert!(refusal(&sandbox, &["--changed-since", "nowhere"]).contains("`nowhere`"));
}

#[test]
fn input_without_manifests_is_not_called_clean() {
    let sandbox = repository(&[]);
    for input in ["", "# nothing\n", "Error: UPGRADE FAILED\n"] {
        let outcome = run_in(&sandbox.path(""), &["--check", "-"], input.as_bytes());
        assert!(outcome.stderr.contains("it holds no Kubernetes object"), "{outcome:?}");
        assert_eq!(outcome.status, 2);
    }
    assert!(refusal(&sandbox, &[]).contains("no Chart.yaml"));
    assert!(refusal(&sandbox, &["missing"]).contains("cannot read missing"));
}

#[test]
fn documents_that_kubectl_would_not_apply_are_errors() {
    let sandbox = repository(&[]);
    let check = |input: &str| run_in(&sandbox.path(""), &["--check", "-"], input.as_bytes());
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a.json: '{}'\n";
    assert_eq!(check(&format!("# none\n---\n{map}---\n")).status, 0);
    let outcome = check(&format!("Pulled: a\n---\n{map}"));
    assert!(outcome.status == 1 && outcome.stdout.contains("has no `kind`"), "{outcome:?}");
    let outcome = check(
        &format!("{map}---\n{}", map.replace("a.json: '{}'", "b.json: '{'")).replace('\n', "\r"),
    );
    for words in ["lone carriage return", "2 configs checked"] {
        assert!(outcome.stdout.contains(words), "{outcome:?}");
    }
}

#[test]
fn values_that_link_out_of_the_repository_are_refused() {
    let (sandbox, outside) = (repository(&[("a", SOUND)]), repository(&[("b", SOUND)]));
    sandbox.write("a/.helmignore", "ci/\n");
    sandbox.write("a/ci/README", "");
    std::os::unix::fs::symlink(outside.path("b/values.yaml"), sandbox.path("a/ci/x-values.yaml"))
        .unwrap();
    assert!(refusal(&sandbox, &[]).contains("--allow-outside-links"));
    assert_eq!(check(&sandbox, &["--allow-outside-links"]).0, 0);
}

#[test]
fn progress_is_drawn_only_on_a_terminal() {
    let sandbox = repository(&[("a", SOUND), ("b", SOUND)]);
    assert_eq!(sandbox.run(&["--check"]).stderr, "");

    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(PROGRAM);
    command.arg("--check");
    command.cwd(sandbox.path(""));
    command.env("TERM", "xterm");
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut screen = String::new();
    terminal.master.try_clone_reader().unwrap().read_to_string(&mut screen).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(screen.contains("checking") && screen.contains("/2"), "{screen:?}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = repository(&[("a", FAULTY)]);
    for (arguments, status) in
        [(&["--check"][..], 1), (&["explain"], 0), (&["completions", "zsh"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PROGRAM);
        command.args(arguments).current_dir(sandbox.path("")).stdout(writer).stderr(Stdio::piped());
        let output = command.output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
    }
}
