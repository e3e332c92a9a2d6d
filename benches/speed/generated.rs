//! Values and charts of any size.

use std::fs;

use tempfile::TempDir;

#[derive(Clone, Copy)]
pub struct Size {
    /// Each a ConfigMap, a Deployment and a Service.
    pub templates: usize,
    /// Of one map of the values, each read by its name.
    pub keys: usize,
    /// Of one list of the values, each becoming a port and an env entry.
    pub items: usize,
    /// Of one INI config, each holding a value.
    pub config_lines: usize,
}

impl Size {
    pub const ORDINARY: Self = Self { templates: 30, keys: 100, items: 20, config_lines: 100 };
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

pub fn services(count: usize) -> String {
    let service = |at| {
        let (port, enabled) = (8000 + at, at % 3 > 0);
        format!("- name: s{at}\n  host: \"s{at}.example\"\n  port: {port}\n  enabled: {enabled}")
    };
    format!("title: Services\nservices:\n{}", lines(count, service))
}

const HELPERS: &str = r#"{{ define "labels" -}}
app: {{ .Values.title | default .Chart.Name | lower | trunc 63 | quote }}
release: {{ .Release.Name }}
{{- end }}"#;

const POD: &str = r#"apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
  - name: app
    image: app:1
    env:
    {{- range .Values.services }}
    - {name: {{ upper .name }}, value: {{ printf "http://%s:%v" .host .port | quote }}}
    {{- end }}
    ports:
    {{- range .Values.services }}{{ if .enabled }}
    - {name: {{ .name }}, containerPort: {{ .port }}}
    {{- end }}{{ end }}
"#;

/// A workload that mounts the ConfigMap of its name, and its Service.
const APP: &str = "---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      volumes: [{name: config, configMap: {name: NAME}}]
      containers:
      - name: app
        image: app:1
        ports: [{name: http, containerPort: 80}]
        volumeMounts: [{name: config, mountPath: /etc/app}]
---
apiVersion: v1
kind: Service
metadata: {name: NAME}
spec: {selector: {app: NAME}, ports: [{port: 80, targetPort: http}]}
";

fn config_map(name: &str, data: &str) -> String {
    let labels = r#"{{- include "labels" . | nindent 4 }}"#;
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n  labels: {labels}\ndata:\n{data}"
    )
}

pub fn chart(size: Size) -> std::io::Result<TempDir> {
    let folder = TempDir::new()?;
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content);
    fs::create_dir(folder.path().join("templates"))?;
    write("Chart.yaml", "apiVersion: v2\nname: generated\nversion: 1.0.0\n")?;
    let settings = lines(size.keys, |at| format!("  key{at}: value {at}"));
    write(
        "values.yaml",
        &format!("{}upstream: http://app:80/a\nsettings:\n{settings}", services(size.items)),
    )?;
    write("templates/_helpers.tpl", HELPERS)?;
    write("templates/pod.yaml", POD)?;
    let keys =
        lines(size.keys, |at| format!("  k{at}: {{{{ .Values.settings.key{at} | quote }}}}"));
    write("templates/settings.yaml", &config_map("settings", &keys))?;
    let ini = lines(size.config_lines, |at| format!("    k{at} = {{{{ .Values.upstream }}}}"));
    write("templates/ini.yaml", &config_map("ini", &format!("  app.ini: |\n    [app]\n{ini}")))?;
    for at in 0..size.templates {
        let data = "  app.json: |\n    {\"title\": {{ toJson .Values.title }}, \"retries\": 3}\n";
        let name = format!("app{at}");
        let template = config_map(&name, data) + &APP.replace("NAME", &name);
        write(&format!("templates/{name}.yaml"), &template)?;
    }
    Ok(folder)
}
