package selector

import (
	"strings"
	"testing"

	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestResourcePatterns(t *testing.T) {
	const nested = `module.site["a.b]"].module.access[0].iosxe_aaa.main["x"]`
	for _, test := range []struct {
		pattern, address   string
		matches, literally bool
	}{
		{"iosxe_aaa*", "iosxe_aaa.main", true, true},
		{"iosxe_aaa.main", `iosxe_aaa.main["x"]`, true, true},
		{"*iosxe_aaa*", nested, true, true},
		{"module.site", nested, true, true},
		{nested, nested, true, true},

		{"iosxe_aaa*", "module.x.iosxe_aaa.main", true, false},
		{"iosxe_aaa*", nested, true, false},
		{"iosxe_aaa", nested, true, false},
		{"iosxe_aaa", "iosxe_aaa.main", true, false},
		{`iosxe_aaa.main["x"]`, nested, true, false},
		{"module.access", nested, true, false},
		{"module.access.*", nested, true, false},
		{"module.access[0].iosxe_aaa.main", nested, true, false},
		{"module.site.module.access.iosxe_aaa.main", nested, true, false},
		{"module.site.module.access[0].iosxe_*", nested, true, false},
		{`module.site["a.b]"].module.access.iosxe_aaa.main`, nested, true, false},

		{"iosxe_aaa", "iosxe_aaa_accounting.main", false, false},
		{"aaa*", nested, false, false},
		{"main", nested, false, false},
		{"*.x", "module.x.iosxe_aaa.main", false, false},
		{`iosxe_aaa.main["y"]`, nested, false, false},
		{"module.access[1].*", nested, false, false},
		{"module.site.iosxe_aaa.main", nested, false, false},
		{"iosxe_aaa*", `module.m["a.iosxe_aaa"].iosxe_vlan.v`, false, false},
		{"iosxe_aaa*", "", false, false},
		{"b*c", strings.Repeat("module.m[0].", 100) + "a.b", false, false},
	} {
		s, f := Selector{Resource: test.pattern}, &netdriftv1.Finding{Resource: test.address}
		if got := s.Matches(f, nil); got != test.matches {
			t.Errorf("%s on %s: Matches gave %t", test.pattern, test.address, got)
		}
		if got := s.MatchesLiterally(f, nil); got != test.literally {
			t.Errorf("%s on %s: MatchesLiterally gave %t", test.pattern, test.address, got)
		}
	}
}

func TestNamePatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, name      string
		matches, literally bool
	}{
		{"emea*", "emea/ams", true, true},
		{"r[1", "r[1", true, true},
		{"emea?ams", "emea/ams", true, false},
		{"leaf[0-4]*", "leaf3/a", true, false},
		{"leaf[0-4]", "leaf5", false, false},
		{"leaf?", "leaf10", false, false},
	} {
		f, labels := &netdriftv1.Finding{Target: test.name}, map[string]string{"site": test.name}
		for _, s := range []Selector{{Target: test.pattern}, {Labels: map[string]string{"site": test.pattern}}} {
			if s.Matches(f, labels) != test.matches || s.MatchesLiterally(f, labels) != test.literally {
				t.Errorf("{%s} on %s gave %t, and literally %t", s, test.name, s.Matches(f, labels), s.MatchesLiterally(f, labels))
			}
		}
	}
}
