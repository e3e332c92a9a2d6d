{{- define "shop.name" }}{{ .Release.Name }}-shop{{ end }}
{{- define "shop.refuse" }}{{ fail "refused: for a reason" }}{{ end }}
{{- define "shop.deep" }}{{ .Values.absent.key }}{{ end }}
