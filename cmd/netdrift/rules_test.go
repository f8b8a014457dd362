package main

import "testing"

func TestRulesMeanWhatTheySay(t *testing.T) {
	const (
		bd     = "/fvBD[dn=uni/tn-shop/BD-web]"
		schema = "/schemas[id=s]/templates[name=T]"
	)
	inFolder(t,
		"router", `{"Cisco-IOS-XE-native:native": {"hostname": "r1", "enable": {"secret": {"secret": "CANARY-3"}}, "username": [{"name": "admin", "privilege": 15}, {"name": "guest"}],
			"ip": {"name-server": {"no-vrf-ordered": ["192.0.2.1", "192.0.2.2"]}}, "snmp-server": {"community-config": [{"name": "CANARY-1"}]}}}`,
		"fabric", `{"totalCount": "1", "imdata": [{"fvTenant": {"attributes": {"dn": "uni/tn-shop", "descr": "ftp://u:CANARY-1@a"}}}]}`,
		"ndo", `{"api/v1/schemas/s": {"id": "s", "templates": [{"name": "T", "bds": [{"name": "a", "description": "ftp://u:CANARY-1@a"}, {"name": "b"}]}]}}`,
	)
	for _, test := range []struct {
		live, rule string
		status     int
		text       string
	}{
		{"router", `path: /native/hostname`, 0, "in sync"},
		{"router", `path: /native/banner/motd/banner`, 2, "no fix"},
		{"router", `path: /native/ntp`, 2, "no fix"},
		{"router", `path: "/native/username[name=guest]/secret/secret"`, 2, "missing"},
		{"router", `path: "/native/username[name=guest]", value: {secret: {secret: CANARY-2}}`, 2, "missing"},

		{"router", `path: /native/username`, 1, "name one entry"},
		{"router", `path: /native/username, value: [{name: admin}]`, 0, "in sync"},
		{"router", `path: /native/username, mode: exact, value: [{name: admin, privilege: 15}]`, 2, "1 stale"},
		{"router", `path: /native/username, mode: exact, value: []`, 2, "2 stale"},
		{"router", `path: /native/username, value: [{name: admin, privilige: 1}]`, 1, `did you mean "privilege"?`},
		{"router", `path: /native/ip/name-server/no-vrf-ordered, mode: exact, value: [192.0.2.2, 192.0.2.1]`, 2, "1 reordered"},
		{"ndo", `path: "` + schema + `/bds", mode: exact, value: [{name: a}]`, 2, "bds[name=b]"},

		{"router", `path: "/native/username[name=*]/privilege", mode: absent`, 2, "+ username admin privilege 15"},
		{"fabric", `path: "/fvTenant[dn=uni/tn-s*]", mode: absent`, 2, "stale"},
		{"router", `path: /native/ip/http/server, mode: absent`, 1, "value: false"},
		{"router", `path: /native/ip/http/server, value: no`, 1, "true or false"},
		{"router", `path: "/native/username[name=admin]", value: {privilege: high}`, 1, "whole number"},
		{"router", `path: "/native/username[name=admin]", value: {name: root}`, 1, "another name"},
		{"ndo", `path: "` + schema + `/bds[name=a]", value: {arpFlood: no}`, 1, "true or false"},
		{"ndo", `path: "` + schema + `/bds[name=a]", value: {name: b}`, 1, "another name"},
		{"ndo", `path: "` + schema + `/bds[name=a]", value: {description: }`, 1, "has no value"},
		{"fabric", `path: "` + bd + `", value: {descr: }`, 1, "has no value"},
		{"router", `path: "/native/snmp-server/community[name=CANARY-1]", mode: absent`, 2, "stale"},
		{"router", `path: /hostname, value: r1`, 1, "/native"},
		{"fabric", `path: "` + bd + `/arpFlood", value: no`, 2, "missing"},

		// invoke looks for the secrets.
		{"router", `path: "/native/snmp-server/community-config[name=CANARY-1]", mode: absent`, 2, "# /native/snmp-server/community-config[name=secret:"},
		{"router", `path: "/native/snmp-server/community-config[name=CANARY-1]/permision"`, 1, "line 2"},
		{"router", `path: /native/hostname}, {targets: other, path: "/native/snmp-server/community-config[name=CANARY-1]"`, 0, "the rule at line 2"},
		{"fabric", `path: "/snmpCommunityP[dn=uni/fabric/snmppol-default/community-CANARY-1]"`, 2, "community-secret:"},
		{"fabric", `path: "/fvTenant[dn=uni/tn-shop]/descr", value: "ftp://u:CANARY-1@b"`, 2, "involves a secret"},
		{"ndo", `path: "` + schema + `/bds[name=a]/description", value: "ftp://u:CANARY-1@b"`, 2, "no fix"},
	} {
		save(t, "rules", "version: 1\nrules: [{"+test.rule+"}]")
		t.Run(test.rule, func(t *testing.T) {
			invoke(t, "diff", "--intent", "rules", "--live", test.live, "--fix", "--verbose").wants(test.status, test.text)
		})
	}
}
