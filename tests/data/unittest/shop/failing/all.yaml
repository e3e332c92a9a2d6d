# Each test here fails, and the report says why.
suite: failures
templates: [deployment.yaml, config.yaml, faults.yaml]
tests:
  - it: another value
    template: deployment.yaml
    set: {replicas: 2}
    asserts: [equal: {path: spec.replicas, value: 3}]
  - it: a missing path
    template: deployment.yaml
    asserts: [exists: {path: metadata.labels.team}]
  - it: a missing item
    template: deployment.yaml
    asserts: [contains: {path: "..ports", content: {containerPort: 8080}}]
  - it: no list, even if negated
    template: deployment.yaml
    asserts: [notContains: {path: kind, content: x}]
  - it: a bad path, even if negated
    template: config.yaml
    asserts: [notExists: {path: "data[grafana.ini]"}]
  - it: one template of several
    asserts: [hasDocuments: {count: 1}]
  - it: a template that the suite leaves out
    asserts: [{notExists: {path: kind}, template: facts.yaml}, {hasDocuments: {count: 0}, template: deploymnet.yaml}]
  - it: selectors
    template: config.yaml
    asserts:
      - {exists: {path: kind}, documentIndex: 2}
      - {exists: {path: kind}, documentSelector: {path: apiVersion}}
      - {exists: {path: kind}, documentSelector: {path: kind, value: Pod}}
  - it: a render that fails
    set: {fault: fail}
    asserts: [notExists: {path: kind}, notFailedTemplate: {}]
  - it: a render that does not
    asserts: [failedTemplate: {}]
  - it: another error
    set: {fault: required}
    asserts: [{failedTemplate: {errorPattern: other}, template: faults.yaml}, failedTemplate: {}]
  - it: output that is not YAML
    set: {fault: yaml}
    asserts: [failedTemplate: {}]
  - it: a values file that is missing
    values: [absent.yaml]
    asserts: [notExists: {path: spec.paused}]
  - it: a program that is not allowed
    postRenderer: {cmd: cat}
    asserts: [notExists: {path: spec.paused}]
  - it: configs
    template: config.yaml
    set: {greeting: hi, smtp.password: "pear#Tree7"}
    asserts:
      - equal: {config: app.json, path: retries, value: 4}
      - equal: {config: grafana.ini, path: smtp.password, value: "pear#Tree7"}
      - notExists: {config: grafana.conf, path: smtp}
      - arrivesIntact: {value: smtp.password}
      - noFindings: {}
