{{- define "name" }}{{ .Values.name | default .Chart.Name | toString | trunc 20 }}{{ end }}
{{- define "labels" }}
{{- range $key, $value := .Values.labels }}
{{ $key }}: {{ $value | quote }}
{{- end }}
{{- if eq (toString .Values.missing) "special" }}
special: "yes"
{{- end }}
{{- end }}
