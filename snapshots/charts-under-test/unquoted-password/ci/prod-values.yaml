# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/unquoted-password
values:
- charts-under-test/unquoted-password/ci/prod-values.yaml
release: release-name
namespace: default
helm: 4
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-alertmanager
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: release-name
      app.kubernetes.io/name: alertmanager
  template:
    metadata:
      annotations:
        checksum/config: __masked_f6e12baf1f529e03__
      labels:
        app.kubernetes.io/instance: release-name
        app.kubernetes.io/name: alertmanager
    spec:
      containers:
        - name: alertmanager
          args:
            - --config.file=/etc/alertmanager/alertmanager.yml
          image: prom/alertmanager:v0.28.1
          volumeMounts:
            - name: config
              mountPath: /etc/alertmanager
              readOnly: true
      volumes:
        - name: config
          secret:
            secretName: release-name-alertmanager
---
apiVersion: v1
kind: Secret
metadata:
  name: release-name-alertmanager
stringData:
  alertmanager.yml: |
    # Mail goes out through one relay.
    global:
      smtp_smarthost: "mail.corp.internal:587"
      smtp_from: "alerts@localhost"
      smtp_auth_username: "alerts"
      smtp_auth_password: __masked_4e257bd8ebfd26fb__
    route:
      receiver: on-call
    receivers:
      - name: on-call
        email_configs:
          - to: "__masked_9adf6611255a0f73__"
