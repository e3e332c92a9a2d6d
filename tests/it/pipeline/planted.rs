//! Every kind of credential, in every place, and in no output of any command.

use std::fs;

use data_encoding::BASE64;

use super::FORMATS;
use crate::program::Sandbox;

const KINDS: &str = include_str!("../../data/credentials.txt");
/// Each planted word starts with this, and goes on with its line in [`KINDS`].
pub const WORD: &str = "Zq7xKv9w";

pub const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
pub const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: a:1\n";
const CUSTOM: &str = "apiVersion: example.com/v1\nkind: App\nmetadata:\n  name: a\n";

/// The start of a manifest, and how the values get into the rest.
const PLACES: &[(&str, &str)] = &[
    (CONFIG_MAP, "data:\n  a.yaml: |{{ toYaml .Values.all | nindent 4 }}"),
    (CONFIG_MAP, "data:\n  a.json: {{ toJson .Values.all | quote }}"),
    (CONFIG_MAP, "data:\n  a.toml: |{{ toToml .Values.all | nindent 4 }}"),
    (CONFIG_MAP, "data:\n  notes: |{{ toPrettyJson .Values.all | nindent 4 }}"),
    (CONFIG_MAP, "data:\n  a.yaml: |{{ tpl (toYaml .Values.all) . | nindent 4 }}"),
    (CONFIG_MAP, "data:\n  printed: {{ print .Values.all | quote }}"),
    (CONFIG_MAP, "binaryData:\n  a.yaml: {{ toYaml .Values.all | b64enc }}"),
    (CONFIG_MAP, "  annotations:\n    a: {{ toJson .Values.all | b64enc }}"),
    (
        CONFIG_MAP,
        "data:\n  grafana.ini: |\n    {{- range $k, $v := .Values.all }}\n    k{{ len $k }} = {{ toString $v | replace \"\\n\" \" \" }};\n    {{- end }}",
    ),
    (SECRET, "stringData:\n  a.yaml: |{{ toYaml .Values.all | nindent 4 }}"),
    (
        SECRET,
        "data:\n  {{- range $k, $v := .Values.all }}\n  {{ $k }}: {{ toString $v | b64enc }}\n  {{- end }}",
    ),
    (
        POD,
        "    args:\n    {{- range .Values.all }}\n    - {{ toString . | urlquery | quote }}\n    {{- end }}",
    ),
    (
        POD,
        "    command:\n    - sh\n    - -c\n    - |\n      cat > a.yaml <<'END'{{ toYaml .Values.all | nindent 6 }}\n      END",
    ),
    (CUSTOM, "spec:{{ toYaml .Values.all | nindent 2 }}"),
];
/// Those whose output still has each credential beside its name, for a run without the values.
const PLACES_WITH_NAMES: [usize; 8] = [0, 1, 2, 3, 6, 9, 12, 13];

/// The credentials, indented. Each `version` has other words.
pub fn planted(version: char, indent: usize) -> String {
    let line = |(number, line): (usize, &str)| {
        let line = line.replace("@S@", &format!("{WORD}{number}{version}"));
        let line = match line.split_once("@BASE64 ") {
            Some((key, plain)) => {
                key.to_owned() + &BASE64.encode(plain.trim_end_matches('@').as_bytes())
            }
            None => line,
        };
        format!("{:indent$}{line}\n", "")
    };
    (1..).zip(KINDS.lines()).skip(1).map(line).collect()
}

pub fn chart(template: &str) -> Sandbox {
    Sandbox::with(&[
        ("a/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n"),
        ("a/values.yaml", "all: {}\n"),
        ("a/templates/all.yaml", &format!("{template}\n")),
        ("old.yaml", &format!("all:\n{}", planted('a', 2))),
        ("new.yaml", &format!("all:\n{}", planted('b', 2))),
    ])
}

/// What stands around each planted word in a text, also in base64 at any alignment.
pub fn leaks_in(output: &str, text: &str) -> Vec<String> {
    let encoded = |skip: usize| BASE64.encode(&WORD.as_bytes()[skip..skip + 6]);
    let spellings = [WORD[2..].to_owned(), encoded(0), encoded(1), encoded(2)];
    let places = spellings.iter().flat_map(|spelling| text.match_indices(spelling));
    let around = |(at, _): (usize, &str)| {
        let part =
            text.floor_char_boundary(at.saturating_sub(50))..text.floor_char_boundary(at + 14);
        format!("{output}: {:?}", &text[part])
    };
    places.take(8).map(around).collect()
}

/// Runs a command with a report in every format.
pub fn leaks_of(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let reports = FORMATS.map(|format| format!("--report={format}={format}"));
    let reports = reports.iter().map(String::as_str).chain(["-v"]);
    let outcome = sandbox.run(&Vec::from_iter(arguments.iter().copied().chain(reports)));
    assert!(outcome.status < 2, "{arguments:?}: {outcome:?}");
    let written = FORMATS.map(|format| (format, fs::read_to_string(sandbox.path(format)).unwrap()));
    let all = written.into_iter().chain([("stdout", outcome.stdout), ("stderr", outcome.stderr)]);
    let mut leaks = all.map(|(name, text)| leaks_in(&format!("{arguments:?} {name}"), &text));
    leaks.find(|leaks| !leaks.is_empty()).unwrap_or_default()
}

pub fn assert_none(about: &str, leaks: &[Vec<String>]) {
    assert!(leaks.iter().all(Vec::is_empty), "{about}\n{}", leaks.concat().join("\n"));
}

#[test]
fn the_search_finds_what_is_shown_and_the_hosts_stay_readable() {
    let sandbox = chart(&[PLACES[0].0, PLACES[0].1].concat());
    let diff = ["diff", "a", "-f", "new.yaml", "--before-values", "old.yaml"];
    assert!(!leaks_of(&sandbox, &[&diff[..], &["--show-secrets"]].concat()).is_empty());
    let report = sandbox.run(&diff).stdout;
    for readable in [
        "postgres://app:********@db.example.com/app",
        "Server=db;User Id=app;Password=********;",
        "https://hooks.slack.com/services/********",
        "host=db password=******** dbname=app",
    ] {
        assert!(report.contains(readable), "{readable}\n{report}");
    }
}

#[test]
fn no_command_shows_a_credential_wherever_it_lands() {
    for (start, rest) in PLACES {
        let sandbox = chart(&[*start, *rest].concat());
        let snapshot = || fs::read_to_string(sandbox.path("snapshots/a/old.yaml")).unwrap();
        let mut leaks = vec![
            leaks_of(&sandbox, &["--check", "a", "-f", "new.yaml"]),
            leaks_of(&sandbox, &["diff", "a", "-f", "new.yaml", "--before-values", "old.yaml"]),
            leaks_of(
                &sandbox,
                &["diff", "a", "-f", "new.yaml", "--before-values", "a/values.yaml"],
            ),
        ];
        // With a key, since hundreds of slow digests would only make this test slow.
        let keyed = |flags: &[&str]| {
            let arguments = [&["snapshot", "a", "-f", "old.yaml"], flags].concat();
            sandbox.run_with(&arguments, &[("HELMLOUPE_SNAPSHOT_KEY", "key")])
        };
        assert_eq!(keyed(&["--update"]).status, 0);
        leaks.push(leaks_in("the snapshot", &snapshot()));
        fs::copy(sandbox.path("new.yaml"), sandbox.path("old.yaml")).unwrap();
        let drift = keyed(&[]);
        assert_eq!(drift.status, 1, "{rest}");
        leaks.push(leaks_in("drift", &drift.stdout));
        assert_none(rest, &leaks);
    }
}

#[test]
fn plain_manifests_have_no_values_and_still_show_none() {
    for (start, rest) in PLACES_WITH_NAMES.map(|at| PLACES[at]) {
        let sandbox = chart(&[start, rest].concat());
        for name in ["old", "new"] {
            let rendered = sandbox.run(&["render", "a", "-f", &format!("{name}.yaml")]).stdout;
            sandbox.write(&format!("{name}.out.yaml"), rendered);
        }
        let before = ["--before-manifests", "old.out.yaml"];
        let leaks = [
            leaks_of(&sandbox, &["--check", "new.out.yaml"]),
            leaks_of(&sandbox, &[&["diff", "new.out.yaml"], &before[..]].concat()),
            leaks_of(&sandbox, &[&["diff", "a", "-f", "new.yaml"], &before[..]].concat()),
            leaks_of(&sandbox, &[&["diff", "a"], &before[..]].concat()),
        ];
        assert_none(rest, &leaks);
    }
}

#[test]
fn a_failed_render_shows_none() {
    for action in
        ["fail (toYaml .Values)", "fail (toJson .Values)", "fail (print .Values)", ".Values"]
    {
        let sandbox = chart(&format!("{CONFIG_MAP}data:\n  a: b: {{{{ {action} }}}}"));
        let render = sandbox.run(&["render", "a", "-f", "new.yaml"]);
        assert_eq!(render.status, 1);
        let check = leaks_of(&sandbox, &["--check", "a", "-f", "new.yaml"]);
        assert_none(action, &[leaks_in("render", &render.stderr), check]);
    }
}

/// Each line in turn gets a character that YAML refuses, so that the error quotes that line.
#[test]
fn no_line_of_a_file_that_does_not_parse_shows_one() {
    let application = "kind: Application\nspec:\n  source:\n    helm:\n      values: |\n";
    let sandbox = chart("");
    for (start, indent) in [("", 0), (application, 8)] {
        let file = start.to_owned() + &planted('a', indent);
        for (at, _) in file.match_indices('\n').filter(|(at, _)| *at >= start.len()) {
            sandbox.write("broken.yaml", [&file[..at], "\u{1}", &file[at..]].concat());
            let render = sandbox.run(&["render", "a", "-f", "broken.yaml"]);
            assert!(render.stderr.contains("broken.yaml:"), "{render:?}");
            let check = sandbox.run(&["--check", "a", "-f", "broken.yaml"]);
            assert_none(
                start,
                &[leaks_in("render", &render.stderr), leaks_in("check", &check.stdout)],
            );
        }
    }
}

#[test]
fn a_finding_on_each_line_shows_none() {
    let sandbox = chart(CONFIG_MAP);
    sandbox.write("twice.yaml", planted('a', 0) + &planted('b', 0));
    sandbox.write("a/values.yaml", planted('c', 0) + &planted('d', 0));
    let leaks = [
        leaks_of(&sandbox, &["--check", "a", "-f", "twice.yaml"]),
        leaks_of(&sandbox, &["--check", "a", "-f", "twice.yaml", "--fix"]),
    ];
    assert_none("", &leaks);
}

#[test]
fn read_shows_none() {
    let sandbox = chart("");
    for format in ["human", "json"] {
        let outcome = sandbox.run(&["read", "--as", "go-yaml", "old.yaml", "--format", format]);
        assert!(outcome.stdout.contains("db.example.com"), "{outcome:?}");
        assert_none(format, &[leaks_in("read", &outcome.stdout)]);
    }
}

#[test]
fn a_fatal_error_shows_none() {
    let sandbox = chart("");
    let (url, setting) = (format!("ftp://app:{WORD}@localhost/a.yaml"), format!("password={WORD}"));
    for arguments in [["render", "a", "-f", &url], ["render", "a", "-f", &setting]] {
        let outcome = sandbox.run(&arguments);
        assert!(outcome.status > 0 && outcome.stderr.contains("********"), "{outcome:?}");
        assert_none("", &[leaks_in("stderr", &outcome.stderr)]);
    }
}

#[test]
fn a_secret_in_a_slip_of_a_template_is_not_shown() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a:1\n";
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    for template in [
        format!("{pod}    env:\n    - name: DB_PASSWORD\n      vaule: {WORD}1a"),
        format!("{pod}    env:\n    - name: API_TOKEN\n      valueFrom: {WORD}1a"),
        format!("{pod}    args:\n    - --dsn=postgres://{{{{ .Values.user }}}}:{WORD}1a@db/x"),
        format!("{secret}stringData: {{'bad key': {WORD}1a, ok: {WORD}2a}}"),
        format!("{secret}stringData:\nconn: {WORD}1a"),
    ] {
        let outcome = chart(&template).run(&["--check", "a"]);
        assert!(outcome.status == 1 && !outcome.stdout.contains(WORD), "{outcome:?}");
    }
}
