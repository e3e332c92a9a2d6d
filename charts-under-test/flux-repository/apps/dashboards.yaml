apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: dashboards
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts-under-test/flux-repository/charts/dashboards
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  values:
    replicas: 2
    smtp:
      host: mail.${DOMAIN}:587
      fromAdress: alerts@${DOMAIN}
