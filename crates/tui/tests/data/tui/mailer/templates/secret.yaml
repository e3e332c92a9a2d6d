apiVersion: v1
kind: Secret
metadata:
  name: mailer
stringData:
  login.yaml: |
    relay: {{ .Values.smtp.host | quote }}
    password: {{ .Values.smtp.password }}
  {{- with .Values.alerts }}
  alerts: {{ toYaml . | quote }}
  {{- end }}
data:
  token: {{ .Values.smtp.password | b64enc }}
