# Entries that no pod of the release mounts.
apiVersion: v1
kind: ConfigMap
metadata: {name: known}
data:
  grafana.ini: "[a]\nb = c" #> grafana.ini: grafana-ini
  datasources.yaml: "datasources: []\n" #> datasources.yaml: grafana-yaml
  cloud.conf: "[Global]\na = b" #> cloud.conf: gcfg
  cloud-config: "users:\n- a\npackages: []\n" #> cloud-config: go-yaml?
  vsphere.conf: "[Global]\nuser = a" #> vsphere.conf: gcfg
  vsphere.yaml: "global:\n  user: a" #> vsphere.yaml: go-yaml
  config.env: "export MINIO_ROOT_USER=\"a$b\"" #> config.env: minio-env
  pgbouncer.ini: "[databases]\n* = host=db" #> pgbouncer.ini: pgbouncer
  airflow.cfg: "[core]\na = 5%%" #> airflow.cfg: configparser
  alembic.ini: "[alembic]\nscript_location = %(here)s/db" #> alembic.ini: configparser-raw
  extra.cnf: "[mysqld]\nskip-name-resolve" #> extra.cnf: mysql
---
apiVersion: v1
kind: ConfigMap
metadata: {name: lookalikes}
data:
  csr.cnf: "[req]\ndistinguished_name = dn" #> csr.cnf: none
  application.conf: "a: 1\nb: ${?B}\nc { d = 1 }" #> application.conf: hocon
  appsettings.json: "// note\n{}" #> appsettings.json: none
  stub.json: "{\n  // note\n}" #> stub.json: json?
  share.conf: "[oslo_policy]\na = 5%" #> share.conf: oslo-config
  dsn: mysql://user:word@tcp(db:3306)/shop
  run.sh: "@test \"it works\" {\n  true\n}" #> run.sh: none
  hook: "#!/usr/bin/env python3\nprint('(')" #> hook: python
  README.md: "Note: one\nNote: two" #> README.md: none
  patch: "a: 1\nb: {{ .Values.b }}" #> patch: none
  server.yaml: "true"
  ca: "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: plain}
binaryData:
  logback.xml: PGEvPg== #> logback.xml: xml
data:
  start: "#!/bin/bash\necho" #> start: shell
  joined: "#!/bin/shset -e\necho" #> joined: shell
  app.env: "A=1\n" #> app.env: dotenv?
  app.ini: "[a]\nb = 1\n" #> app.ini: go-ini?
