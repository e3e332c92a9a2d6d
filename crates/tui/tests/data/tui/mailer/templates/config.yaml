apiVersion: v1
kind: ConfigMap
metadata:
  name: mailer
  annotations:
    helmloupe/consumers: mail.ini=go-ini
data:
  mail.ini: |
    ; Mail goes out through one relay, which every pod of the release shares with the others.
    [smtp]
    host = {{ .Values.smtp.host }}
    from_name = {{ .Values.smtp.fromName }}
    from_address = {{ .Values.smtp.fromAddress | default "alerts@localhost" }}
  greeting: {{ .Values.greeting | quote }}
