# The demo's remediator, which may remove stale entries from the routers.
dry_run: false
daemon: {url: "{{.DaemonURL}}", token_file: data/token}
nats: {url: "{{.NATSURL}}"}
policy:
  allow:
    - {kind: stale, labels: {team: wan}}

defaults:
  username: {{.Username}}
  password_file: password

targets:
{{- range $name, $router := .Routers}}
  - name: {{$name}}
    gnmi: {address: "{{$router.GNMIAddress}}"}
    tls: {fingerprint: "{{$router.Fingerprint}}"}
{{- end}}
