clusterDomain: k8s.corp.internal
