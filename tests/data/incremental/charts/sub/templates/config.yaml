apiVersion: v1
kind: ConfigMap
metadata: {name: sub}
data:
  sub.json: |
    {"domain": {{ .Values.global.domain | toJson }}, "size": {{ .Values.size }}}
