apiVersion: v2
name: cluster-domain
description: One address ignores the cluster's domain and keeps cluster.local.
version: 0.1.0
appVersion: "1.29.1"
