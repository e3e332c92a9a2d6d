replicas: 1
image:
  repository: provider-os/openstack-cloud-controller-manager
  # Empty means the chart's appVersion.
  tag: ""
clusterName: kubernetes
cloud:
  authUrl: https://keystone.internal/v3
  username: controller
  password: orchard
# Put on every node.
nodeLabels: {}
