# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/wrapped-comment
values:
- charts-under-test/wrapped-comment/ci/prod-values.yaml
release: release-name
namespace: default
helm: 4
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-grafana
data:
  grafana.ini: |
    [server]
    # Last change: Moved behind the new ingress because the old load balancer
    is retired in March
    root_url = """https://dashboards.corp.internal"""

    [analytics]
    reporting_enabled = false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-grafana
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: release-name
      app.kubernetes.io/name: grafana
  template:
    metadata:
      annotations:
        checksum/config: __masked_630b97700fc42cb4__
      labels:
        app.kubernetes.io/instance: release-name
        app.kubernetes.io/name: grafana
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:12.1.0
          ports:
            - name: http
              containerPort: 3000
          volumeMounts:
            - name: config
              mountPath: /etc/grafana
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: release-name-grafana
