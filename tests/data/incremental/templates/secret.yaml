apiVersion: v1
kind: Secret
metadata:
  name: secret
  labels: {{- include "labels" . | nindent 4 }}
data:
  url: {{ printf "db://me:%v@%v/x" (.Values.password | default (randAlphaNum 8)) .Values.global.domain | b64enc }}
