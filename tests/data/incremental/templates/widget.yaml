{{- /* What the rules remember of a tree must not outlast it, or the schema or the choice beside it. */}}
{{- with .Values.sizeType }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  names: {kind: Widget}
  versions:
    - name: v1
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: {{ . }}}}}}}
{{- end }}
---
apiVersion: example.org/v1
kind: Widget
metadata: {name: widget}
spec:
  size: 3
  parts:
    note: {{ .Values.note | default "none" }}
    {{ .Values.key | default "other" }}: 1
    inner: {rules: "a: 1\nb: {{ .Values.inner | default 2 }}"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: chosen
  annotations: {helmloupe/consumers: {{ .Values.choice | default "" | quote }}}
data:
  app.yaml: |
    script: |
      echo "never closed
      echo done
