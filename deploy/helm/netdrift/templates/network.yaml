{{- $name := include "netdrift.name" . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
spec:
  selector: {{- include "netdrift.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 9475, targetPort: http}
    {{- if not (include "netdrift.natsURL" .) }}
    - {name: nats, port: 4222, targetPort: nats}
    {{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "netdrift.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
        {{- with .Values.networkPolicy.from }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - {hosts: [{{ .host | quote }}], secretName: {{ .tlsSecretName }}}
  {{- end }}
  rules:
    - host: {{ required "an ingress needs ingress.host" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}, port: {name: http}}
{{- end }}
{{- end }}
