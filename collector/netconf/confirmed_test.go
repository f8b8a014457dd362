package netconf

import (
	"context"
	"errors"
	"testing"
	"time"

	netconfclient "github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestConfirmedCommitOnNetconfd(t *testing.T) {
	options := startNetconfd(t, "candidate", decode(t, `"hostname": "before"`))
	must(t, write(t, options, asXML(decode(t, `"hostname": "before"`))))
	source := open(t, options)
	running := func() string {
		tree, err := read(t, source, nil)
		must(t, err)
		return hostname(tree)
	}
	// commit returns the hostname that another session saw during the check.
	commit := func(name string, check func(dropSession func()) error) (seen string, err error) {
		err = patiently(t, func(ctx context.Context) error {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			run := func(context.Context) error {
				seen = running()
				return check(cancel)
			}
			return netconfclient.NewWriter(options).Apply(ctx,
				&netconfclient.Check{Run: run, Timeout: time.Minute}, asXML(decode(t, `"hostname": "`+name+`"`)))
		})
		return seen, err
	}

	for name, check := range map[string]func(func()) error{
		"refused": func(func()) error { return errors.New("the daemon cannot read the device") },
		"dropped": func(dropSession func()) error {
			dropSession()
			return context.Canceled
		},
	} {
		if seen, err := commit(name, check); seen != name || !errors.Is(err, netconfclient.ErrRolledBack) {
			t.Fatalf("%s: the check saw %q, and the write gave %v", name, seen, err)
		}
		testenv.Eventually(t, "the commit is rolled back", func() bool { return running() == "before" })
	}

	if seen, err := commit("kept", func(func()) error { return nil }); seen != "kept" || err != nil {
		t.Fatalf("the check saw %q, and the write gave %v", seen, err)
	}
	// The next write needs the locks, so the confirming session has ended by then, and the candidate is clean.
	must(t, write(t, options, asXML(decode(t, `"ip": {}`))))
	if got := running(); got != "kept" {
		t.Errorf("a confirmed commit left the hostname %q", got)
	}
}
