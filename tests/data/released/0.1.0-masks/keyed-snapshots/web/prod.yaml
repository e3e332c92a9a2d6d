# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 1
chart: web
values:
- prod.yaml
release: release-name
namespace: default
helm: 4
key-id: 504d5d7b0a692c11
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  app.yaml: |
    dsn: app:made-up-Pass-2@tcp(db:3306)/app
    host: db1
    token: __masked_ac8d85ee9b62c5e5__
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  app.yaml: |
    wait: __masked_fad6dbbefed28361__
    password: __masked_45d1caf7fd65c7b3__
  wait: __masked_fad6dbbefed28361__
