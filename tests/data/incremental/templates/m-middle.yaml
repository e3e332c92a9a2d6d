{{- /* It writes only when `extra` has keys. */}}
{{- $_ := mergeOverwrite .Values.labels .Values.extra }}
