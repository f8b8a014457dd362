package drift_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/code"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// codeFollows parts a state from its Terraform code in a step's intents.
const codeFollows = "\x00"

func joinedWith(t *testing.T, document *intent.Document, terraform string) *intent.Document {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(terraform), 0o600); err != nil {
		t.Fatal(err)
	}
	return code.Join(document, code.Additions{Directory: must(code.Load(dir))})
}

// coded is a state of that serial with the route map, and a block that writes its description as given.
func coded(serial int, stored, written, more string) docs {
	text := strings.Replace(state(routeMap(stored, "65001")), `"serial": 1`, fmt.Sprintf(`"serial": %d`, serial), 1)
	return docs{"core": text + codeFollows + `resource "iosxe_route_map" "one" {
		` + more + `
		entries = [{ seq = 10, operation = "permit", match_source_protocol_bgp = ["65001"], description = ` + written + ` }]
	}`}
}

func wantFinding(holds func(*pb.Finding) bool) func(*fixture) {
	return func(f *fixture) {
		f.record.Update(f.now, func(tx *alerts.Tx) {
			if entries := tx.Entries(); len(entries) != 1 || !holds(entries[0].Finding) {
				f.t.Errorf("got the findings %v", entries)
			}
		})
	}
}

func wantSource(source string) func(*fixture) {
	return wantFinding(func(f *pb.Finding) bool { return f.GetSource() == source })
}

func TestCodeBesideTheState(t *testing.T) {
	inSync := step{native: onDevice("a", "65001"), intents: coded(1, "a", `"a"`, "")}
	byHand := step{native: onDevice("b", "65001"), want: events("opened changed a>b device")}
	for name, steps := range map[string][]step{
		"a first read cannot tell hidden drift from new code": {
			{native: onDevice("b", "65001"), intents: coded(1, "b", `"a"`, ""), want: events("opened changed a>b pending")},
			{intents: coded(1, "b", `"b"`, ""), want: events("resolved changed a>b pending intent_changed")},
		},
		"a literal outlasts a refresh, and keeps the cause": {
			inSync, byHand,
			{after: 2 * settle, intents: coded(2, "b", `"a"`, "")},
			{native: onDevice("a", "65001"), want: events("resolved changed a>b device device_fixed")},
		},
		"code that keeps the change ends it": {
			inSync, byHand,
			{after: 2 * settle, intents: coded(1, "a", `"b"`, ""), want: events("resolved changed a>b device intent_changed")},
		},
		"so it does after a refresh": {
			inSync, byHand,
			{after: 2 * settle, intents: coded(2, "b", `"a"`, "")},
			{intents: coded(2, "b", `"b"`, ""), want: events("resolved changed a>b device intent_changed")},
		},
		"so does ignore_changes": {
			inSync, byHand,
			{after: 2 * settle, intents: coded(1, "a", `"a"`, "lifecycle { ignore_changes = [entries] }"), want: events("resolved changed a>b device intent_changed")},
			{native: onDevice("c", "65001"), want: events("change changed description b>c")},
		},
		"a moved line is no event": {
			inSync, byHand,
			{do: wantSource("main.tf:3")},
			{intents: coded(1, "a", `"a"`, "\n\n"), do: wantSource("main.tf:5")},
			{restart: true, do: wantSource("main.tf:5")},
		},
		"nothing advises putting back the drift that a state holds": {
			{native: onDevice("a", "65001"), intents: coded(1, "a", "var.text", "")}, byHand,
			{after: 2 * settle, intents: coded(2, "b", "var.text", ""), want: events("updated changed a>b device absorbed")},
			{
				native: onDevice("a", "65001"), want: events("resolved changed a>b device absorbed device_fixed", "opened changed b>a pending"),
				do: wantFinding(func(f *pb.Finding) bool {
					return len(f.GetFix().GetEdits())+len(f.GetFix().GetCli()) == 0 && strings.HasSuffix(f.GetFix().GetTerraform(), "-refresh-only")
				}),
			},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}
