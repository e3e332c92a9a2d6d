apiVersion: v1
kind: Secret
metadata:
  name: mailer
stringData:
  login.yaml: |
    relay: {{ .Values.smtp.host | quote }}
    password: {{ .Values.smtp.password }}
data:
  token: {{ .Values.smtp.password | b64enc }}
