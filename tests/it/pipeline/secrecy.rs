//! A masked secret is in no report: not whole, not in part, and not in base64.

use std::fs;

use data_encoding::BASE64;

use super::{FORMATS, repository};

/// Every secret below is made of these, around the character that does the harm.
const PARTS: [&str; 2] = ["Zq7xKv9w", "Jm4tRb2y"];

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n";

/// A part, and the middle of its base64 at each of the three alignments.
fn spellings() -> Vec<String> {
    let encoded = |part: &str, skip: usize| BASE64.encode(&part.as_bytes()[skip..skip + 6]);
    let of = |part: &str| [part[1..7].into(), encoded(part, 0), encoded(part, 1), encoded(part, 2)];
    PARTS.into_iter().flat_map(of).collect()
}

/// `<A>` and `<B>` stand for the two parts.
fn spelt(text: &str) -> String {
    text.replace("<A>", PARTS[0]).replace("<B>", PARTS[1])
}

/// Checks chart `a` or the file `input.yaml`, and returns what leaked.
fn leaks(template: &str, file: &str, flags: &[&str]) -> Vec<String> {
    let sandbox = repository(&[("a", "")]);
    sandbox.write("a/templates/config.yaml", spelt(template));
    sandbox.write("input.yaml", spelt(file));
    let run = |more: &[String]| {
        let all: Vec<_> =
            flags.iter().map(|flag| spelt(flag)).chain(more.iter().cloned()).collect();
        sandbox.run(
            &["--check", "-v"]
                .into_iter()
                .chain(all.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
    };
    run(&["--baseline=baseline".into(), "--update-baseline".into()]);
    let outcome = run(&FORMATS.map(|format| format!("--report={format}={format}")));
    let found_nothing = outcome.stdout.contains("No findings");
    assert!(!found_nothing, "the case no longer shows anything:\n{template}\n{file}");

    let written = FORMATS.iter().chain(&["baseline"]);
    let written =
        written.map(|name| (*name, fs::read_to_string(sandbox.path(name)).unwrap_or_default()));
    let leak = |(name, text): (&str, String)| {
        let at = spellings().iter().find_map(|spelling| text.find(spelling))?;
        let around =
            text.floor_char_boundary(at.saturating_sub(80))..text.floor_char_boundary(at + 40);
        Some(format!("{name}: {:?}", &text[around]))
    };
    let leaks: Vec<_> =
        written.chain([("standard error", outcome.stderr)]).filter_map(leak).collect();
    leaks
        .first()
        .map(|first| format!("{template}{file}{flags:?}\n  {} leaks, {first}\n", leaks.len()))
        .into_iter()
        .collect()
}

fn assert_none(leaks: Vec<String>) {
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

const VALUES: &[&str] = &["a", "-f", "input.yaml"];

#[test]
fn the_test_sees_a_secret_that_is_shown() {
    let template = format!("{CONFIG_MAP}  grafana.ini: |\n    key = {{{{ .Values.password }}}}\n");
    let flags = [VALUES, &["--show-secrets"]].concat();
    assert_eq!(leaks(&template, "password: '<A> #<B>'", &flags).len(), 1);
}

#[test]
fn a_password_is_hidden_wherever_it_lands() {
    let cases = [
        ("grafana.ini: |\n    key = {{ .Values.password }}", "'<A> #<B>'"),
        ("grafana.ini: |\n    key = {{ .Values.password | indent 4 | trim }}", "|\n  <A>\n  <B>\n"),
        ("a.yaml: |\n    key: {{ .Values.password }}", "'*<A><B>'"),
        ("a.json: |\n    {\"key\": \"{{ .Values.password }}\"}", "'<A>\"<B>'"),
        ("a.toml: |\n    key = {{ .Values.password }}", "<A><B>"),
        ("a.xml: |\n    <key>{{ .Values.password }}</key>", "<A><<B>"),
        ("a.sh: |\n    login {{ .Values.password }}", "<A>$<B>"),
        ("grafana.ini: |\n    url = {{ .Values.url }}", "a\nurl: db://u:<A>;<B>@db/a"),
        ("url: postgres://u:{{ .Values.password }}@db/a", "<A>/<B>"),
        ("key: {{ .Values.password }}", "'<A>: <B>'"),
        ("key: {{ fail (print \"bad \" (b64enc .Values.password)) }}", "<A><B>"),
        ("key: {{ fail (toJson .Values) }}", "<A>\"<B>"),
        ("key: {{ tpl .Values.password . }}", "'<A>{{ <B> }}'"),
        ("key: {{ mustFromJson .Values.password }}", "'{<A>:<B>'"),
        ("key: {{ mustRegexMatch .Values.password \"\" }}", "'<A>(<B>'"),
        ("key: {{ semver .Values.password }}", "<A><B>"),
    ];
    let case = |(entry, password): (&str, &str)| {
        leaks(&format!("{CONFIG_MAP}  {entry}\n"), &format!("password: {password}\n"), VALUES)
    };
    assert_none(cases.into_iter().flat_map(case).collect());
}

#[test]
fn what_reaches_only_a_secret_is_hidden_under_any_name() {
    let ini = "{{ printf \"key = %s\" .Values.word | b64enc }}";
    let cases = [
        format!("data:\n  grafana.ini: {ini}"),
        "data:\n  key: {{ .Values.word | quote }}".into(),
        "stringData:\n  grafana.ini: |\n    key = {{ .Values.word }}".into(),
        "stringData:\n  key: {{ .Values.word }}".into(),
    ];
    let case = |data: String| leaks(&format!("{SECRET}{data}\n"), "word: '<A> #<B>'\n", VALUES);
    assert_none(cases.into_iter().flat_map(case).collect());
}

#[test]
fn a_quoted_line_or_a_repair_does_not_show_it() {
    let template = format!("{CONFIG_MAP}  key: {{{{ .Values.password | quote }}}}\n");
    let files = [
        "password: <A> #<B>\npassword: other\n",
        "password: '<A><B>\n",
        "password: *<A><B>\n",
        "password: {<A><B>}\n",
        "password: $<A><B>: x\n",
        "passwrod: postgres://app:<A><B>@db/app\n",
        "url: \"postgres://app:<A><B>@db/app\nb: c\n",
        "password: <A>: <B>\n",
        "password: |\n    <A>\n  <B>\n",
        "password: \"<A>\n  \\q<B>\"\n",
        "{name: a, password: <A><B>, [}\n",
        "{password: <A><B>, nmae: 1}\n",
        "pasword: <A><B>\n",
        "env:\n  - name: DB_PASSWORD\n    value: '<A><B>\n",
        "password: <A><B> # helmloupe: ignore escape\n",
    ];
    let mut all: Vec<_> = files.iter().flat_map(|file| leaks(&template, file, VALUES)).collect();
    for flag in [
        "--set=password=<A>,<B>",
        "--set=a=1,password=<A><B>,b[",
        "--set-json=password=\"<A><B>",
        "--set=nmae=1,password=<A><B>",
    ] {
        all.extend(leaks(&template, "", &["a", flag]));
    }
    assert_none(all);
}

#[test]
fn the_secrets_in_plain_manifests_and_in_the_cluster_are_hidden() {
    let encoded = |text: &str| BASE64.encode(spelt(text).as_bytes());
    let broken = encoded("{\"key\": <A><B>}");
    let applied = "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n";
    let files = [
        format!("{SECRET}data:\n  a.json: {broken}\n"),
        format!(
            "{SECRET}{applied}      {{\"data\":{{\"a.json\":\"{broken}\"}}}}\ndata:\n  a.json: {broken}\n"
        ),
        format!("{SECRET}data:\n  key: <A>!<B>\n"),
        format!("{SECRET}stringData:\n  a.yaml: |\n    key: *<A><B>\n"),
        format!("{SECRET}stringData:\n  key: <A>: <B>\n"),
        format!("{CONFIG_MAP}  a.yaml: |\n    password: *<A><B>\n"),
    ];
    let mut all: Vec<_> = files.iter().flat_map(|file| leaks("", file, &["input.yaml"])).collect();
    let stored = "(lookup \"v1\" \"Secret\" \"default\" \"a\").data.word | b64dec";
    let template = format!("{CONFIG_MAP}  a.yaml: |\n    key: {{{{ {stored} }}}}\n");
    let cluster = format!("{SECRET}  namespace: default\ndata:\n  word: {}\n", encoded("*<A><B>"));
    all.extend(leaks(&template, &cluster, &["a", "--cluster", "input.yaml"]));
    assert_none(all);
}
