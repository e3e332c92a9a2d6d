# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/nothing-wrong
values:
- charts-under-test/nothing-wrong/ci/prod-values.yaml
release: release-name
namespace: default
helm: 4
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-controller
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: release-name
      app.kubernetes.io/name: controller
  template:
    metadata:
      annotations:
        checksum/config: __masked_6f9825e61c64a350__
      labels:
        app.kubernetes.io/instance: release-name
        app.kubernetes.io/name: controller
    spec:
      containers:
        - name: controller
          args:
            - --cloud-config=/etc/cloud/cloud.conf
          env:
            - name: CLUSTER_NAME
              value: "shop #2"
          image: provider-os/openstack-cloud-controller-manager:v1.33.0
          volumeMounts:
            - name: config
              mountPath: /etc/cloud
              readOnly: true
      volumes:
        - name: config
          secret:
            secretName: release-name-controller
---
apiVersion: v1
kind: Secret
metadata:
  name: release-name-controller
stringData:
  cloud.conf: |
    ; gcfg undoes the escapes that quote writes.
    [Global]
    auth-url = "https://keystone.internal/v3"
    username = "controller"
    password = "__masked_4b2cb26e85fb163d__"
  labels.json: '{"topology.corp.internal/rack":"__masked_bdf12e11a69735e8__"}'
