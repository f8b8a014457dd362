package notify

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/store/storetest"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAlertsAreRenewedByTheirOwnInstanceWithoutTheStore(t *testing.T) {
	h := newHook(t)
	testenv.Bubble(t, func(t *testing.T) {
		d := newDaemon()
		silenced := ntpDrift("here")
		silenced.Id, silenced.Status = "silenced", pb.StatusSilenced
		d.storeDown = true
		d.targets = []*pb.Target{{Name: "here", Instance: "a"}, {Name: "there", Instance: "b"}}
		d.findings = []*pb.Finding{ntpDrift("here"), silenced, ntpDrift("there")}
		options := d.options()
		options.Instance = "a"
		run(t, options, h.receiver("alertmanager"))
		time.Sleep(2*renewEvery + time.Second)

		var got []string
		for _, a := range slices.Concat(decodeAll[[]alert](t, h.received())...) {
			got = append(got, fmt.Sprint(a.Labels["finding"], " ", a.EndsAt.Sub(a.StartsAt)))
		}
		if diff := cmp.Diff([]string{"ntp-here 15m0s", "ntp-here 16m0s", "ntp-here 17m0s"}, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// startAlertmanager returns the URL of a real one, which passes each alert on to a webhook at once.
func startAlertmanager(t *testing.T, webhook string) string {
	t.Helper()
	program, dir := testenv.Program(t, "prometheus-alertmanager"), t.TempDir()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	settings := fmt.Sprintf("route: {receiver: hook, group_by: ['...'], group_wait: 0s, group_interval: 100ms}\n"+
		"receivers: [{name: hook, webhook_configs: [{url: %q}]}]\n", webhook)
	file := filepath.Join(dir, "alertmanager.yaml")
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, "--config.file", file, "--storage.path", dir,
		"--web.listen-address", listener.Addr().String(), "--cluster.listen-address=")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	address := "http://" + listener.Addr().String()
	testenv.Eventually(t, "Alertmanager is ready", func() bool {
		response, err := http.Get(address + "/-/ready")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return address
}

func TestARealAlertmanagerFiresAndResolves(t *testing.T) {
	pager := newHook(t)
	address := startAlertmanager(t, pager.url)
	d, broker := newDaemon(), storetest.Broker(t, "token")
	options := d.options()
	options.Stream = broker
	run(t, options, config.Receiver{Name: "am", Type: config.ReceiverAlertmanager, URL: config.NewSecret(address)})

	published := 0
	publish := func(eventType string, f *pb.Finding) {
		published++
		event := eventOf(eventType, f)
		event.Id, event.Time = fmt.Sprint(published), timestamppb.Now()
		if err := broker.Publish(t.Context(), alerts.Message(event)); err != nil {
			t.Fatal(err)
		}
	}
	// await waits until these are the last words that Alertmanager has passed on about each alert.
	await := func(want ...string) {
		t.Helper()
		testenv.Eventually(t, strings.Join(want, ", "), func() bool {
			last := map[string]string{}
			for _, body := range pager.received() {
				var page struct {
					Status       string
					CommonLabels map[string]string
				}
				_ = json.Unmarshal([]byte(body), &page)
				last[page.CommonLabels["target"]+" "+page.CommonLabels["severity"]] = page.Status
			}
			var got []string
			for name, status := range last {
				got = append(got, name+" "+status)
			}
			slices.Sort(got)
			return slices.Equal(got, want)
		})
	}

	r1, r2 := ntpDrift("r1"), ntpDrift("r2")
	publish(pb.TypeOpened, r1)
	publish(pb.TypeOpened, r2)
	await("r1 warning firing", "r2 warning firing")
	for _, want := range []string{`"alertname":"NetdriftFinding"`, `"site":"ams"`, `"changed_by":"alice"`, `+ Vlan1`, pageURL + "/target?name=r1"} {
		if all := strings.Join(pager.received(), "\n"); !strings.Contains(all, want) {
			t.Errorf("no %s in %s", want, all)
		}
	}

	r1.Severity, r2.Status = pb.SeverityCritical, pb.StatusSilenced
	publish(pb.TypeUpdated, r1)
	publish(pb.TypeUpdated, r2)
	await("r1 critical firing", "r1 warning resolved", "r2 warning resolved")

	r2.Status = pb.StatusOpen
	publish(pb.TypeResolved, r1)
	publish(pb.TypeUpdated, r2)
	await("r1 critical resolved", "r1 warning resolved", "r2 warning firing")
}
