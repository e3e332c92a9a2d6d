# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/flux-repository/charts/dashboards
deployed: releases/charts-under-test/flux-repository/clusters/prod/monitoring/dashboards
release: dashboards
namespace: monitoring
helm: 4
flags:
- --skip-tests
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboards
data:
  grafana.ini: |
    [smtp]
    enabled = true
    host = mail.example.com:587
    from_address = admin@grafana.localhost
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dashboards
spec:
  replicas: 2
  selector:
    matchLabels:
      app: dashboards
  template:
    metadata:
      labels:
        app: dashboards
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:12.1.0
          volumeMounts:
            - name: config
              mountPath: /etc/grafana
      volumes:
        - name: config
          configMap:
            name: dashboards
