package daemon_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// receiver returns a URL with a secret in it, and what gives the bodies that were posted there.
func receiver(t *testing.T) (url string, received func() []string) {
	var mu sync.Mutex
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		bodies = append(bodies, string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/CANARY-hook", func() []string {
		mu.Lock()
		defer mu.Unlock()
		return bodies
	}
}

func TestFortyRoutersGiveOneMessageAcrossARestart(t *testing.T) {
	var others []string
	for i := 2; i <= 40; i++ {
		others = append(others, fmt.Sprint("r", i))
	}
	l := newLab(t, sim.Quirks{}, others...)
	url, received := receiver(t)
	l.write("rules.yaml", fmt.Sprintf("version: 1\nrules:\n  - {name: description, targets: ['*'], path: '%s/description', value: wanted}\n", entry10))
	settings := func(wait string) string {
		return fmt.Sprintf("%sintents: [{name: rules, source: rules.yaml}]\nnotify: [{name: chat, type: slack, url: %q, wait: %s}]\n", noConfirms, url, wait)
	}
	for name := range l.routers {
		l.describe(name, "wanted")
	}
	l.start(settings("1h"))
	for name := range l.routers {
		l.describe(name, "by hand")
	}
	testenv.Eventually(t, "all have drifted", func() bool { return len(l.heard(pb.TypeOpened)) == 40 })

	l.stop()
	l.start(settings("1ms"))
	l.metric(`netdrift_notifications_total{outcome="sent",receiver="chat"} 1`)
	if got := received(); len(got) != 1 || !strings.Contains(got[0], "40 targets: 40 findings opened") || !strings.Contains(got[0], "by hand") {
		t.Errorf("the channel got %q", got)
	}
}

func TestNoSecretReachesAReceiverOrThePage(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge("/native", `{"username": [{"name": "ops", "password": {"encryption": "0", "password": "CANARY-live"}}]}`))
	l.blocks("core.tfstate", block("iosxe_username", "ops", `{"name": "ops", "password_encryption": "0", "password": "CANARY-declared"}`))
	var settings strings.Builder
	settings.WriteString(oneIntent + noConfirms + "ignore: [{path: /native/banner, reason: not ours}, {target: other}]\nnotify:\n")
	inboxes := map[string]func() []string{}
	for kind, wait := range map[string]string{"alertmanager": "", "slack": ", wait: 1ms", "teams": ", wait: 1ms", "webhook": ", wait: 1ms"} {
		url, received := receiver(t)
		inboxes[kind] = received
		fmt.Fprintf(&settings, "- {name: %[1]s, type: %[1]s, url: %q%s}\n", kind, url, wait)
	}
	l.start(settings.String())

	for kind, received := range inboxes {
		testenv.Eventually(t, kind+" hears of the secret", func() bool { return strings.Contains(fmt.Sprint(received()), "iosxe_username.ops") })
		if got := fmt.Sprint(received()); strings.Contains(got, "CANARY") {
			t.Errorf("%s got a secret: %s", kind, got)
		}
	}
	response, err := http.Get("http://" + l.daemon.Addr() + "/target?name=r1")
	l.ok(err)
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	if strings.Contains(page, "CANARY") || !strings.Contains(page, "iosxe_username.ops") || !strings.Contains(page, "not ours") || strings.Contains(page, "target=other") {
		t.Errorf("the page is:\n%s", page)
	}

	must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Baseline: true, Author: "ann", Reason: "rotated"}))
	if detail, _ := l.daemon.Target("r1"); len(detail.GetAcceptances()) == 0 {
		t.Errorf("the target's detail lacks what was accepted: %v", detail)
	}
	for kind, received := range inboxes {
		testenv.Eventually(t, kind+" hears of the end", func() bool { return strings.Contains(fmt.Sprint(received()), "accepted by ann: rotated") })
	}
}
