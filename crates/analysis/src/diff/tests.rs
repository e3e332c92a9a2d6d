//! Keyed lists under random edits, and the reading of configs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Diff, Kind};
use crate::{Analysis, Input, Subject};
use helmloupe_helm::render::Options;
use helmloupe_text::SourceFile;

/// The reported changes between two files of manifests, sorted.
fn changes(before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|text| {
        Analysis::of(Input::new(
            Subject::Manifests(SourceFile::new("m.yaml", text)),
            Options::default(),
        ))
    });
    assert!(before.renders() && after.renders());
    let diff = Diff::of(&before, &after);
    let line = |(_, change): (_, &super::Change)| {
        let kind = match change.kind {
            Kind::Added => "+",
            Kind::Removed => "-",
            Kind::Changed => "~",
            Kind::Moved(..) => ">",
        };
        format!("{kind} {}", change.trail.text().to_str())
    };
    let mut lines: Vec<_> = diff.changes().filter(|(_, it)| it.is_reported()).map(line).collect();
    lines.sort();
    lines
}

fn pod(container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: p}}\nspec:\n  containers:\n    - {{name: c, {container}}}\n"
    )
}

fn config(name: &str, text: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\ndata:\n  {name}: {text:?}\n")
}

/// A container's list, how its item N is written with a setting, and the item's label and setting.
const KEYED_LISTS: [[&str; 4]; 3] = [
    ["env", "{name: V_N, value: vSETTING}", "V_N", "value"],
    ["ports", "{containerPort: 8N, hostPort: 9SETTING}", "8N", "hostPort"],
    ["volumeMounts", "{name: dN, mountPath: /mN, subPath: sSETTING}", "/mN", "subPath"],
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    /// Each item is absent or has one of two settings, before and after, and both lists are shuffled.
    #[test]
    fn shuffling_and_inserting_reports_only_the_true_edits(
        list in 0..KEYED_LISTS.len(),
        items in prop::collection::vec(([0..3u8, 0..3u8], any::<[u8; 2]>()), 0..12),
    ) {
        let count = |side: usize| items.iter().filter(|it| it.0[side] > 0).count();
        prop_assume!((count(0), count(1)) != (1, 1), "a lone port may be taken as edited");
        let [field, spelling, label, setting] = KEYED_LISTS[list];
        let written = |side: usize| {
            let mut present: Vec<_> = items.iter().enumerate().filter(|(_, it)| it.0[side] > 0).collect();
            present.sort_by_key(|(_, it)| it.1[side]);
            let item = |(n, it): (usize, &([u8; 2], [u8; 2]))| {
                let item = spelling.replace("SETTING", &it.0[side].to_string());
                item.replace('N', &n.to_string())
            };
            pod(&format!("{field}: [{}]", present.into_iter().map(item).collect::<Vec<_>>().join(", ")))
        };
        let edit = |(n, it): (usize, &([u8; 2], [u8; 2]))| {
            let path = format!("spec.containers[c].{field}[{}]", label.replace('N', &n.to_string()));
            match it.0 {
                [old, new] if old == new => None,
                [0, _] => Some(format!("+ {path}")),
                [_, 0] => Some(format!("- {path}")),
                _ => Some(format!("~ {path}.{setting}")),
            }
        };
        let mut expected: Vec<_> = items.iter().enumerate().filter_map(edit).collect();
        expected.sort();
        prop_assert_eq!(changes(&written(0), &written(1)), expected);
    }
}

#[test]
fn order_counts_only_where_it_has_a_meaning() {
    let (a, b, uses_a) = ("{name: A, value: x}", "{name: B, value: w}", "{name: B, value: $(A)}");
    let swapped = |field, one, other| {
        changes(
            &pod(&format!("{field}: [{one}, {other}]")),
            &pod(&format!("{field}: [{other}, {one}]")),
        )
    };
    assert_eq!(swapped("env", a, b), [""; 0]);
    assert_eq!(swapped("env", a, uses_a), ["> spec.containers[c].env[B]"]);
    assert_eq!(swapped("args", "--a=1", "--b=2"), ["> spec.containers[c].args[--b]"]);
}

#[test]
fn configs_are_compared_as_their_consumers_read_them() {
    for (name, before, after, expected) in [
        (
            "grafana.ini",
            "[server]\nroot_url = a\nx = 1\n",
            "[server]\nx = 1\nroot_url = b\n",
            "~ grafana.ini [server] root_url",
        ),
        (
            "app.yaml",
            "jobs:\n- {name: a}\n- {name: b, m: 1}\n",
            "jobs:\n- {name: b, m: 2}\n- {name: a}\n",
            "~ app.yaml jobs[b].m",
        ),
        (
            "nginx.conf",
            "http {\n gzip on;\n}\n",
            "http {\n gzip off;\n}\n",
            "~ nginx.conf http > gzip",
        ),
        ("run.sh", "#!/bin/sh\na && b\nc\n", "#!/bin/sh\na || b\nc\n", "~ run.sh line 2"),
    ] {
        assert_eq!(changes(&config(name, before), &config(name, after)), [expected]);
    }
}

#[test]
fn what_a_cluster_adds_is_no_change() {
    let service = |metadata, spec| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: s{metadata}}}\nspec: {{{spec}}}\n"
        )
    };
    let live = service(
        ", uid: u, namespace: default, annotations: {meta.helm.sh/release-name: r}",
        "clusterIP: 10.0.0.1, type: ClusterIP, ports: [{port: 80, protocol: TCP, targetPort: 80}]",
    );
    assert_eq!(changes(&live, &service("", "ports: [{port: 80}]")), [""; 0]);
    assert_eq!(
        changes(&live, &service("", "ports: [{port: 80}, {port: 81}]")),
        ["+ spec.ports[81]"]
    );
}
