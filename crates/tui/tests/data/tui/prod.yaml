# Production.
smtp:
  password: "Rain7Oak"
  fromName: "Team"
  host: mail.corp.internal:587 # the new relay
