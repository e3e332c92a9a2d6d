# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
chart: charts-under-test/nothing-wrong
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
        checksum/config: __masked_d85c2580ae18510d__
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
              value: kubernetes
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
    password = "__masked_c1b31d42e6bddba0__"
  labels.json: "{}"
