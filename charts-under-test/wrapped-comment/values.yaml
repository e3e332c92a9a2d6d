replicas: 1
image:
  repository: grafana/grafana
  # Empty means the chart's appVersion.
  tag: ""
# The address at which users reach Grafana.
rootUrl: http://localhost:3000
reporting: false
# Written into grafana.ini as a comment.
changeNote: First install
