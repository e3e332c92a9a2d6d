# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/wrapped-comment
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
    # Last change: First install
    root_url = """http://localhost:3000"""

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
        checksum/config: __masked_6fda53fa50c4b4cf__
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
