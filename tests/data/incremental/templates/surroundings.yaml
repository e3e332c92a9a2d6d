apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  kube: {{ .Capabilities.KubeVersion.Version }}
  chart: {{ first .Chart.Keywords }}-{{ len .Chart.Dependencies }}
  {{- with .Made }}
  made: {{ .name }}-{{ .version.Minor }}
  {{- end }}
