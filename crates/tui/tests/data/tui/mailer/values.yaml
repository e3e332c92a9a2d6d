smtp:
  # The relay, as host:port.
  host: relay.internal:587
  # Who the mail is from.
  fromName: Alerts
  fromAddress: ""
  password: orchard
greeting: hello
legacy:
  retries: 3
