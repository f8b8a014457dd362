{{- $name := include "netdrift.name" . -}}
{{- $config := include "netdrift.config" . -}}
{{- $embedded := not (include "netdrift.natsURL" .) -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
data:
  netdrift.yaml: | {{- $config | nindent 4 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
spec:
  {{- if .Values.cluster.enabled }}
  replicas: {{ .Values.cluster.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- else }}
  replicas: 1
  strategy: {type: Recreate} # One store has one owner.
  {{- end }}
  selector:
    matchLabels: {{- include "netdrift.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "netdrift.selector" . | nindent 8 }}
      annotations:
        # The daemon reloads its config, so only the sections that it reads once restart the pod.
        checksum/config: {{ pick (fromYaml $config) "web" "nats" "cluster" "syslog" | toYaml | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "netdrift.pod" . | nindent 6 }}
      serviceAccountName: {{ $name }}
      {{- if .Values.cluster.enabled }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "netdrift.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: netdrift
          {{- include "netdrift.container" . | nindent 10 }}
          args: [run, --config, /etc/netdrift/config/netdrift.yaml]
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: http, containerPort: 9475}
            {{- if $embedded }}
            - {name: nats, containerPort: 4222}
            {{- end }}
            {{- if .Values.syslog.enabled }}
            - {name: syslog-udp, containerPort: 5514, protocol: UDP}
            - {name: syslog-tcp, containerPort: 5514, protocol: TCP}
            {{- end }}
          startupProbe:
            httpGet: {path: /-/healthy, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          # Whole folders are mounted, since a subPath never sees an update.
          volumeMounts:
            - {name: config, mountPath: /etc/netdrift/config, readOnly: true}
            - {name: secrets, mountPath: /etc/netdrift/secrets, readOnly: true}
            - {name: state, mountPath: /var/lib/netdrift}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: secrets
          secret: {secretName: {{ .Values.secretName | default $name }}, defaultMode: 0440}
        - name: state
          {{- if .Values.cluster.enabled }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: {claimName: {{ .Values.persistence.existingClaim | default $name }}}
          {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- if .Values.cluster.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "netdrift.selector" . | nindent 6 }}
{{- else if not .Values.persistence.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{- include "netdrift.labels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.persistence.size }}}
{{- end }}
