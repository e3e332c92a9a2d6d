apiVersion: v2
name: edits
version: 1.0.0
keywords: [one, two]
dependencies:
  - {name: sub, version: 1.0.0, condition: sub.enabled}
