{{- if eq .Values.mode "tls" }}
apiVersion: shop.example/v1
kind: Facts
metadata:
  name: facts
release: {{ toJson .Release }}
chart: {{ .Chart.Version }} {{ .Chart.AppVersion }}
kubernetes: {{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.KubeVersion.Minor }}
apis: {{ toJson .Capabilities.APIVersions }}
found: {{ lookup "v1" "Secret" "vault" "token" | dig "data" "token" "" | quote }}
listed: {{ lookup "v1" "Secret" "" "" | dig "items" list | len }}
given: {{ toJson .Values.given }}
yaml: {word: yes, whole: 2.0, half: 0.5, day: 2024-02-03, nothing: null, 9000: port}
lines: "\nfirst  \nsecond\n"
{{- end }}
