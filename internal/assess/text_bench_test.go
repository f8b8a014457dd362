package assess_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

// longText has ports, one long access list and many routes, a third of its lines each.
func longText(lines int) string {
	text := []byte("version 17.15\n")
	for i := range lines / 15 {
		text = fmt.Appendf(text, "interface GigabitEthernet%d/0/%d\n description desk %d\n", i/48, i%48, i)
		text = fmt.Appendf(text, " switchport access vlan %d\n switchport mode access\n spanning-tree bpduguard enable\n", i%4000)
	}
	text = append(text, "ip access-list extended LONG\n"...)
	for i := range lines / 3 {
		text = fmt.Appendf(text, " %d permit tcp any host 10.%d.%d.%d eq 443\n", 10*i+10, i>>16, i>>8&255, i&255)
	}
	for i := range lines / 3 {
		text = fmt.Appendf(text, "ip route 10.%d.%d.%d 255.255.255.255 192.0.2.1\n", i>>16, i>>8&255, i&255)
	}
	return string(text) + "end\n"
}

// BenchmarkText parses a text in which one line has changed, and compares it with what a daemon would already hold.
func BenchmarkText(b *testing.B) {
	hardening := must(intent.Parse(strings.NewReader(string(must(os.ReadFile("../../examples/hardening.yaml")))), intent.Options{}))
	rules, _, _ := assess.SplitByTarget(hardening, assess.Route{}, []assess.Target{router})
	for _, lines := range []int{100_000, 200_000, 400_000} {
		text := longText(lines)
		earlier, edited := must(router.Platform.Decode([]byte(text))), []byte(strings.Replace(text, "desk 7\n", "desk 8\n", 1))
		for _, test := range []struct {
			name     string
			parts    []*assess.TargetIntent
			baseline model.Node
		}{
			{"baseline", nil, earlier},
			{"itself", []*assess.TargetIntent{{Intent: "text", Config: earlier}}, model.Node{}},
			{"hardening", []*assess.TargetIntent{rules[router.Name]}, model.Node{}},
		} {
			b.Run(fmt.Sprintf("%s/%d", test.name, lines), func(b *testing.B) {
				for b.Loop() {
					result := assess.AssessSince(router, test.parts, test.baseline, must(router.Platform.Decode(edited)))
					if len(result.Findings)+len(result.Changes) == 0 {
						b.Fatal("nothing was found")
					}
				}
			})
		}
	}
}
