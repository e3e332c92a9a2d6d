suite: the controller
templates: [deployment.yaml, config.yaml]
tests:
  - it: takes the chart's appVersion for its image
    template: deployment.yaml
    chart: {appVersion: v2.0.0}
    set: {replicas: 3}
    asserts:
      - matchRegex:
          path: spec.template.spec.containers[0].image
          pattern: ":v2\\.0\\.0$"
      - equal:
          path: spec.replicas
          value: 3
