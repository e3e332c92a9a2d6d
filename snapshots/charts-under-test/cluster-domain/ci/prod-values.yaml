# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/cluster-domain
values:
- charts-under-test/cluster-domain/ci/prod-values.yaml
release: release-name
namespace: default
helm: 4
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-gateway
data:
  default.conf: |
    server {
      listen 8080;
      location /api/ {
        proxy_pass http://api.default.svc.k8s.corp.internal:8080;
      }
      location /search/ {
        proxy_pass http://search.default.svc.cluster.local:7700;
      }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-gateway
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: release-name
      app.kubernetes.io/name: gateway
  template:
    metadata:
      annotations:
        checksum/config: __masked_7ea69645af797fe6__
      labels:
        app.kubernetes.io/instance: release-name
        app.kubernetes.io/name: gateway
    spec:
      containers:
        - name: gateway
          image: nginx:1.29.1
          ports:
            - name: http
              containerPort: 8080
          volumeMounts:
            - name: config
              mountPath: /etc/nginx/conf.d
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: release-name-gateway
