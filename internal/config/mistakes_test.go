package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestMistakesSayWhereAndWhatToWrite(t *testing.T) {
	const rest = "\n" + anIntent + aTarget
	target := func(keys string) string { return anIntent + "targets:\n  - {name: r1, " + keys + "}" }
	gnmi := func(keys string) string { return target("gnmi: {address: r1}, " + keys) }
	password := func(value string) string {
		return anIntent + "targets:\n  - name: r1\n    gnmi: {address: r1}\n    username: u\n    password: " + value
	}
	const login = "username: u, password: CANARY-p, "

	for _, test := range []struct{ text, want string }{
		{"", "c.yaml: the file is empty"},
		{"- a", "c.yaml:1: the file must be a mapping with keys from absorbed,"},
		{"a: 1\n---\nb: 2", "c.yaml:2: a second YAML document"},
		{"nats:\n\tlisten: x", "c.yaml:2: not valid YAML: the line is indented with a tab"},
		{"listen:\u00a0x" + rest, "c.yaml:1: not valid YAML: the line holds a no-break space"},
		{"```yaml" + rest + "```", "c.yaml:1: not valid YAML: remove the ``` lines"},
		{"listen: \"x\n\n", "not valid YAML"},
		{"intervall: 1m" + rest, `c.yaml:1: unknown key "intervall"; did you mean "interval"?`},
		{"web: {colour: red}" + rest, `c.yaml:1: unknown key "colour" in web; choose from anonymous_read, config_file,`},
		{"confirm: 1s\nconfirm: 2s" + rest, `c.yaml:2: "confirm" is already set at line 1`},
		{"interval: 60" + rest, "c.yaml:1: interval: 60 has no unit; write 60s"},
		{"interval: -1s" + rest, `c.yaml:1: interval: "-1s" is not a duration`},
		{"interval: 0s" + rest, "c.yaml:1: interval must be more than 0s"},
		{"interval:" + rest, "c.yaml:1: interval has no value; write a duration"},
		{"max_findings: many" + rest, `c.yaml:1: max_findings: "many" is not a whole number`},
		{"max_findings: 0" + rest, "c.yaml:1: max_findings must be at least 1"},
		{"absorbed: drop" + rest, `c.yaml:1: absorbed: "drop" is unknown; choose from keep, resolve`},
		{"presets: nac" + rest, "c.yaml:1: presets must be a list"},
		{"presets: [NaC]" + rest, `did you mean "nac"?`},
		{"listen: 9475" + rest, "c.yaml:1: listen must be a host and a port"},
		{"nats: {listen: ':4222'}" + rest, "c.yaml:1: beyond loopback the embedded broker needs credentials"},
		{"nats: {listen: 'localhost:4222', url: n}" + rest, "c.yaml:1: nats has both listen"},
		{"nats: {url: 'http://u:CANARY-p@n'}" + rest, "c.yaml:1: url must look like"},
		{"nats: {url: 'ws://a,nats://b'}" + rest, "c.yaml:1: url mixes WebSocket"},
		{"nats: {max_age: 1ms}" + rest, "c.yaml:1: max_age must be at least 1s"},
		{"nats: {username: u}" + rest, "c.yaml:1: nats needs username and password together"},
		{"nats: {max_bytes: 1 lot}" + rest, `c.yaml:1: max_bytes: "1 lot" is not a size`},
		{"nats: {replicas: 3}" + rest, "c.yaml:1: the embedded broker is one server"},
		{"cluster: {name: prod}" + rest, "c.yaml:1: a cluster's instances meet in an external NATS"},
		{"cluster: {lease: 9s}" + rest, "c.yaml:1: cluster needs a name"},
		{"ignore: [{reason: noise}]" + rest, "c.yaml:1: this rule would ignore everything"},
		{"ignore:\n  - kind: stael" + rest, `c.yaml:2: "stael" is no kind; did you mean "stale"?`},
		{"ignore: [{path: description}]" + rest, `write "*/description"`},
		{"ignore:\n  - resource: *.x" + rest, "c.yaml:2: not valid YAML: a value that starts with * is an alias; put it in quotes"},
		{anIntent, "c.yaml:1: there are no targets"},
		{aTarget, "c.yaml:1: there are no intents"},
		{aTarget + "intents: [{name: a}]", `c.yaml:2: intent "a" needs either source or command`},
		{aTarget + "intents: [{source: x}]", "c.yaml:2: this intent has no name"},
		{aTarget + "intents: [{name: a, command: tofu state pull}]", "c.yaml:2: command must be a list"},
		{"inventory: absent.yaml" + rest, "c.yaml:1: inventory: cannot read"},
		{"inventory: {url: 'https://a', netbox: 'https://b'}" + rest, "c.yaml:1: inventory needs one of"},
		{target("ssh: {address: r1}"), "c.yaml:3: ssh cannot verify the host key"},
		{target("platform: aci"), `c.yaml:3: target "r1" has no address; add apic:`},
		{gnmi("platform: ios-xe"), `c.yaml:3: platform: "ios-xe" is unknown; did you mean "iosxe"?`},
		{gnmi("platform: ndo"), "c.yaml:3: gnmi does not reach the platform ndo"},
		{target("gnmi: r1"), "c.yaml:3: gnmi must be a mapping with keys from address,"},
		{target("gnmi: {}"), "c.yaml:3: address must be a host and a port"},
		{target("gnmi: {address: 'r1:99999'}"), "c.yaml:3: address must be a host and a port"},
		{target("gnmi: {address: 'grpc://r1:1'}"), "c.yaml:3: address must be a host and a port"},
		{target("host: r1"), "write it under the protocol"},
		{gnmi("labels: {my-site: a}"), `c.yaml:3: "my-site" is no Prometheus label name`},
		{gnmi("labels: {job: a}"), "c.yaml:3: the label job is taken"},
		{gnmi("strict: maybe"), "c.yaml:3: strict: write true or false"},
		{gnmi("credentials: lab"), `c.yaml:3: no credentials are named "lab"`},
		{gnmi("username: u"), `c.yaml:3: target "r1" has no password`},
		{gnmi("password: CANARY-p"), `c.yaml:3: target "r1" has no username`},
		{gnmi(login + "password_file: c.yaml"), "c.yaml:3: password and password_file are both set"},
		{gnmi("password_file: absent"), "c.yaml:3: password_file: cannot read"},
		{gnmi("password:CANARY-p"), `c.yaml:3: write a colon and a space after "password"`},
		{gnmi("password: ${P}"), `c.yaml:3: not valid YAML: within { } or [ ], a variable needs quotes`},
		{password("${NETDRIFT_UNSET}"), "c.yaml:6: password: the environment variable NETDRIFT_UNSET is not set"},
		{password("*CANARY-p"), "c.yaml:6: not valid YAML: a value that starts with * is an alias"},
		{password("!CANARY-p"), "c.yaml:6: password starts with !"},
		{password("&CANARY-p"), "c.yaml:6: password has no value"},
		{password("{CANARY-p}"), "c.yaml:6: password must be text"},
		{gnmi("tls: {insecure_skip_verify: true}"), "pin a self-signed one with tls.fingerprint"},
		{gnmi("tls: {fingerprint: abc}"), "c.yaml:3: fingerprint: write the 64 hex digits"},
		{gnmi("tls: {ca_file: c.yaml}"), "holds no PEM certificate"},
		{gnmi("tls: {cert_file: c.yaml}"), "c.yaml:3: tls needs cert_file and key_file together"},
		{target(login + "netconf: {address: r1}"), "c.yaml:3: netconf cannot verify the host key"},
		{target(login + "netconf: {address: r1, fingerprint: 'MD5:00'}"), "c.yaml:3: fingerprint: write the SHA256:"},
		{gnmi("jump_host: bastion"), "c.yaml:3: jump_host: write none, or a mapping"},
		{gnmi("jump_host: {address: b, username: u, password: CANARY-p}"), "c.yaml:3: jump_host cannot verify the host key"},
		{gnmi("jump_host: {address: b, known_hosts: c.yaml}"), "c.yaml:3: jump_host has no login"},
		{target(login + "ndo: {url: 'https://nd', proxy_url: 'ftp://u:CANARY-p@proxy'}"), "c.yaml:3: proxy_url: write it like"},
		{target(login + "apic: {urls: []}"), "c.yaml:3: apic names no controller"},
		{target(login + "apic: {urls: [apic1]}"), "c.yaml:3: a controller's URL must look like"},
		{target(login + "apic: {urls: ['http://apic1']}"), "c.yaml:3: a controller's URL must look like"},
		{target(login + "ndo: {url: 'https://nd/#/login'}"), "c.yaml:3: a controller's URL must look like"},
		{target(login + "ndo: {url: 'https://u:CANARY-p@nd'}"), "c.yaml:3: the URL holds a login"},
		{target(login + "certificate_name: c, apic: {urls: ['https://a']}"), "add its key_file"},
		{strings.Repeat("#\n", maxFileSize/2+1), "c.yaml: larger than the limit of 8 MiB"},
		{"a: " + strings.Repeat("[", 20_000), "not valid YAML"},
		{"web: &a {<<: *a}" + rest, "more than the limit of 1000000 values"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := Load(folder(t, "c.yaml", test.text) + "/c.yaml")
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("got: %v", err)
			}
		})
	}
}

func TestMistakesAreGatheredAndBounded(t *testing.T) {
	var text strings.Builder
	for i := range 25 {
		fmt.Fprintf(&text, "key%d: 1\n", i)
	}
	_, err := Load(folder(t, "c.yaml", text.String()) + "/c.yaml")
	if lines := strings.Split(err.Error(), "\n"); len(lines) != maxShown+1 || lines[maxShown] != "and 15 more" {
		t.Errorf("got: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(anIntent + aTarget + "defaults: &d {strict: true, labels: {a: b}}\ncredentials: {x: {<<: [*d]}}\nnats: {url: a}")
	path := f.TempDir() + "/c.yaml"
	f.Fuzz(func(t *testing.T, text string) {
		write(t, path, text)
		if c, err := LoadAs(path, SyntaxOnly); (c == nil) == (err == nil) {
			t.Errorf("got %v and %v", c, err)
		}
	})
}
