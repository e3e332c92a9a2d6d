apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-alertmanager
stringData:
  alertmanager.yml: |
    # Mail goes out through one relay.
    global:
      smtp_smarthost: {{ .Values.smtp.host | quote }}
      smtp_from: {{ .Values.smtp.from | default "alerts@localhost" | quote }}
      smtp_auth_username: {{ .Values.smtp.username | quote }}
      smtp_auth_password: {{ .Values.smtp.password }}
    route:
      receiver: on-call
    receivers:
      - name: on-call
        email_configs:
          - to: {{ .Values.onCall | quote }}
