{{- range list 2 3 }}
---
suite: {{ . }} replicas
templates: [deployment.yaml]
tests:
  - it: scales
    set: {replicas: {{ . }}}
    asserts:
      - equal: {path: spec.replicas, value: {{ . }}}
{{- end }}
