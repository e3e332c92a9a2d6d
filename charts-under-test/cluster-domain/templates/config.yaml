apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-gateway
data:
  default.conf: |
    server {
      listen 8080;
      location /api/ {
        proxy_pass http://api.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}:8080;
      }
      location /search/ {
        proxy_pass http://search.{{ .Release.Namespace }}.svc.{{ .Values.search.clusterDomain | default "cluster.local" }}:7700;
      }
    }
