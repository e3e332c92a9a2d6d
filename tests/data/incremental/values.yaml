name: app
port: 8080
password: "s3cret#1"
greeting: "hello {{ .Values.name }}"
writes: false
labels: {tier: web}
extra: {}
hosts:
  - {name: a.example, tls: true}
  - {name: b.example}
global: {domain: example.org}
sub: {enabled: true}
