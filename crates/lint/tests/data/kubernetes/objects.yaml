# Objects that the API server accepts, with as many of their fields as go together.
# mutants.jsonl holds changes to them, and whether Kubernetes 1.34 refused each.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: containers
  labels: {app.kubernetes.io/name: web}
  annotations: {example.com/owner: shop}
  finalizers: [example.com/keep]
spec:
  replicas: 2
  revisionHistoryLimit: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {checksum/config: abc}}
    spec:
      terminationGracePeriodSeconds: 60
      imagePullSecrets: [{name: registry}]
      initContainers:
        - {name: setup, image: "busybox:1.37", command: [sh, -c, "true"]}
        - name: proxy
          image: envoy:1.33
          restartPolicy: Always
          startupProbe: {tcpSocket: {port: 9901}}
      containers:
        - name: web
          image: registry.example.com/web:1.4
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: File
          args: [--port, "8080"]
          ports:
            - {name: http, containerPort: 8080, protocol: TCP, hostPort: 8080}
            - {name: dns, containerPort: 53, protocol: UDP}
          env:
            - {name: MODE, value: live}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password, optional: true}}}
            - {name: LEVEL, valueFrom: {configMapKeyRef: {name: web, key: level}}}
            - {name: IP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
            - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
            - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
          envFrom: [{prefix: DB_, secretRef: {name: db}}, {configMapRef: {name: web}}]
          resources:
            requests: {cpu: 100m, memory: 64Mi, example.com/gpu: 1}
            limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
          resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
            initialDelaySeconds: 5
            successThreshold: 1
            terminationGracePeriodSeconds: 10
          readinessProbe: {exec: {command: [ready]}, periodSeconds: 10, successThreshold: 2}
          startupProbe: {grpc: {port: 9000}, failureThreshold: 30, timeoutSeconds: 2}
          lifecycle: {preStop: {sleep: {seconds: 5}}, postStart: {exec: {command: [warm]}}}
          securityContext:
            runAsUser: 1000
            allowPrivilegeEscalation: false
            privileged: false
            procMount: Default
            capabilities: {drop: [ALL]}
            seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
            appArmorProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: volumes}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchExpressions: [{key: app, operator: In, values: [agent]}]}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: agent
          image: agent:2
          ports: [{containerPort: 9100, hostPort: 9100}]
          securityContext: {privileged: true}
          volumeMounts:
            - {name: host, mountPath: /host, mountPropagation: Bidirectional}
            - {name: config, mountPath: /etc/agent.yaml, subPath: agent.yaml, readOnly: true, recursiveReadOnly: IfPossible}
            - {name: scratch, mountPath: /tmp, subPathExpr: run}
          volumeDevices: [{name: disk, devicePath: /dev/data}]
      volumes:
        - {name: host, hostPath: {path: /var/log, type: Directory}}
        - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
        - {name: config, configMap: {name: agent, defaultMode: 420, items: [{key: a, path: agent.yaml, mode: 256}]}}
        - {name: tls, secret: {secretName: tls, optional: true}}
        - {name: disk, persistentVolumeClaim: {claimName: disk}}
        - {name: shared, nfs: {server: nfs.example.com, path: /exports}}
        - {name: store, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: login}}}
        - name: facts
          downwardAPI:
            items:
              - {path: labels, fieldRef: {fieldPath: metadata.labels}}
              - {path: cpu, resourceFieldRef: {containerName: agent, resource: limits.cpu, divisor: 1m}}
        - name: all
          projected:
            defaultMode: 288
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: vault}
              - configMap: {name: ca, items: [{key: ca.crt, path: ca.crt}]}
              - secret: {name: db}
        - name: work
          ephemeral:
            volumeClaimTemplate:
              metadata: {labels: {use: work}}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: placement}
spec:
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  hostname: one
  subdomain: all
  serviceAccountName: web
  priorityClassName: high
  runtimeClassName: gvisor
  shareProcessNamespace: true
  os: {name: linux}
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [corp.example.com], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.com]}]
  readinessGates: [{conditionType: example.com/ready}]
  schedulingGates: [{name: example.com/wait}]
  containers: [{name: main, image: "app:1"}]
  securityContext:
    fsGroup: 2000
    runAsGroup: 3000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [4000]
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
  nodeSelector: {kubernetes.io/os: linux}
  tolerations:
    - {key: example.com/gpu, operator: Equal, value: a100, effect: NoSchedule}
    - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      nodeTaintsPolicy: Honor
      labelSelector: {matchLabels: {app: web}}
      matchLabelKeys: [pod-template-hash]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [old]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, namespaces: [shop], labelSelector: {matchLabels: {app: web}}}
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: zone, namespaceSelector: {}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      restartPolicy: Always
      containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 8Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  ttlSecondsAfterFinished: 60
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {operator: In, values: [42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template: {spec: {restartPolicy: Never, containers: [{name: run, image: "app:1"}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: "*/15 1-5 * jan,jul mon-fri"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  failedJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: 900
      template: {spec: {restartPolicy: OnFailure, containers: [{name: run, image: "app:1"}]}}
---
apiVersion: v1
kind: Service
metadata: {name: public}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalTrafficPolicy: Local
  internalTrafficPolicy: Cluster
  healthCheckNodePort: 31999
  loadBalancerClass: example.com/edge
  loadBalancerSourceRanges: [192.0.2.0/24]
  allocateLoadBalancerNodePorts: true
  externalIPs: [198.51.100.7]
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  trafficDistribution: PreferClose
  ports:
    - {name: http, port: 80, targetPort: http, nodePort: 30080, appProtocol: http}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
---
{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {type: ClusterIP, clusterIP: None, ports: [{port: 7000}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.example.com}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets: [{addresses: [{ip: 192.0.2.9, hostname: db}], ports: [{name: sql, port: 5432, protocol: TCP}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside}
addressType: IPv4
endpoints: [{addresses: [192.0.2.9], hostname: db}]
ports: [{name: sql, port: 5432, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: pages}}
  tls: [{hosts: ["*.example.com"], secretName: tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
          - {path: /, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec:
  controller: example.com/edge
  parameters: {apiGroup: example.com, kind: Settings, name: edge, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {team: shop}}, podSelector: {}}]
      ports: [{port: http, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 8000, endPort: 8100}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, immutable: true, data: {mode: live}, binaryData: {logo.png: AAEC}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YWJj}, stringData: {tls.key: abc}}
---
{apiVersion: v1, kind: Secret, metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, stringData: {username: me}}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, secrets: [{name: token}], imagePullSecrets: [{name: registry}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: shop}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOncePod]
  volumeMode: Block
  selector: {matchLabels: {disk: ssd}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
  resources: {requests: {storage: 8Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 8Gi}
  persistentVolumeReclaimPolicy: Retain
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: remote}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Ti}, csi: {driver: files.example.com, volumeHandle: one}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks.example.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
parameters: {type: ssd}
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disks.example.com}
spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Persistent], tokenRequests: [{audience: vault, expirationSeconds: 900}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:reader"}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {aggregate: shop}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}, {kind: Group, name: shop, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {kind: ClusterRole, name: "shop:reader"}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 100}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 30}}}
    - {type: Object, object: {describedObject: {kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 1k}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {maxUnavailable: 1}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc, scheduling: {nodeSelector: {sandbox: gvisor}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes}
spec:
  limits:
    - {type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 100m}, default: {cpu: 500m}, max: {cpu: 2}}
    - {type: PersistentVolumeClaim, max: {storage: 1Ti}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop}
spec:
  hard: {pods: 20, requests.cpu: 4, count/jobs.batch: 5}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
  - name: inject.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 10
    clientConfig: {caBundle: YWJj, service: {name: inject, namespace: shop, path: /mutate, port: 443}}
    namespaceSelector: {matchExpressions: [{key: inject, operator: NotIn, values: [never]}]}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    clientConfig: {url: "https://guard.example.com/check"}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: guard}
spec: {policyName: guard, validationActions: [Deny, Audit], paramRef: {name: limits, parameterNotFoundAction: Deny}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: metrics, namespace: shop, port: 443}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: archives.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: archives, kind: Archive}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [mode, level]
              x-kubernetes-validations:
                - {rule: self.least <= self.most, message: least must not exceed most}
                - rule: "!has(self.stores) || self.stores.all(it, it.name != 'tmp')"
                - rule: "!has(self.keep) || self.keep >= duration('1m')"
                - rule: "!has(self.max__dash__size) || isQuantity(self.max__dash__size)"
              properties:
                mode: {type: string, enum: [Full, Incremental]}
                level: {type: integer, default: 3, minimum: 0, exclusiveMinimum: true, maximum: 9}
                least: {type: integer, format: int32, default: 1}
                most: {type: integer, multipleOf: 2}
                ratio: {type: number, maximum: 2}
                keep: {type: string, format: duration}
                max-size: {type: string, maxLength: 20}
                prefix: {type: string, pattern: '^[a-z]\w*$', minLength: 3, maxLength: 20}
                since: {type: string, format: date-time}
                network: {type: string, format: cidr}
                note: {type: string, nullable: true}
                port: {x-kubernetes-int-or-string: true}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                tags: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: string}}
                labels: {type: object, maxProperties: 2, additionalProperties: {type: string}}
                source:
                  type: object
                  oneOf: [{required: [claim]}, {required: [bucket]}]
                  properties: {claim: {type: string}, bucket: {type: string}}
                stores:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string, maxLength: 30}}}
---
apiVersion: example.com/v1
kind: Archive
metadata: {name: nightly}
spec:
  mode: Full
  level: 5
  least: 2
  most: 4
  ratio: 0.5
  keep: 12h
  max-size: 2Gi
  prefix: shop
  since: "2026-01-31T12:00:00Z"
  network: 10.0.0.0/8
  note: first
  port: 443
  extra: {any: thing}
  tags: [daily]
  labels: {team: shop}
  source: {claim: data}
  stores: [{name: main}]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  sampleLimit: 1000
  endpoints:
    - {port: metrics, interval: 30s, scheme: http, relabelings: [{action: replace, sourceLabels: [node], targetLabel: host}]}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec: {secretName: tls, dnsNames: [shop.example.com], issuerRef: {name: ca}, privateKey: {algorithm: ECDSA}, usages: [server auth]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /api}}]
      timeouts: {request: 30s, backendRequest: 10s}
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
      backendRefs: [{name: api, port: 80, weight: 1}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: edge
  addresses: [{type: IPAddress, value: 192.0.2.1}]
  listeners:
    - {name: https, port: 443, protocol: HTTPS, tls: {mode: Terminate, certificateRefs: [{name: tls}]}}
    - {name: http, port: 80, protocol: HTTP}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec: {interval: 10m, chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: shop}}}, values: {replicas: 2}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  project: shop
  destination: {namespace: shop, name: main}
  source: {repoURL: "https://git.example.com/shop", path: web}
  syncPolicy: {automated: {prune: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {plural: notes, singular: note, kind: Note, shortNames: [nt]}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Text, type: string, jsonPath: .text}]
      schema: {openAPIV3Schema: {type: object, properties: {text: {type: string}}}}
