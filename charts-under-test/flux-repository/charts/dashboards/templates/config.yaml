apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  grafana.ini: |
    [smtp]
    enabled = true
    host = {{ .Values.smtp.host }}
    from_address = {{ .Values.smtp.fromAddress }}
