replicas: 1
image:
  repository: prom/alertmanager
  # Empty means the chart's appVersion.
  tag: ""
smtp:
  # The relay, as host:port.
  host: relay.internal:587
  # The sender of every alert.
  from: ""
  username: alerts
  password: orchard
# Who gets the alerts.
onCall: root@localhost
