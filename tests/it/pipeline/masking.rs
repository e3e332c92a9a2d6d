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
