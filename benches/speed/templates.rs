//! Parsing and running templates, beside gtmpl, on what it can run.

use std::collections::HashMap;

use crate::product::Document;
use anyhow::ensure;

use crate::generated::services;
use crate::measure::milliseconds;

const LOOP: &str = r#"{{ range $i, $it := .services }}
- name: {{ $it.name }}
  {{- if and $it.enabled (gt $it.port 8010) }}
  url: {{ printf "%s:%d" $it.host $it.port }}
  {{- end }}
{{- end }}"#;

const CALLS: &str = r#"{{ define "labels" }}app: {{ .name }}{{ with .host }}, at: {{ . }}{{ end }}{{ end }}
{{- range .services }}{{ template "labels" . }}
{{ end }}"#;

pub fn run() -> anyhow::Result<()> {
    let long =
        "{{ if .title }}title: {{ .title }}{{ else }}none{{ end }} and some text\n".repeat(500);
    println!("{:<16}{:>12}{:>16}{:>12}", "ms", "helmloupe", "with origins", "gtmpl");
    for (name, template, count) in [("loop", LOOP, 500), ("calls", CALLS, 500), ("long", &long, 1)]
    {
        let values = services(count);
        let plain = Document::read(&values)?;
        let (traced, theirs) = (plain.with_origins(), for_gtmpl(&serde_yaml::from_str(&values)?));
        let context = gtmpl::Context::from(theirs);
        let gtmpl = || {
            let mut parsed = gtmpl::Template::default();
            parsed.parse(template)?;
            anyhow::Ok(parsed.render(&context)?)
        };
        ensure!(plain.render(template)? == gtmpl()?.as_bytes(), "the outputs of {name} differ");
        println!(
            "{name:<16}{:>12.3}{:>16.3}{:>12.3}",
            milliseconds(|| plain.render(template))?,
            milliseconds(|| traced.render(template))?,
            milliseconds(gtmpl)?
        );
    }
    Ok(())
}

fn for_gtmpl(value: &serde_json::Value) -> gtmpl_value::Value {
    use serde_json::Value::{Array, Bool, Null, Number, Object, String};
    match value {
        Null => gtmpl_value::Value::Nil,
        Bool(truth) => (*truth).into(),
        Number(number) => number.as_i64().unwrap_or_default().into(),
        String(text) => text.as_str().into(),
        Array(items) => gtmpl_value::Value::Array(items.iter().map(for_gtmpl).collect()),
        Object(entries) => {
            let entries = entries.iter().map(|(key, value)| (key.clone(), for_gtmpl(value)));
            gtmpl_value::Value::Map(entries.collect::<HashMap<_, _>>())
        }
    }
}
