{{- if .Values.remediator.enabled -}}
{{- $name := printf "%s-remediate" (include "netdrift.name" .) -}}
{{- $config := include "netdrift.remediatorConfig" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.remediatorLabels" . | nindent 4 }}
data:
  remediate.yaml: | {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.remediatorLabels" . | nindent 4 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "netdrift.remediatorSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "netdrift.remediatorSelector" . | nindent 8 }}
      annotations:
        checksum/config: {{ sha256sum $config }} # A changed policy restarts the pod.
    spec:
      {{- include "netdrift.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: 90 # It finishes a write that is under way.
      containers:
        - name: remediate
          {{- include "netdrift.container" . | nindent 10 }}
          args: [remediate, --config, /etc/netdrift/config/remediate.yaml]
          ports:
            - {name: http, containerPort: 9476}
          resources: {{- toYaml .Values.remediator.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/netdrift/config, readOnly: true}
            - {name: secrets, mountPath: /etc/netdrift/secrets, readOnly: true}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: secrets
          secret: {secretName: {{ .Values.remediator.secretName | default $name }}, defaultMode: 0440}
---
# This Service is only for the remediator's metrics.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.remediatorLabels" . | nindent 4 }}
spec:
  selector: {{- include "netdrift.remediatorSelector" . | nindent 4 }}
  ports:
    - {name: http, port: 9476, targetPort: http}
{{- end }}
