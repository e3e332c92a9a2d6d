replicas: 1
image:
  repository: nginx
  # Empty means the chart's appVersion.
  tag: ""
# The cluster's DNS domain.
clusterDomain: cluster.local
search: {}
