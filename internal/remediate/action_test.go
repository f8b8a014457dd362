package remediate

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	delegateAll = "dry_run: false\npolicy: {allow: [{target: '*', action: a}]}\n"
	awkward     = `x", "admin": true, "y": "$(touch ran) {{.}}`
)

func awkwardPath(f *pb.Finding) { f.Path = awkward }

// The example that the Standard Webhooks libraries test themselves with.
func TestSignatureIsTheStandards(t *testing.T) {
	got, err := sign("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestWebhook(t *testing.T) {
	var calls atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		header := request.Header.Get
		signature, _ := sign("CANARY-secret", header("Webhook-Id"), header("Webhook-Timestamp"), body)
		var fields map[string]any
		if err := json.Unmarshal(body, &fields); err != nil || len(fields) != 2 || fields["path"] != awkward ||
			header("Webhook-Signature") != signature || header("Authorization") != "Bearer CANARY-token" {
			t.Errorf("got %s under %v", body, request.Header)
		}
		if calls.Add(1) == 1 {
			http.Error(w, "CANARY-answer", http.StatusBadGateway)
		}
	}))
	defer receiver.Close()

	r := newRig(t, 1, iosxe.Options{})
	r.start(delegateAll + fmt.Sprintf(`actions: {a: {webhook: {url: "%s/CANARY-path", secret: CANARY-secret,
  headers: {Authorization: Bearer CANARY-token}, body: '{"path": {{.Path}}, "event": {{.Event}}}'}}}`, receiver.URL))
	event := r.drift("r1", awkwardPath)
	r.publish(event)
	r.expect("deferred/action", "delegated")
	r.publish(event)
	r.expect("skipped/replayed")
	if calls.Load() != 2 {
		t.Errorf("the webhook was called %d times, want 2", calls.Load())
	}

	receiver.Close()
	r.publish(r.drift("r1"))
	r.expect("deferred/action", "failed/action")
	r.expectWrites(0)
}

func TestCommand(t *testing.T) {
	sh := testenv.Program(t, "sh")
	t.Setenv("WRITE_PASSWORD", "CANARY-variable")
	t.Setenv("TF_WORKSPACE", "prod")
	r := newRig(t, 1, iosxe.Options{})
	action := fmt.Sprintf(`actions: {a: {command: [%q, -c, 'cat >event; env >env; printf %%s "$0" >argument', '$(touch ran) *'], env: [TF_WORKSPACE]}}`, sh)
	read := func(name string) string { text, _ := os.ReadFile(filepath.Join(r.dir, name)); return string(text) }

	r.start(strings.Replace(delegateAll, "false", "true", 1) + action)
	r.publish(r.drift("r1", awkwardPath))
	r.expect("dry_run")
	if read("event") != "" {
		t.Error("a dry run ran the command")
	}

	r.start(delegateAll + action)
	r.expect("delegated")
	event := new(pb.Event)
	if err := protojson.Unmarshal([]byte(read("event")), event); err != nil || event.GetFinding().GetPath() != awkward {
		t.Errorf("standard input was %s", read("event"))
	}
	if env := read("env"); strings.Contains(env, "CANARY") || !strings.Contains(env, "TF_WORKSPACE=prod") || read("argument") != "$(touch ran) *" {
		t.Errorf("the argument was %q, and the environment:\n%s", read("argument"), env)
	}
	r.expectWrites(0)
}

func TestACommandThatHangsIsEnded(t *testing.T) {
	r := newRig(t, 1, iosxe.Options{})
	r.start(delegateAll + fmt.Sprintf("limits: {attempts: 1}\nactions: {a: {command: [%q, '600'], timeout: 50ms}}", testenv.Program(t, "sleep")))
	r.publish(r.drift("r1"))
	if failed := r.expect("failed/action"); !strings.Contains(failed.GetMessage(), "deadline exceeded") {
		t.Errorf("the message is %q", failed.GetMessage())
	}
}
