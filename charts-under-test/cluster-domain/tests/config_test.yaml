suite: default.conf
templates: [config.yaml]
release: {namespace: apps}
tests:
  - it: addresses the API in the cluster's domain
    set: {clusterDomain: k8s.example}
    asserts:
      - matchRegexRaw:
          config: default.conf
          pattern: api\.apps\.svc\.k8s\.example
  - it: shows the chart's fault, an address that keeps cluster.local
    values: [../ci/prod-values.yaml]
    asserts:
      - hasFinding:
          rule: fallback/cluster-domain
