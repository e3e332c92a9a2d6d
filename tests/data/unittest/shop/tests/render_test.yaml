suite: what a render is given
templates: [facts.yaml]
values: [values/tls.yaml]
set: {given.from: suite}
tests:
  - it: has helm-unittest's defaults
    asserts:
      - equal:
          path: release
          value: {Name: RELEASE-NAME, Namespace: NAMESPACE, Revision: 0, IsInstall: true, IsUpgrade: false, Service: Helm}
      - equal: {path: kubernetes, value: v1.20.0 20}
      - equal: {path: apis, value: []}
      - equal: {path: given, value: {word: "yes", from: suite, kept: true}}
  - it: takes what the test states
    release: {name: demo, namespace: apps, revision: 7, upgrade: true}
    chart: {version: 9.0.0, appVersion: 1.10}
    capabilities: {minorVersion: 29+, apiVersions: [shop.example/v1]}
    set:
      given.from: test
      given.list[1].a: 1
      given.[with.dots]: 2024-02-03
      given.word: null
    asserts:
      - isSubset: {path: release, content: {Name: demo, Namespace: apps, Revision: 7, IsInstall: false}}
      - equal: {path: chart, value: 9.0.0 1.10}
      - equal: {path: apis, value: [shop.example/v1]}
      - isSubset:
          path: given
          content: {from: test, word: null, list: [null, {a: 1}], with.dots: "2024-02-03T00:00:00Z"}
  - it: keeps the last Kubernetes version that was stated
    asserts:
      - equal: {path: kubernetes, value: v1.29+.0 29+}
  - it: looks objects up
    kubernetesProvider:
      scheme:
        v1/Secret: {gvr: {version: v1, resource: secrets}, namespaced: true}
      objects:
        - {apiVersion: v1, kind: Secret, metadata: {name: token, namespace: other}, data: {token: b3RoZXI=}}
        - {apiVersion: v1, kind: Secret, metadata: {name: token, namespace: vault}, data: {token: dmF1bHQ=}}
    asserts:
      - equal: {path: found, value: vault, decodeBase64: true}
      - equal: {path: listed, value: 2}
  - it: reads the output with go-yaml v3
    asserts:
      - equal: {path: yaml, value: {word: "yes", whole: 2, half: 0.5, day: 2024-2-3, nothing: null, 9000: port}}
      - notEqual: {path: yaml.day, value: "2024-02-03"}
      - equal: {path: lines, value: "first\nsecond\n"}
      - matchSnapshot: {path: yaml}
      - matchSnapshot: {path: lines}
  - it: loads no other template
    set: {fault: fail}
    asserts:
      - hasDocuments: {count: 1}
  - it: is skipped
    skip: {reason: not today}
    asserts:
      - isKind: {of: Nothing}
---
suite: patterns and CRDs
templates: ["*.yaml"]
excludeTemplates: [config.yaml, "fa*"]
includeCrds: true
tests:
  - it: takes an escape that YAML lacks
    asserts:
      - matchRegex: {path: kind, pattern: "^(Deployment|CustomResourceDefinition)\b"}
      - {matchRegex: {path: metadata.name, pattern: "orders\.shop"}, template: crds/orders.yaml}
