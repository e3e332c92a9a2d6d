apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  app.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  wait: {{ .Values.wait }}
  app.yaml: |
    wait: {{ .Values.wait }}
    password: {{ .Values.password }}
    {{- with .Values.more }}
    more: true
    {{- end }}
