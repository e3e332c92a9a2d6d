apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "name" . }}
  labels: {{- include "labels" . | nindent 4 }}
data:
  app.ini: |
    [server]
    port = {{ .Values.port }}
    password = {{ .Values.password }}
    greeting = {{ tpl (toString .Values.greeting) . }}
    {{ tpl (.Files.Get "files/motd.ini") . | trim }}
  hosts.yaml: | {{- toYaml .Values.hosts | nindent 4 }}
