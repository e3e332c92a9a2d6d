//! A chart that one TOML table describes.
//!
//! Its template is the concatenation of:
//! - `template`, as it stands;
//! - `config`, as the entry `name` of a ConfigMap;
//! - `container`, as more fields of a Pod's container, whose image is `image`, and which mounts that
//!   ConfigMap.
//!
//! `defaults` is its values.yaml, `files` are any others, and `values` and `flags` are the user's.

use toml_edit::Item;

use crate::program::Sandbox;

const KEYS: [&str; 9] =
    ["template", "config", "name", "container", "image", "defaults", "files", "values", "flags"];

/// Fails on a key that is neither the chart's nor among `expectations`, because a misspelt one
/// would leave the case testing less than it seems to.
pub fn check_keys(case: &Item, expectations: &[&str]) {
    for (key, _) in case.as_table_like().expect("a case is a table").iter() {
        assert!(KEYS.contains(&key) || expectations.contains(&key), "unknown key `{key}`");
    }
    assert_eq!(
        case.get("name").is_some(),
        case.get("config").is_some(),
        "`config` goes with `name`"
    );
}

fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}

fn template(case: &Item) -> String {
    let field = |name: &str| case.get(name).map(|_| text(case, name));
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

pub fn text<'a>(case: &'a Item, name: &str) -> &'a str {
    case.get(name).map_or("", |it| it.as_str().unwrap_or_else(|| panic!("`{name}` is no string")))
}

pub fn list<'a>(case: &'a Item, name: &str) -> Vec<&'a str> {
    let items =
        case.get(name).map(|it| it.as_array().unwrap_or_else(|| panic!("`{name}` is no list")));
    items.into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

/// The chart in `c`, and the user's values in `prod.yaml`.
pub fn chart_of(case: &Item) -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        ("c/templates/all.yaml", &template(case)),
        ("c/values.yaml", text(case, "defaults")),
        ("prod.yaml", text(case, "values")),
    ]);
    for (path, content) in case
        .get("files")
        .iter()
        .flat_map(|it| it.as_table_like().expect("`files` is a table").iter())
    {
        sandbox.write(&format!("c/{path}"), content.as_str().unwrap());
    }
    sandbox
}
