rootUrl: https://dashboards.corp.internal
changeNote: Moved behind the new ingress because the old load balancer is retired in March
