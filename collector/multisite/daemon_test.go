package multisite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/daemon"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAFindingIsHeldWhileNDOCannotSayWhatIsDeployed(t *testing.T) {
	for name, c := range map[string]struct{ begin, end func(*testing.T, *lab) }{
		"its template is undeployed": {
			begin: func(t *testing.T, l *lab) {
				must(t, l.ndo.Edit(schema, `[{"op": "add", "path": "/templates/T/description", "value": "new"}]`))
			},
			end: func(_ *testing.T, l *lab) { l.ndo.Deploy() },
		},
		"NDO cannot be read after a restart": {
			begin: func(_ *testing.T, l *lab) { l.ndo.Deny(schema) },
			end:   func(_ *testing.T, l *lab) { l.ndo.Deny() },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, "", "")
			// run has a daemon compare the fabric as it is, and checks all that has ever been said of it.
			run := func(change func(), want ...string) {
				t.Helper()
				d, err := daemon.Start(daemon.Options{ConfigPath: l.config})
				must(t, err)
				defer d.Close()
				catchUp := func() {
					// It answers, or fails, only after a read and a comparison.
					_, _ = d.VerifyTarget(t.Context(), "east", &pb.VerifyRequest{Ids: []string{"none"}})
				}
				testenv.Eventually(t, "the fabric has its intent", func() bool {
					east, _ := d.Target("east")
					coverage := east.GetTarget().GetCoverage()
					return coverage.GetChecked() > 0 || len(coverage.GetGaps()) > 0
				})
				catchUp()
				change()
				catchUp()
				testenv.Eventually(t, "the events come", func() bool { return len(said(d)) >= len(want) })
				if got := said(d); !slices.Equal(got, want) {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
			flood := func(value string) func() {
				return func() { must(t, l.apic.Set("alice", tenant+"/BD-web", "arpFlood", value)) }
			}
			const opened, resolved = "drift.opened changed", "drift.resolved changed device_fixed"

			run(flood("no"), opened)
			c.begin(t, l)
			run(func() {}, opened)
			c.end(t, l)
			run(func() {}, opened)
			run(flood("yes"), opened, resolved)
		})
	}
}

// said returns the fabric's findings and changes, oldest first.
func said(d *daemon.Daemon) (lines []string) {
	east, _ := d.Target("east")
	for _, e := range east.GetHistory() {
		if e.GetFinding() != nil || e.GetChange() != nil {
			line := strings.TrimPrefix(e.GetType(), "netdrift.") + " " + e.GetFinding().GetKind() + e.GetChange().GetPath() + " " + e.GetReason()
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
