apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-grafana
data:
  grafana.ini: |
    [server]
    # Last change: {{ .Values.changeNote | wrap 60 | indent 4 | trim }}
    root_url = """{{ .Values.rootUrl }}"""

    [analytics]
    reporting_enabled = {{ .Values.reporting }}
