suite: alertmanager.yml
templates: [config.yaml]
tests:
  - it: delivers a plain password
    asserts:
      - arrivesIntact:
          value: smtp.password
          config: alertmanager.yml
      - equal:
          config: alertmanager.yml
          path: receivers[?(@.name == "on-call")].email_configs[0].to
          value: root@localhost
  - it: shows the chart's fault, with a password that starts with `*`
    values: [../ci/prod-values.yaml]
    asserts:
      - hasFinding:
          value: smtp.password
