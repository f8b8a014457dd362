{{- $name := include "netdrift.name" . -}}
{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels:
    {{- include "netdrift.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/instance: {{ .Release.Name | quote }}}
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [netdrift, netdrift-remediate]}
  endpoints:
    - {port: http, interval: 30s}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels:
    {{- include "netdrift.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "files/rules.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels:
    {{- include "netdrift.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  netdrift.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
