suite: grafana.ini
templates: [config.yaml]
tests:
  - it: keeps a short note in its comment
    asserts:
      - equal:
          config: grafana.ini
          path: server
          value: {root_url: "http://localhost:3000"}
      - noFindings: {}
  - it: shows the chart's fault, with a note that wraps
    values: [../ci/prod-values.yaml]
    asserts:
      - arrivesIntact:
          value: changeNote
        not: true
