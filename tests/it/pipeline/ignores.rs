//! Silencing a finding, by a comment or in the configuration.

use super::{FAULTY, RULE, SOUND, TEMPLATE, check, repository, rows};

const COMMENT: &str = "helmloupe: ignore escape/value-changed -- the number may go";
const UNUSED: &str = "comment/unused-ignore";

fn commented_template() -> String {
    TEMPLATE.replace("    from_name", &format!("    {{{{- /* {COMMENT} */}}}}\n    from_name"))
}

#[test]
fn a_comment_in_the_template_or_the_values_silences_a_finding() {
    for (file, content) in [
        ("a/templates/config.yaml", commented_template()),
        ("a/values.yaml", format!("# {COMMENT}\n{FAULTY}")),
        ("a/values.yaml", format!("{} # {COMMENT}\r\n", FAULTY.trim_end())),
    ] {
        let sandbox = repository(&[("a", FAULTY)]);
        sandbox.write(file, &content);
        let (status, report) = check(&sandbox, &[]);
        assert_eq!((status, rows(&report["findings"], &["rule"])), (0, vec![]), "{content}");
        assert_eq!(report["summary"]["ignored"], 1);
    }
}

#[test]
fn a_comment_that_is_misplaced_or_incomplete_silences_nothing_and_is_reported() {
    for values in [
        format!("# {COMMENT}\nother: 1\n{FAULTY}"),
        format!("# helmloupe: ignore syntax -- another family\n{FAULTY}"),
        format!("# helmloupe: ignore {RULE}\n{FAULTY}"),
        format!("# helmloupe: ignore escape/none -- no such rule\n{FAULTY}"),
    ] {
        let (_, report) = check(&repository(&[("a", &values)]), &[]);
        let expected = [format!("{RULE} error 8"), format!("{UNUSED} warning 1")];
        assert_eq!(rows(&report["findings"], &["rule", "severity", "line"]), expected, "{values}");
    }
}

#[test]
fn a_comment_is_unused_only_if_no_environment_needs_it() {
    let sandbox = repository(&[("a", SOUND)]);
    sandbox.write("a/templates/config.yaml", commented_template());
    let found = |flags| rows(&check(&sandbox, flags).1["findings"], &["rule", "severity"]);
    assert_eq!(found(&[]), [format!("{UNUSED} warning")]);
    sandbox.write("a/ci/prod-values.yaml", FAULTY);
    assert!(found(&[]).is_empty());
    assert_eq!(found(&["a"]), [format!("{UNUSED} note")]);
}

#[test]
fn a_comment_for_the_probe_is_not_judged_without_it() {
    let values = format!("# helmloupe: ignore latent -- never set by users\n{SOUND}");
    assert_eq!(check(&repository(&[("a", &values)]), &[]).0, 0);
}

#[test]
fn an_entry_in_the_configuration_silences_what_meets_all_of_its_conditions() {
    for (conditions, left) in [
        ("rule: escape", &[][..]),
        ("rule: '*', file: a", &["b"]),
        ("rule: escape/value-changed, file: 'b/values.*'", &["a"]),
        ("rule: escape, value: na*, config: '*.ini', resource: ConfigMap/*", &[]),
        ("rule: escape, value: name, config: other.ini", &["a", "b", ".helmloupe.yaml"]),
        ("rule: syntax", &["a", "b", ".helmloupe.yaml"]),
    ] {
        let sandbox = repository(&[("a", FAULTY), ("b", FAULTY)]);
        sandbox.write(".helmloupe.yaml", format!("ignore:\n  - {{{conditions}, reason: why}}"));
        let files = rows(&check(&sandbox, &[]).1["findings"], &["file"]);
        let folders: Vec<_> = files.iter().map(|file| file.split('/').next().unwrap()).collect();
        assert_eq!(folders, left, "{conditions}");
    }
}

#[test]
fn a_narrower_run_does_not_judge_the_configuration() {
    let sandbox = repository(&[("a", SOUND), ("b", FAULTY)]);
    sandbox.write(".helmloupe.yaml", "ignore: [{rule: escape, reason: why}]");
    assert_eq!(check(&sandbox, &["a"]).0, 0);
    assert_eq!(check(&sandbox, &["--shard", "1/2"]).0, 0);
}
