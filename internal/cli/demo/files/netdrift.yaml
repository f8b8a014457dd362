# The demo's daemon, which follows edits to this file. Its targets are simulators that end with the demo.
listen: {{printf "%q" .Listen}}
state_dir: data
web:
  anonymous_read: true
nats:
  listen: 127.0.0.1:0
interval: 2s
confirm: 1s

defaults:
  username: {{.Username}}
  password_file: password

intents:
  - {name: wan, source: "wan/*.tfstate"}
  - {name: sites, source: "sites/*.{tfstate,json}", target: orchestrator}
  - {name: tenants, source: "tenants/*.{tfstate,json}", target: fabric}

targets:
{{- range $name, $router := .Routers}}
  - name: {{$name}}
    labels: {team: wan, site: amsterdam}
    gnmi: {address: "{{$router.GNMIAddress}}"}
    tls: {fingerprint: "{{$router.Fingerprint}}"}
{{- end}}
  - name: orchestrator
    labels: {team: datacenter}
    ndo: {url: "{{.Orchestrator.URL}}"}
    tls: {fingerprint: "{{.Orchestrator.Fingerprint}}"}
  - name: fabric
    labels: {team: datacenter, site: frankfurt}
    apic: {urls: ["{{index .Fabric.URLs 0}}"]}
    tls: {fingerprint: "{{.Fabric.Fingerprint}}"}
