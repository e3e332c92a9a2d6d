apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-controller
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: controller
      app.kubernetes.io/instance: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: controller
        app.kubernetes.io/instance: {{ .Release.Name }}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
    spec:
      containers:
        - name: controller
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args:
            - --cloud-config=/etc/cloud/cloud.conf
          env:
            - name: CLUSTER_NAME
              value: {{ .Values.clusterName | replace "$" "$$" | quote }}
          volumeMounts:
            - name: config
              mountPath: /etc/cloud
              readOnly: true
      volumes:
        - name: config
          secret:
            secretName: {{ .Release.Name }}-controller
