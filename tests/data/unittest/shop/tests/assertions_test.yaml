# Each assertion here passes, and fails once `not` is turned around.
suite: on a deployment
templates: [deployment.yaml]
tests:
  - it: compares
    asserts:
      - isKind: {of: Deployment}
      - isAPIVersion: {of: apps/v1}
      - equal: {path: metadata, value: {name: RELEASE-NAME-shop}}
      - equal: {PATH: "spec.template.spec.containers[*].ports[*].protocol", Value: TCP}
      - notEqual: {path: spec.replicas, value: "1"}
      - notEqual: {path: spec.replicas, value: 1.0}
      - notEqual: {path: metadata.labels, value: 1}
      - greaterOrEqual: {path: spec.replicas, value: 1}
      - notGreaterOrEqual: {path: spec.replicas, value: 2}
      - lessOrEqual: {path: kind, value: E}
      - notLessOrEqual: {path: spec.replicas, value: 0}
      - matchRegex: {path: metadata.name, pattern: -shop$}
      - notMatchRegex: {path: metadata.name, pattern: ^shop}
  - it: looks into lists and maps
    asserts:
      - contains: {path: "spec.template.spec.containers[0].args", content: --verbose, count: 2}
      - contains: {path: "..ports", content: {containerPort: 80}, any: true}
      - notContains: {path: "..ports", content: {containerPort: 80}}
      - isSubset: {path: spec, content: {replicas: 1, paused: null}}
      - isNotSubset: {path: spec, content: {template: {metadata: {labels: {app: shop}}}}}
      - lengthEqual: {path: "..ports", count: 2}
      - lengthEqual: {paths: ["..volumes", "..volumeMounts"]}
      - notLengthEqual: {paths: ["..volumes", "..ports"]}
      - isType: {path: spec, type: "map[string]interface {}"}
      - isNotType: {path: spec.replicas, type: float64}
  - it: tells missing from empty
    set: {replicas: 0}
    asserts:
      - exists: {path: spec.replicas}
      - isNotNull: {path: spec.replicas}
      - notExists: {path: metadata.labels}
      - isNull: {path: metadata.labels}
      - isNullOrEmpty: {path: spec.replicas}
      - isEmpty: {path: spec.replicas}
      - isNotNullOrEmpty: {path: spec}
      - isNotEmpty: {path: kind}
      - notFailedTemplate: {}
---
suite: on several documents
templates: [config.yaml, facts.yaml, NOTES.txt]
tests:
  - it: selects them
    template: config.yaml
    asserts:
      - hasDocuments: {count: 2}
      - {hasDocuments: {count: 1, filterAware: true}, documentIndex: 0}
      - {hasDocuments: {count: 0}, template: facts.yaml}
      - {notExists: {path: kind}, template: facts.yaml}
      - {isKind: {of: ConfigMap}, documentIndex: 1}
      - {isKind: {of: Secret}, documentSelector: {path: "data['grafana.ini']"}}
      - {exists: {path: data}, documentSelector: {path: apiVersion, value: v1, matchMany: true}}
      - containsDocument: {kind: Secret, apiVersion: v1, name: RELEASE-NAME-shop, any: true}
      - {containsDocument: {kind: Secret, apiVersion: v1}, not: true}
  - it: selects across templates
    documentSelector: {path: kind, value: Secret, skipEmptyTemplates: true}
    asserts:
      - matchRegex: {path: "data['grafana.ini']", pattern: port = 587, decodeBase64: true}
  - it: reads text
    template: NOTES.txt
    asserts:
      - equalRaw: {value: "Installed RELEASE-NAME-shop.\n"}
      - notEqualRaw: {value: Installed}
      - matchRegexRaw: {pattern: ^Installed}
      - notMatchRegexRaw: {pattern: Removed}
---
suite: inside configs
templates: [config.yaml]
tests:
  - it: reads them as their consumers do
    set: {smtp.password: '"""a#b"""'}
    asserts:
      - equal: {config: grafana.ini, path: smtp.password, value: "a#b"}
      - {equal: {path: smtp.port, value: 587}, config: grafana.ini}
      - greaterOrEqual: {config: grafana.ini, path: smtp.port, value: 60}
      - equal: {config: grafana.ini, path: auth.ldap.enabled, value: true}
      - matchRegexRaw: {config: grafana.ini, pattern: '(?m)^\[smtp\]$'}
      - equal: {config: app.json, path: retries, value: 3}
      - equal: {config: app.json, path: inner.greeting, value: hello}
      - equalRaw: {config: greeting, value: hello}
  - it: has values that arrive
    asserts:
      - arrivesIntact: {value: smtp.password, config: grafana.ini}
      - arrivesIntact: {value: greeting}
      - {arrivesIntact: {value: replicas}, not: true}
      - noFindings: {}
  - it: has one that does not
    set: {smtp.password: "pear#Tree7"}
    asserts:
      - {arrivesIntact: {value: smtp.password}, not: true}
      - arrivesIntact: {value: smtp.host}
      - hasFinding: {rule: escape/value-changed, value: smtp}
      - noFindings: {rule: reference}
