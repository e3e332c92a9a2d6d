apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:12.1.0
          volumeMounts:
            - name: config
              mountPath: /etc/grafana
      volumes:
        - name: config
          configMap:
            name: {{ .Release.Name }}
