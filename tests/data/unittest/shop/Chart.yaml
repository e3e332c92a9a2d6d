apiVersion: v2
name: shop
version: 1.2.3
appVersion: "4.5"
kubeVersion: ">=1.30.0-0"
dependencies:
  - name: cache
    version: 0.1.0
    condition: cache.enabled
