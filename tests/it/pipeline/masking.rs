//! Masks hide no more than they must, and cost time in proportion to the input.

use super::{check, repository};
use crate::program::Sandbox;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n";

fn chart(entries: &str) -> Sandbox {
    let sandbox = repository(&[("a", "")]);
    sandbox.write("a/templates/config.yaml", format!("{SECRET}{entries}"));
    sandbox
}

#[test]
fn a_duration_a_size_a_switch_or_a_host_in_a_secret_is_shown() {
    let sandbox = chart(
        "  size: {{ .Values.size }}\n  app.yaml: |\n    wait: {{ .Values.wait }}\n    \
         word: {{ .Values.word }}\n    db: {{ .Values.dbHost }}\n    {{- .Values.more | nindent 4 }}\n",
    );
    sandbox.write(
        "old.yaml",
        "size: 1Gi\nwait: 41s\nword: maple\ndbHost: db1:80\nmore: \"a: on\\nb: birch\"\n",
    );
    sandbox.write(
        "new.yaml",
        "size: 2Gi\nwait: 47s\nword: cedar\ndbHost: db2:80\nmore: \"a: off\\nb: larch\"\n",
    );
    let report =
        sandbox.run(&["diff", "a", "-f", "new.yaml", "--before-values", "old.yaml"]).stdout;
    for shown in ["1Gi -> 2Gi", "41s -> 47s", "a changed: true -> false", "db1:80 -> db2:80"] {
        assert!(report.contains(shown), "{report}");
    }
    assert!(["maple", "cedar", "birch", "larch"].iter().all(|it| !report.contains(it)), "{report}");
}

#[test]
fn a_setting_that_its_program_declares_as_plain_is_shown() {
    let sandbox = chart("  alertmanager.yml: |\n    {{- toYaml .Values.config | nindent 4 }}\n");
    let values = |name: &str| {
        format!(
            "config:\n  route: {{receiver: {name}-team}}\n  receivers:\n  - name: {name}-team\n    \
             opsgenie_configs: [{{api_key: {name}-a, note: {name}-Zq7xKv9w, details: {{b: {name}-b}}}}]\n"
        )
    };
    sandbox.write("old.yaml", values("maple"));
    sandbox.write("new.yaml", values("cedar"));
    let report =
        sandbox.run(&["diff", "a", "-f", "new.yaml", "--before-values", "old.yaml"]).stdout;
    assert!(report.contains("maple-team -> cedar-team"), "{report}");
    assert!(["cedar-a", "cedar-b", "Zq7x"].iter().all(|it| !report.contains(it)), "{report}");
}

#[test]
fn a_secret_under_a_misspelt_setting_is_hidden() {
    let pagerduty =
        "route: {receiver: a}\nreceivers:\n- name: a\n  pagerduty_configs:\n  - routing_kye: maple";
    let grafana = "[server]\nhttp_port = 80\n[auth.github]\nclient_secert = maple";
    let redis = "port 1\ndir /a\nrequirepas maple\nmasterauht maple";
    for (file, config) in
        [("alertmanager.yml", pagerduty), ("grafana.ini", grafana), ("redis.conf", redis)]
    {
        let sandbox = repository(&[("a", "")]);
        let head = SECRET.replace("Secret", "ConfigMap").replace("stringData", "data");
        let entry = format!("  {file}: |\n    {{{{- .Values.config | nindent 4 }}}}\n");
        sandbox.write("a/templates/config.yaml", head + &entry);
        sandbox.write("prod.yaml", format!("config: |\n  {}\n", config.replace('\n', "\n  ")));
        for format in ["human", "json", "html"] {
            let report =
                sandbox.run(&["--check", "a", "-f", "prod.yaml", "-v", "--format", format]);
            let report = report.stdout;
            assert!(report.contains("did you mean") && !report.contains("maple"), "{report}");
        }
    }
}

#[test]
fn a_config_in_a_secret_keeps_its_keys_in_a_finding() {
    let sandbox = chart("  rabbitmq.conf: |\n    {{- .Values.config | nindent 4 }}\n");
    sandbox.write("prod.yaml", "config: |\n  consumer_timeout = 30m\n");
    let report = sandbox.run(&["--check", "a", "-f", "prod.yaml"]).stdout;
    assert!(report.contains("consumer_timeout = 30m") && !report.contains("***"), "{report}");
}

#[test]
fn no_finding_compares_one_mask_with_another() {
    let sandbox =
        chart("  a: {{ .Values.password | quote }}\n  b: {{ .Values.token | int | quote }}\n");
    sandbox.write("prod.yaml", "password: 0123456\ntoken: 12ab34\n");
    let (_, report) = check(&sandbox, &["a", "-f", "prod.yaml"]);
    let messages = super::rows(&report["findings"], &["message"]);
    assert_eq!(messages.len(), 2, "{messages:?}");
    assert!(messages.iter().all(|message| !message.contains("****")), "{messages:?}");
}

/// Each finding is masked by a search of its file that is made once.
#[test]
fn thousands_of_secrets_with_findings_are_all_masked() {
    let secret = |number| {
        format!(
            "---\n{}  a: Zq7x{number}\n  b.json: '{{Zq7x'\n",
            SECRET.replace(": a", &format!(": s{number}"))
        )
    };
    let sandbox = Sandbox::with(&[("all.yaml", &(0..2000).map(secret).collect::<String>())]);
    let (_, report) = check(&sandbox, &["all.yaml"]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 2000);
    assert!(!report.to_string().contains("Zq7x"));
}

#[test]
fn a_config_under_a_doubtful_name_keeps_its_keys() {
    let sandbox = repository(&[("a", "credentialConfig: |\n  wait: 30s\n  word: maple\n")]);
    let template = "apiVersion: a.io/v1\nkind: A\nmetadata:\n  name: a\nspec:";
    sandbox.write(
        "a/templates/config.yaml",
        [template, "{{ .Values.credentialConfig | nindent 2 }}"].concat(),
    );
    assert_eq!(crate::snapshots::with_key(&sandbox, "key", &["--update"]), 0);
    let snapshot = std::fs::read_to_string(sandbox.path("snapshots/a/default.yaml")).unwrap();
    assert!(snapshot.contains("  wait: 30s\n  word: __masked_"), "{snapshot}");
}
