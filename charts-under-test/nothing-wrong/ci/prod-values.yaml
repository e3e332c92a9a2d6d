clusterName: "shop #2"
cloud:
  password: '*maple;"Leaf" #42'
nodeLabels:
  topology.corp.internal/rack: "r&d"
