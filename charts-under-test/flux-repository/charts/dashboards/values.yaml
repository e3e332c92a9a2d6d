replicas: 1
smtp:
  # The mail server, with its port.
  host: localhost:25
  # Who alerts come from.
  fromAddress: admin@grafana.localhost
