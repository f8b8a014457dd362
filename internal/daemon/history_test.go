package daemon_test

import (
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func (l *lab) client() *web.Client {
	client := must(web.NewClient(web.ClientOptions{URL: "http://" + l.daemon.Addr(), Token: l.daemon.Token}))
	l.t.Cleanup(client.Close)
	return client
}

func TestTheHistoryTellsWhoDidWhatAndGivesTheConfigurationBack(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge("/native", `{"hostname": "first"}`))
	l.start(oneIntent + noConfirms)
	l.catchUp()
	beforeChanges := time.Now()

	l.ok(l.r1.Merge("/native", `{"hostname": "second", "username": [{"name": "guest", "password": {"password": "CANARY-guest"}}]}`))
	id := l.expect("opened r1 unmanaged > device open").Finding.Id
	must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Ids: []string{id}, Author: "ops", Reason: "CHG-1"}))
	l.expect("resolved r1 unmanaged > device open accepted")
	if listed := must(l.client().Acceptances(t.Context(), nil)).Acceptances; len(listed) != 1 || listed[0].Reason != "CHG-1" {
		t.Errorf("these are accepted: %v", listed)
	}
	must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Ids: []string{id}, Undo: true, Author: "ops"}))
	l.expect("opened r1 unmanaged > device open")
	silence := must(l.daemon.AddSilence(t.Context(), &pb.Silence{
		Selector: &pb.Selector{Target: "r1", Kind: "missing"}, Author: "ops", Reason: "window",
		StartsAt: timestamppb.Now(), EndsAt: timestamppb.New(time.Now().Add(time.Hour)),
	}))
	l.ok(l.client().RemoveSilence(t.Context(), silence.Id, "night shift"))
	testenv.Eventually(t, "the new configuration is kept", func() bool {
		content, _ := l.client().Configuration(t.Context(), "r1", time.Now())
		_, _ = noSecrets{t}.Write(content)
		return strings.Contains(string(content), "guest")
	})
	l.stop()
	l.boot()

	client := l.client()
	want := []string{
		pb.TypeChangeChanged, pb.TypeOpened, pb.TypeOpened, pb.TypeResolved, pb.TypeSilenceAdded, pb.TypeSilenceRemoved,
		pb.TypeTargetAdded, pb.TypeTargetUnaccepted,
	}
	var types []string
	testenv.Eventually(t, "the history has it all", func() bool {
		types = nil
		for _, row := range must(client.History(t.Context(), url.Values{"target": {"r1"}})).Events {
			types = append(types, row.Type)
			if row.Type == pb.TypeSilenceRemoved && row.Author != "night shift" {
				t.Errorf("the silence was ended by %q", row.Author)
			}
		}
		return len(types) >= len(want)
	})
	slices.Sort(types)
	if !slices.Equal(types, want) {
		t.Errorf("the history has %v", types)
	}
	if byOps := must(client.History(t.Context(), url.Values{"author": {"ops"}})).Events; len(byOps) != 3 {
		t.Errorf("ops did %v", byOps)
	}
	if content := string(must(client.Configuration(t.Context(), "r1", beforeChanges))); !strings.Contains(content, "first") || strings.Contains(content, "guest") {
		t.Errorf("the configuration was:\n%s", content)
	}
	for _, format := range []string{"html", "csv"} {
		body := must(client.Report(t.Context(), url.Values{"format": {format}}))
		report := string(must(io.ReadAll(body)))
		l.ok(body.Close())
		if !strings.Contains(report, "accepted by ops: CHG-1") || !strings.Contains(report, "second") || strings.Contains(report, "CANARY") {
			t.Errorf("the %s report is:\n%s", format, report)
		}
	}
}
