image:
  # No image is published. Build deploy/Dockerfile, and push it to your own registry.
  repository: netdrift
  tag: latest
  pullPolicy: IfNotPresent
  pullSecrets: []

# The content of netdrift.yaml. The chart sets listen and state_dir, and gives defaults for web, nats and cluster.
# It becomes a ConfigMap, so name each secret by its file, as in password_file: ../secrets/device-password.
config: {}

# The Secret that you create, and that the daemon finds in ../secrets. It needs the keys api-token and nats-password.
# Its name is that of the Deployment by default.
secretName: ""

# Several daemons that divide the targets. Their store is the NATS at config.nats.url, so they need no volume.
cluster:
  enabled: false
  replicas: 3

# The volume of a daemon that runs alone. It outlasts helm uninstall, since it holds the baselines and the history.
persistence:
  size: 5Gi
  storageClass: ""
  existingClaim: ""

serviceAccount:
  # These can give the daemon a cloud role that may read the states.
  annotations: {}

resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 2Gi}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
env: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []

# The status page and the API. Links in notifications lead to this host.
ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  tlsSecretName: ""

# A Service at which devices log, so that a change is read at once and has an author. The daemon knows a device
# by its address, which this Service keeps. Only the addresses in sourceRanges may send.
syslog:
  enabled: false
  type: LoadBalancer
  annotations: {}
  sourceRanges: []

networkPolicy:
  enabled: true
  # Who may reach the daemon, beside the pods of its own namespace. Add your ingress controller.
  from:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
    - namespaceSelector:
        matchLabels: {netdrift-client: "true"}

monitoring:
  # A ServiceMonitor and a PrometheusRule, which need the Prometheus Operator.
  enabled: false
  # The labels by which your Prometheus selects them, such as release: kube-prometheus-stack.
  labels: {}
  # A ConfigMap with the dashboard, labelled for Grafana's sidecar.
  dashboard: false

# The remediator runs in a pod of its own, so that no other pod mounts the credentials that can write.
remediator:
  enabled: false
  # The content of remediate.yaml. The chart sets listen, and gives defaults for daemon and nats.
  config:
    dry_run: true
  # It needs the key api-token, and on an external NATS also nats-password. Its name is that of its Deployment by default.
  secretName: ""
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 512Mi}
