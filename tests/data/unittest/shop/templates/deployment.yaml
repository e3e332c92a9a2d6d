apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
  {{- with .Values.labels }}
  labels: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:11.0.0
          args: [--verbose, --verbose, --mode={{ .Values.mode }}]
          ports:
            {{- range .Values.ports }}
            - {containerPort: {{ . }}, protocol: TCP}
            {{- end }}
          volumeMounts:
            - {name: config, mountPath: /etc/grafana}
      volumes:
        - name: config
          secret: {secretName: {{ include "shop.name" . }}}
