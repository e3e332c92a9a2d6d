replicas: 1
mode: plain
labels: {}
ports: [80, 443]
greeting: hello
smtp:
  host: relay
  password: orchard
cache:
  enabled: true
fault: ""
