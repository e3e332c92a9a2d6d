smtp:
  host: mail.corp.internal:587
  # Remove the `*` and the finding goes.
  password: "*Rain7Oak"
onCall: platform@corp.internal
