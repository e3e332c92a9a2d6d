apiVersion: v1
kind: Service
metadata:
  name: service
  annotations:
    checksum: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
spec:
  ports: [{port: {{ required "a port is needed" .Values.port }}}]
