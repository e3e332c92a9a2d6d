apiVersion: v1
kind: ConfigMap
metadata: {name: files}
data:
  site: "gzip on;\n" #> site: nginx
  redis.conf: "[[inputs.redis]]\n" #> redis.conf: toml
  provider: "[Global]\na = b\n" #> provider: gcfg
  setup: "a=1\nb=2\n" #> setup: shell
  common.env: "A=1\nB=2\n" #> common.env: shell
  data.env: "A=1\nB=2\n" #> data.env: dotenv?
  mailer.ini: "[a]\nb = 1\n" #> mailer.ini: configparser?
  my.cnf: "[client]\nuser = a\n" #> my.cnf: go-ini
  log.format.json: one line
---
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  volumes:
    - {name: files, configMap: {name: files}}
  containers:
    - name: web
      image: example/shop:1
      volumeMounts: [{name: files, mountPath: /etc/nginx/conf.d/site.conf, subPath: site}]
      env:
        - name: FORMAT
          valueFrom: {configMapKeyRef: {name: files, key: log.format.json}}
    - name: metrics
      image: telegraf:1.30
      volumeMounts: [{name: files, mountPath: /etc/telegraf/telegraf.d/redis.conf, subPath: redis.conf}]
    - name: cloud
      image: example/controller:1
      args: [--cloud-config=/etc/provider]
      volumeMounts: [{name: files, mountPath: /etc/provider, subPath: provider}]
    - name: job
      image: busybox:1
      command: [sh, -c, ". /common.env; bash -e /setup; jq . /data.env"] #> command of container job: shell
      volumeMounts:
        - {name: files, mountPath: /setup, subPath: setup}
        - {name: files, mountPath: /common.env, subPath: common.env}
        - {name: files, mountPath: /data.env, subPath: data.env}
    - name: mailer
      image: example/mailer:1
      command: [python3, -m, mailer]
      volumeMounts: [{name: files, mountPath: /mailer.ini, subPath: mailer.ini}]
    - name: exporter
      image: registry.example:5000/prom/mysqld-exporter:v0.15.1
      volumeMounts: [{name: files, mountPath: /my.cnf, subPath: my.cnf}]
