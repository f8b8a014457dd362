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
{{- with .Values.syslog }}
{{- if .enabled }}
{{- if not .sourceRanges }}{{ fail "syslog needs syslog.sourceRanges, the addresses of your devices" }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-syslog
  labels: {{- include "netdrift.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .type }}
  externalTrafficPolicy: Local
  {{- if eq .type "LoadBalancer" }}
  loadBalancerSourceRanges: {{- toYaml .sourceRanges | nindent 4 }}
  {{- end }}
  selector: {{- include "netdrift.selector" $ | nindent 4 }}
  ports:
    - {name: syslog-udp, port: 514, targetPort: syslog-udp, protocol: UDP}
    - {name: syslog-tcp, port: 514, targetPort: syslog-tcp, protocol: TCP}
{{- end }}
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
    {{- if .Values.syslog.enabled }}
    - from:
        {{- range .Values.syslog.sourceRanges }}
        - ipBlock: {cidr: {{ . | quote }}}
        {{- end }}
      ports:
        - {port: 5514, protocol: UDP}
        - {port: 5514, protocol: TCP}
    {{- end }}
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
