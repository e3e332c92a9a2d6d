# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 1
chart: web
values:
- prod.yaml
release: release-name
namespace: default
helm: 4
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  app.yaml: |
    dsn: app:made-up-Pass-2@tcp(db:3306)/app
    host: db1
    token: __masked__
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  app.yaml: |
    wait: __masked__
    password: __masked__
  wait: __masked__
