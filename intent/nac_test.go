package intent_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/intent"
)

func TestNetworkAsCodeYAMLIsRefusedWithAdvice(t *testing.T) {
	for text, want := range map[string]bool{
		"---\napic:\n  tenants:\n    - name: shop\n":                    true,
		"# data\r\nndo:\r\n  version: 4.4\r\n":                          true,
		"iosxe:\n  devices:\n    - name: r1\n      rules: []\n":         true,
		"version: 1\nrules:\n  - {path: /a, value: {apic: {ndo: 1}}}\n": false,
	} {
		if _, err := intent.Parse(strings.NewReader(text), intent.Options{}); errors.Is(err, intent.ErrNetworkAsCode) != want {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
