apiVersion: v1
kind: Secret
metadata:
  name: {{ include "shop.name" . }}
data:
  grafana.ini: {{ printf "[smtp]\nhost = %s\nport = 587\npassword = %s\n[auth.ldap]\nenabled = true\n" .Values.smtp.host .Values.smtp.password | b64enc }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}-texts
data:
  greeting: {{ .Values.greeting | quote }}
  app.json: {{ dict "retries" 3 "inner" (dict "greeting" .Values.greeting | toJson) | toJson | quote }}
