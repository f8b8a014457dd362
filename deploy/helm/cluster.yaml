# Example values, to give after single.yaml: three daemons on an external NATS cluster, with no volume.
cluster:
  enabled: true
  replicas: 3

config:
  nats:
    url: nats://nats.nats.svc:4222
    replicas: 3
