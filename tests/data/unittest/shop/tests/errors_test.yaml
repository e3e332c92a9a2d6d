# Helm 3's own errors end with these messages.
suite: errors
templates: [faults.yaml]
tests:
  - it: of fail
    set: {fault: fail}
    asserts: [failedTemplate: {errorMessage: "refused: for a reason"}]
  - it: of several lines, without the first
    set: {fault: lines}
    asserts: [failedTemplate: {errorMessage: "second\nthird"}]
  - it: of required
    set: {fault: required}
    asserts: [failedTemplate: {errorMessage: absent is required}, failedTemplate: {}]
  - it: inside include
    set: {fault: nil}
    asserts:
      - failedTemplate:
          errorMessage: 'error calling include: template: shop/templates/_names.tpl:3:35: executing "shop.deep" at <.Values.absent.key>: nil pointer evaluating interface {}.key'
  - it: inside template
    set: {fault: template}
    asserts:
      - failedTemplate: {errorMessage: "nil pointer evaluating interface {}.key"}
      - failedTemplate: {errorPattern: "interface {}."}
  - it: of a missing definition
    set: {fault: undefined}
    asserts:
      - failedTemplate:
          errorMessage: 'error calling include: template: no template "shop.absent" associated with template "gotpl"'
  - it: of a function
    set: {fault: index}
    asserts: [failedTemplate: {errorMessage: "error calling index: index of untyped nil"}]
  - it: of a bound
    set: {replicas: 70000}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/replicas': maximum: got 70,000, want 1,000
  - it: of an enum
    set: {mode: other}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/mode': value must be one of 'plain', 'tls'
  - it: of alternatives
    set: {greeting: "it's \"on\"!"}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/greeting': 'anyOf' failed
              - at '/greeting': 'it\'s "on"!' does not match pattern '^[^!]*$'
              - at '/greeting': got string, want null or integer
  - it: of several keys
    set: {smtp: {host: null, port: 1}}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/smtp': missing property 'host'
            - at '/smtp': additional properties 'port' not allowed
  - it: of one part of allOf
    set: {labels: {team: 1}}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/labels': 'allOf' failed
              - at '/labels/team': got number, want string
