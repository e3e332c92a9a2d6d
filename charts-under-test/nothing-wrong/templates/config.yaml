apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-controller
stringData:
  cloud.conf: |
    ; gcfg undoes the escapes that quote writes.
    [Global]
    auth-url = {{ .Values.cloud.authUrl | quote }}
    username = {{ .Values.cloud.username | quote }}
    password = {{ .Values.cloud.password | quote }}
  labels.json: {{ toJson .Values.nodeLabels | quote }}
