# The metrics need no login, and they name every target.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: netdrift
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: netdrift}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
        - namespaceSelector:
            matchLabels: {netdrift-client: "true"}
