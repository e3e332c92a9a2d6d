suite: a subchart
templates: [config.yaml]
tests:
  - it: takes values under its own names
    set: {size: 2, global.unit: GB}
    asserts:
      - equal: {path: data.size, value: 2 GB}
