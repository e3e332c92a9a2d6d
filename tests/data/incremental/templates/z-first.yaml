{{- /* Helm runs files from the last name to the first, so all others see these writes. */}}
{{- if .Values.writes }}
{{- $_ := set .Values "port" 9999 }}
{{- $_ := unset .Values "password" }}
{{- $_ := set . "Made" (dict "name" (include "name" .) "version" (semver "1.2.3")) }}
{{- range .Values.hosts }}{{ $_ := set . "tls" true }}{{ end }}
{{- end }}
