{{- range .Values.hosts }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .name | quote }}}
data: {tls: {{ hasKey . "tls" | quote }}}
{{- end }}
