{{- $copy := mergeOverwrite (deepCopy .Values.labels) (dict "own" "x") }}
apiVersion: v1
kind: ConfigMap
metadata: {name: shapes}
data: {copy: {{ toJson $copy | quote }}, keys: "{{ len .Values.extra }}", any: "{{ empty .Values.hosts }}"}
