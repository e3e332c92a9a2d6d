//! What `--check` finds in the tiny charts of `tests/data/findings`.
//!
//! Each table of a file is one chart. Its template is the concatenation of:
//! - `template`, as it stands;
//! - `config`, as the entry `name` of a ConfigMap;
//! - `container`, as more fields of a Pod's container, whose image is `image`, and which mounts that
//!   ConfigMap.
//!
//! `defaults` is its values.yaml, `files` are any others, and `values` and `flags` are the user's.
//! `finds` lists every error and warning as `SEVERITY RULE VALUE`, and may list notes. `says` must be
//! somewhere in the report.

use std::fs;

use rayon::prelude::*;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::program::{Sandbox, project};

fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}

fn template(case: &Item) -> String {
    let field = |name: &str| case.get(name).and_then(Item::as_str);
    let start =
        |kind: &str| format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {{name: app}}\n");
    let mut template = field("template").unwrap_or_default().to_owned();
    if let Some(config) = field("config") {
        let (name, body) = (field("name").unwrap(), indented(config, 4));
        template += &format!("\n{}data:\n  {name}: |\n{body}", start("ConfigMap"));
    }
    if field("container").or(field("image")).is_some() {
        let image = field("image").unwrap_or("app:1");
        template += &format!("\n{}spec:\n", start("Pod"));
        template += "  volumes: [{name: config, configMap: {name: app}}]\n  containers:\n";
        template += &format!("  - name: app\n    image: {image}\n");
        template += "    volumeMounts: [{name: config, mountPath: /etc/app}]\n";
        template += &indented(field("container").unwrap_or_default(), 4);
    }
    template
}

fn text<'a>(case: &'a Item, name: &str) -> &'a str {
    case.get(name).and_then(Item::as_str).unwrap_or_default()
}

pub fn list<'a>(case: &'a Item, name: &str) -> Vec<&'a str> {
    let items = case.get(name).and_then(Item::as_array).into_iter().flatten();
    items.map(|item| item.as_str().unwrap()).collect()
}

/// The chart in `c`, and the user's values in `prod.yaml`.
pub fn chart_of(case: &Item) -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        ("c/templates/all.yaml", &template(case)),
        ("c/values.yaml", text(case, "defaults")),
        ("prod.yaml", text(case, "values")),
    ]);
    for (path, content) in
        case.get("files").and_then(Item::as_table_like).iter().flat_map(|it| it.iter())
    {
        sandbox.write(&format!("c/{path}"), content.as_str().unwrap());
    }
    sandbox
}

fn shortfall(title: &str, case: &Item) -> Option<String> {
    let sandbox = chart_of(case);
    let flags = ["--check", "c", "-f", "prod.yaml", "--format", "json"];
    let outcome = sandbox.run(&[&flags[..], &list(case, "flags")].concat());
    let Ok(report) = serde_json::from_str::<Value>(&outcome.stdout) else {
        return Some(format!("{title}: {outcome:?}"));
    };
    let findings = report["findings"].as_array().unwrap();
    let line = |finding: &Value| {
        let words = ["severity", "rule", "value"].map(|field| finding[field].as_str());
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let mut expected = list(case, "finds");
    let mut found: Vec<_> = findings.iter().map(line).collect();
    found.retain(|line| !line.starts_with("note") || expected.contains(&line.as_str()));
    found.sort();
    expected.sort_unstable();
    let describe =
        |it: &Value| format!("\n  found {}: {} ({})", line(it), it["message"], it["help"]);
    (found != expected || !outcome.stdout.contains(text(case, "says"))).then(|| {
        format!(
            "{title}: expected {expected:?} {}{}",
            text(case, "says"),
            findings.iter().map(describe).collect::<String>()
        )
    })
}

#[test]
fn each_chart_gives_the_findings_listed_with_it() {
    let mut cases = Vec::new();
    for file in fs::read_dir(project("tests/data/findings")).unwrap().flatten() {
        let tables: DocumentMut = fs::read_to_string(file.path()).unwrap().parse().unwrap();
        let titled = |(name, case): (&str, &Item)| {
            (format!("{} [{name}]", file.file_name().display()), case.clone())
        };
        cases.extend(tables.iter().map(titled));
    }
    assert!(!cases.is_empty());
    let shortfalls: Vec<_> =
        cases.par_iter().filter_map(|(title, case)| shortfall(title, case)).collect();
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n"));
}
