package notify

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func wantTitles(t *testing.T, h *hook, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, h.titles(t)); diff != "" {
		t.Errorf("the messages differ (-want +got):\n%s", diff)
	}
}

func TestFortyDevicesGiveOneMessageFromThreeInstances(t *testing.T) {
	slack, teams, webhook := newHook(t), newHook(t), newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		for range 3 {
			run(t, d.options(), slack.receiver("slack"), teams.receiver("teams"), webhook.receiver("webhook"))
		}
		for _, eventType := range []string{pb.TypeOpened, pb.TypeResolved} {
			for i := range 40 {
				d.publish(eventOf(eventType, ntpDrift(fmt.Sprintf("sw-%02d", i))))
				time.Sleep(1500 * time.Millisecond) // as if each were polled once a minute
			}
			time.Sleep(time.Minute)
		}
	})
	wantTitles(t, webhook, "40 targets: 40 findings opened", "40 targets: 40 findings resolved")
	for _, chat := range []*hook{slack, teams} {
		bodies := chat.received()
		if len(bodies) != 2 {
			t.Fatalf("got %d messages, want one for the drift and one for its end", len(bodies))
		}
		for _, want := range []string{"warning, opened", "sw-04 and 35 more", "changed by alice", "+ Vlan1", pageURL + "/findings?path=%2Fnative%2Fntp%2Fsource"} {
			if !strings.Contains(bodies[0], want) {
				t.Errorf("no %q in %s", want, bodies[0])
			}
		}
	}
}

func TestABurstThatNeverPausesIsSent(t *testing.T) {
	h := newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		run(t, d.options(), h.receiver("webhook"))
		for i := range 15 {
			d.publish(opened(fmt.Sprint("r", i)))
			time.Sleep(7 * time.Second)
		}
		wantTitles(t, h, "15 targets: 15 findings opened")
	})
}

func TestARestartLosesAndRepeatsNothing(t *testing.T) {
	h := newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		d.publish(opened("before-the-receiver"))
		time.Sleep(time.Hour)
		_, stop := run(t, d.options(), h.receiver("webhook"))
		d.publish(opened("sent"))
		time.Sleep(time.Minute)
		d.publish(opened("in-the-burst"))
		time.Sleep(time.Second)
		stop()
		d.publish(opened("while-down"))
		time.Sleep(time.Hour)
		run(t, d.options(), h.receiver("webhook"))
		time.Sleep(time.Minute)
	})
	wantTitles(t, h, "sent: 1 finding opened", "2 targets: 2 findings opened")
}

func TestTheClaimOfADeadInstanceLapses(t *testing.T) {
	h := newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		d.publish(opened("claimed"), opened("later"))
		// This is also the stored format of the first release with notifications.
		d.values["notify.webhook"] = []byte(`{"version":1,"sent":{"sequence":0,"time":"2000-01-01T00:00:00Z"},` +
			`"through":{"sequence":1,"time":"2000-01-01T00:00:00.000000001Z"},"claimed":true}`)
		d.revisions["notify.webhook"] = 7
		run(t, d.options(), h.receiver("webhook"))
		time.Sleep(sendTimeout)
		wantTitles(t, h)
		time.Sleep(time.Minute)
	})
	wantTitles(t, h, "claimed: 1 finding opened", "later: 1 finding opened")
}

func TestAStoreThatFailsAfterTheRequestCausesNoRepeat(t *testing.T) {
	h, d := newHook(t), newDaemon()
	h.onPost = func() { d.change(func() { d.storeDown = true }) }
	testenv.Bubble(t, func(t *testing.T) {
		run(t, d.options(), h.receiver("webhook"))
		d.publish(opened("r1"))
		time.Sleep(2 * time.Minute)
		d.change(func() { d.storeDown = false })
		time.Sleep(2 * time.Minute)
	})
	wantTitles(t, h, "r1: 1 finding opened")
}

func TestRetriesKeepTheMessageAndHideTheURL(t *testing.T) {
	h, other := newHook(t, http.StatusTooManyRequests, http.StatusNotFound, http.StatusFound), newHook(t)
	var log bytes.Buffer
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		options := d.options()
		options.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		receiver := h.receiver("webhook")
		receiver.Token = config.NewSecret("CANARY-token")
		n, stop := run(t, options, receiver, other.receiver("slack"))
		d.publish(opened("first"))
		time.Sleep(35 * time.Second)
		if len(h.received()) != 1 || len(other.received()) != 1 {
			t.Errorf("got %d attempts within Retry-After, and %d messages at the other receiver", len(h.received()), len(other.received()))
		}
		const down = "# HELP netdrift_receiver_up Whether the receiver took the latest request.\n# TYPE netdrift_receiver_up gauge\n" +
			"netdrift_receiver_up{receiver=\"slack\"} 1\nnetdrift_receiver_up{receiver=\"webhook\"} 0\n"
		if err := testutil.CollectAndCompare(n, strings.NewReader(down), "netdrift_receiver_up"); err != nil {
			t.Error(err)
		}
		d.publish(opened("second"))
		time.Sleep(3 * time.Minute)
		stop()
	})
	const first = "first: 1 finding opened"
	wantTitles(t, h, first, first, first, first, "second: 1 finding opened")
	if bodies := h.received(); bodies[0] != bodies[3] {
		t.Errorf("a retry sent %s, after %s", bodies[3], bodies[0])
	}
	if got := h.requests[0].Header.Get("Authorization"); got != "Bearer CANARY-token" {
		t.Errorf("Authorization is %q", got)
	}
	if !strings.Contains(log.String(), "429 Too Many Requests") || strings.Contains(log.String(), "CANARY") {
		t.Errorf("the log has:\n%s", &log)
	}
}

func TestARejectedMessageHoldsUpNoOther(t *testing.T) {
	h := newHook(t, http.StatusBadRequest)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		run(t, d.options(), h.receiver("webhook"))
		for _, target := range []string{"rejected", "taken"} {
			d.publish(opened(target))
			time.Sleep(time.Minute)
		}
	})
	wantTitles(t, h, "rejected: 1 finding opened", "taken: 1 finding opened")
}

func TestRoutingAndReload(t *testing.T) {
	h := newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		receiver := h.receiver("webhook")
		receiver.Match = []selector.Selector{{Severity: "critical"}, {Labels: map[string]string{"site": "fra"}}}
		receiver.Except = []selector.Selector{{Target: "lab-*"}}
		n, _ := run(t, d.options(), receiver)

		critical, lab, fra, silenced := opened("critical"), opened("lab-1"), opened("fra"), opened("silenced")
		critical.Finding.Severity, lab.Finding.Severity, fra.Labels["site"] = "critical", "critical", "fra"
		silenced.Finding.Severity, silenced.Finding.Status = "critical", pb.StatusSilenced
		change := &pb.Event{Type: pb.TypeChangeAdded, Target: "fra", Labels: fra.Labels, Change: &pb.Change{Kind: "added", Path: "/native/banner"}}
		d.publish(critical, lab, fra, silenced, opened("warning"), change)
		time.Sleep(time.Minute)

		receiver.Events = []string{config.EventsChanges}
		n.Apply([]config.Receiver{receiver}, pageURL)
		time.Sleep(time.Second)
		d.publish(fra, change)
		time.Sleep(time.Minute)
	})
	wantTitles(t, h, "2 targets: 2 findings opened", "fra: 1 change")
}
