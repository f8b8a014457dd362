package web_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func noon() time.Time { return time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC) }

func before(d time.Duration) *timestamppb.Timestamp { return timestamppb.New(noon().Add(-d)) }

// fleet returns the four targets of testdata, and that many more with a finding on one in forty.
func fleet(t testing.TB, more int) webtest.State {
	t.Helper()
	text, err := os.ReadFile("testdata/findings.json")
	report := new(pb.Report)
	if err == nil {
		err = protojson.Unmarshal(text, report)
	}
	if err != nil {
		t.Fatal(err)
	}
	s := webtest.State{Targets: report.GetTargets(), Findings: report.GetFindings(), Intents: report.GetIntents()}
	for _, f := range slices.Backward(s.Findings) {
		s.History = append(s.History, &pb.Event{Type: pb.TypeOpened, Target: f.GetTarget(), Time: f.GetFirstSeen(), Finding: f})
	}
	s.History = slices.Insert(s.History, 2, &pb.Event{
		Type: pb.TypeResolved, Target: "ams-edge-1", Time: before(3 * time.Hour), Reason: "device_fixed",
		Finding: &pb.Finding{Kind: "changed", Resource: "iosxe_interface_loopback.router_id", Attribute: "shutdown"},
	})
	for i := range more {
		target := &pb.Target{
			Name: fmt.Sprintf("sw-%04d", i), Platform: "iosxe", State: pb.StateInSync, Labels: map[string]string{"site": "lon", "role": "access"},
			LastRead: before(time.Duration(i*7%60) * time.Second), Coverage: &pb.Coverage{Checked: 120},
		}
		if i%40 == 39 {
			target.State, target.Findings = pb.StateDrifted, 1
			s.Findings = append(s.Findings, &pb.Finding{
				Id: fmt.Sprintf("%016x", i), Target: target.GetName(), Platform: "iosxe", Kind: "changed", Cause: pb.CauseDevice, Status: pb.StatusOpen,
				Path: "/native/hostname", Resource: "iosxe_system.this", Expected: target.GetName(), Actual: "Switch", FirstSeen: before(time.Hour),
			})
		}
		s.Targets = append(s.Targets, target)
	}
	return s
}

func newClient(t *testing.T, url string) *web.Client {
	t.Helper()
	client, err := web.NewClient(web.ClientOptions{URL: url, Token: func() (string, error) { return webtest.Token, nil }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// ask sends one request. Each header is "Name: value".
func ask(t testing.TB, method, url, body string, headers ...string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}
