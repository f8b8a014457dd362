package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestValidateRefusesWhatRunRefuses(t *testing.T) {
	const (
		intents = "intents: [{name: a, source: rules.yaml}]\n"
		ports   = "listen: '127.0.0.1:0'\nnats: {listen: '127.0.0.1:0'}\n"
		target  = "targets: [{name: r1, gnmi: {address: '127.0.0.1:1'}}]\n"
	)
	for name, c := range map[string]struct{ config, want string }{
		"a controller without TLS":   {ports + "targets: [{name: r1, username: u, password: p, apic: {urls: ['http://127.0.0.1:1']}}]", "https://"},
		"a bad web config":           {ports + target + "web: {config_file: rules.yaml}", "rules.yaml"},
		"a file as state_dir":        {ports + target + "state_dir: rules.yaml", "state_dir"},
		"a state_dir below a file":   {ports + target + "state_dir: rules.yaml/data", "state_dir"},
		"a newer state_dir":          {ports + target + "state_dir: newer", "run a newer release"},
		"a damaged mask key":         {ports + target + "state_dir: damaged", "mask.key"},
		"one port for two listeners": {target + "listen: '127.0.0.1:24499'\nnats: {listen: '127.0.0.1:24499'}", "24499"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range map[string]string{
				"netdrift.yaml":    intents + c.config,
				"rules.yaml":       "version: 1\nrules: [{name: r, path: /native/hostname, mode: absent}]",
				"newer/format":     "99",
				"damaged/mask.key": "half",
			} {
				path := filepath.Join(dir, file)
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			invoke(t, "validate", "--config", filepath.Join(dir, "netdrift.yaml")).wants(1, c.want)
		})
	}
}

func TestDiffRefusesALiveFileWithoutNative(t *testing.T) {
	rules := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(rules, []byte("version: 1\nrules: [{name: r, path: '/native/username[name=guest]', mode: absent}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	diff := func(live string) outcome {
		return pipeInto(t, live, "diff", "--platform", "iosxe", "--intent", rules, "--live", "-")
	}
	diff(`<rpc-reply xmlns="urn:ietf:params:xml:ns:netconf:base:1.0"><data/></rpc-reply>`).wants(1, "lacks native")
	diff(`{"Cisco-IOS-XE-mdt-cfg:mdt-config-data": {}}`).wants(1, "lacks native")
	const emptyNative = `<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"/>`
	diff(`<data>`+emptyNative+`</data>`).wants(1, "lacks native")
	diff(`<data>` + emptyNative + `<interfaces xmlns="urn:ietf:params:xml:ns:yang:ietf-interfaces"><interface><name>a</name></interface></interfaces></data>`).wants(0)
	diff(`{"Cisco-IOS-XE-native:native": {}, "ietf-interfaces:interfaces": {"interface": [{"name": "a"}]}}`).wants(0)
	diff(`{"Cisco-IOS-XE-native:native": {"hostname": "a part of a configuration"}}`).wants(0)
}
