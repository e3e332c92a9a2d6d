//! `helmloupe lsp`, through the protocol.

mod editor;
mod neovim;
mod templates;
mod values;

use crate::program::Sandbox;

const VALUES: &str = "\
# Who mail comes from.
fromName: Ops
# adminPassword: change-me

database:
  # Where it runs.
  type: internal
resources: {}
";
const HELPERS: &str = "{{- define \"web.name\" -}}{{ .Release.Name }}-web{{- end }}\n";
const CONFIG: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include \"web.name\" . }}
data:
  grafana.ini: |
    [smtp]
    from_name = {{ .Values.fromName }}
    {{- with .Values.adminPassword }}
    password = \"\"\"{{ . }}\"\"\"
    {{- end }}
  {{- with .Values.database }}
  local: {{ if eq .type \"internal\" }}a{{ else if eq .type \"external\" }}b{{ end }}
  {{- end }}
";
const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: {{ include \"web.name\" . }}
spec:
  containers:
    - name: web
      image: web:1
      {{- with .Values.resources }}
      resources: {{ toJson . }}
      {{- end }}
";
const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: apps
spec:
  interval: 1h
  chart:
    spec:
      chart: ./web
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    fromName: Shop
";
const SETTINGS: &str = "\
charts:
  - path: web
    environments:
      prod: {values: [prod.yaml]}
      canary: {values: [prod.yaml], release: canary}
";

fn repository() -> Sandbox {
    Sandbox::with(&[
        (".git/HEAD", ""),
        (".helmloupe.yaml", SETTINGS),
        ("prod.yaml", "fromName: Prod\n"),
        ("apps/shop.yaml", RELEASE),
        ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("web/values.yaml", VALUES),
        ("web/templates/_helpers.tpl", HELPERS),
        ("web/templates/config.yaml", CONFIG),
        ("web/templates/pod.yaml", POD),
    ])
}
