{{/* The name always holds "netdrift", by which the alert NetdriftDown knows the scrape job. It leaves room for a suffix. */}}
{{- define "netdrift.name" -}}
{{- $release := .Release.Name | trunc 43 | trimSuffix "-" -}}
{{- if contains "netdrift" $release }}{{ $release }}{{ else }}{{ $release }}-netdrift{{ end -}}
{{- end }}

{{- define "netdrift.selector" -}}
app.kubernetes.io/name: netdrift
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "netdrift.remediatorSelector" -}}
app.kubernetes.io/name: netdrift-remediate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "netdrift.chartLabels" -}}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "netdrift.labels" -}}
{{ include "netdrift.selector" . }}
{{ include "netdrift.chartLabels" . }}
{{- end }}

{{- define "netdrift.remediatorLabels" -}}
{{ include "netdrift.remediatorSelector" . }}
{{ include "netdrift.chartLabels" . }}
{{- end }}

{{/* The URL of the external NATS, or nothing for the embedded broker. */}}
{{- define "netdrift.natsURL" -}}
{{ dig "nats" "url" "" .Values.config }}
{{- end }}

{{/* Whether the settings of a nats section hold a login, which then replaces the chart's. */}}
{{- define "netdrift.hasLogin" -}}
{{ if pick . "username" "password" "password_file" "token" "token_file" "credentials_file" }}true{{ end }}
{{- end }}

{{- define "netdrift.config" -}}
{{- $given := deepCopy .Values.config -}}
{{- $external := include "netdrift.natsURL" . -}}
{{- if and .Values.cluster.enabled (not $external) -}}
{{- fail "a cluster's instances meet in an external NATS; set config.nats.url" -}}
{{- end -}}

{{- $nats := dict -}}
{{- if not $external }}{{ $_ := set $nats "listen" ":4222" }}{{ end -}}
{{- if not (include "netdrift.hasLogin" ($given.nats | default dict)) -}}
{{- $nats = merge $nats (dict "username" (empty $external | ternary "subscriber" "netdrift") "password_file" "../secrets/nats-password") -}}
{{- end -}}

{{- $web := dict -}}
{{- if not (dig "web" "token" "" $given) }}{{ $_ := set $web "token_file" "../secrets/api-token" }}{{ end -}}
{{- if .Values.ingress.enabled -}}
{{- $_ := set $web "external_url" (printf "%s://%s" (empty .Values.ingress.tlsSecretName | ternary "http" "https") .Values.ingress.host) -}}
{{- end -}}

{{- $defaults := dict "nats" $nats "web" $web -}}
{{- if .Values.cluster.enabled }}{{ $_ := set $defaults "cluster" (dict "name" (include "netdrift.name" . | replace "." "-")) }}{{ end -}}
{{- if .Values.syslog.enabled }}{{ $_ := set $defaults "syslog" (dict "listen" ":5514") }}{{ end -}}
{{- mergeOverwrite $defaults $given (dict "listen" ":9475" "state_dir" "/var/lib/netdrift") | toYaml -}}
{{- end }}

{{/* The embedded broker knows the remediator by the API's token. An external one has a user for it. */}}
{{- define "netdrift.remediatorConfig" -}}
{{- $given := deepCopy .Values.remediator.config -}}
{{- $name := include "netdrift.name" . -}}
{{- $external := include "netdrift.natsURL" . -}}
{{- $nats := dict "url" ($external | default (printf "nats://%s:4222" $name)) -}}
{{- if and $external (not (include "netdrift.hasLogin" ($given.nats | default dict))) -}}
{{- $nats = merge $nats (dict "username" "remediator" "password_file" "../secrets/nats-password") -}}
{{- end -}}
{{- $daemon := dict "url" (printf "http://%s:9475" $name) -}}
{{- if not (dig "daemon" "token" "" $given) }}{{ $_ := set $daemon "token_file" "../secrets/api-token" }}{{ end -}}
{{- mergeOverwrite (dict "nats" $nats "daemon" $daemon) $given (dict "listen" ":9476") | toYaml -}}
{{- end }}

{{/* What both pods have in common. It meets the restricted profile of Pod Security. */}}
{{- define "netdrift.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.affinity }}
affinity: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* What both containers have in common. No probe depends on a device, since a restart would not mend one. */}}
{{- define "netdrift.container" -}}
image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
livenessProbe:
  httpGet: {path: /-/healthy, port: http}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}
