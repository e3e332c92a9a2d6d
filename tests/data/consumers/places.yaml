apiVersion: v1
kind: Pod
metadata:
  name: app
  annotations:
    helmloupe/consumers: OPTIONS=properties, postStart of container app=none
spec:
  containers:
    - name: app
      image: example/app:1
      env:
        - {name: OPTIONS, value: a=b} #> env OPTIONS of container app: properties
        - {name: CONFIG, value: "a: 1\nb: 2"} #> env CONFIG of container app: go-yaml?
      command: [tini, --, bash, -euo, pipefail, -c]
      args:
        #> command of container app: shell
        #> app.json in command of container app: json?
        - |
          cat > /tmp/app.json <<END
          {"host":
            "$HOSTNAME"}
          END
      readinessProbe:
        exec: {command: [sh, -c, test -f /tmp/up]} #> readinessProbe of container app: shell
      lifecycle:
        postStart:
          exec: {command: [sh, -c, "print -l *(.)"]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: app
  annotations:
    nginx.ingress.kubernetes.io/server-snippet: gzip on; #> nginx.ingress.kubernetes.io/server-snippet: nginx
    nginx.ingress.kubernetes.io/modsecurity-snippet: SecRuleEngine On
    example.com/checks: '{"http": true}' #> example.com/checks: json?
---
apiVersion: example.com/v1
kind: Cache
metadata: {name: cache}
spec:
  files:
    redis.conf: "port 1\nsave ''" #> redis.conf: redis
  description: "One line.\nAnd another."
  containers:
    - name: sidecar
      command: [sh, -c, sleep 1] #> command of container sidecar: shell
