{{- if eq .Values.fault "fail" }}{{ include "shop.refuse" . }}{{ end }}
{{- if eq .Values.fault "lines" }}{{ fail "dropped\nsecond\nthird" }}{{ end }}
{{- if eq .Values.fault "required" }}{{ required "absent is required" .Values.absent }}{{ end }}
{{- if eq .Values.fault "nil" }}{{ include "shop.deep" . }}{{ end }}
{{- if eq .Values.fault "template" }}{{ template "shop.deep" . }}{{ end }}
{{- if eq .Values.fault "undefined" }}{{ include "shop.absent" . }}{{ end }}
{{- if eq .Values.fault "index" }}{{ index .Values.absent 1 }}{{ end }}
{{- if eq .Values.fault "yaml" }}{a: 1, a: 2}{{ end }}
