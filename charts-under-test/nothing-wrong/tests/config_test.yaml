suite: cloud.conf
templates: [config.yaml]
tests:
  - it: delivers a password with special characters
    values: [../ci/prod-values.yaml]
    asserts:
      - equal:
          config: cloud.conf
          path: Global.password
          value: '*maple;"Leaf" #42'
      - arrivesIntact:
          value: nodeLabels
      - noFindings: {}
