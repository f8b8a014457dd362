package demo

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.VerifyNoLeaks(m) }

// screen is output that can be read while it is written.
type screen struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// leavesNoFiles gives the demo a temporary folder, which must be empty again when the test ends.
func leavesNoFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
}

// start plays the demo until it has printed cue. Calling the result interrupts it.
func start(t *testing.T, options Options, cue string) (out *screen, interrupt func() error) {
	leavesNoFiles(t)
	ctx, cancel := context.WithCancel(t.Context())
	out, done := new(screen), make(chan error, 1)
	go func() { done <- Run(ctx, out, options) }()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the demo printed:\n%s", out)
		}
	})
	testenv.Eventually(t, "the demo prints "+cue, func() bool { return len(done) > 0 || strings.Contains(out.String(), cue) })
	if len(done) > 0 {
		t.Fatalf("it ended with %v:\n%s", <-done, out)
	}
	return out, func() error { cancel(); return <-done }
}

func TestTheDemoPlaysEveryStory(t *testing.T) {
	leavesNoFiles(t)
	var out screen
	if err := Run(t.Context(), &out, Options{}); err != nil {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	rest := out.String()
	for _, want := range []string{
		`router8001 +iosxe +1 resource +in sync`,
		`match source-protocol bgp 65001 65002\n`,
		`netdrift.drift.opened.iosxe.router8001`, `"kind": "stale"`, `"actual": "65001"`, `"cause": "apply"`,
		`netdrift_findings{cause="apply",kind="stale",platform="iosxe",severity="warning",status="open",target="router8001"} 1\n`,
		`drift.resolved router8001 +device_fixed`, `remediation.fixed router8001`,
		`match source-protocol bgp 65002\n`,
		`netdrift_findings{cause="apply".*} 0\n`,
		`drift.opened orchestrator`, `hint .*mso_schema_site_bd `,
		`failed validation`, `drift.opened fabric +aci_bridge_domain.bd\n +- missing`,
		`drift.opened fabric +aci_tenant.tenant\n +~ changed annotation`, `actual +"btag"`,
		`username support privilege 15 secret 0 letmein\n`, `drift.opened router8002`, `\+ unmanaged  \(critical\)`,
		`\+ username support privilege 15 secret \(secret\)\n`,
		`drift.resolved router8002 +device_fixed`,
		`netdrift init`,
	} {
		at := regexp.MustCompile(want).FindStringIndex(rest)
		if at == nil {
			t.Fatalf("%s does not come in its turn:\n%s", want, &out)
		}
		rest = rest[at[1]:]
	}
	if count := strings.Count(out.String(), "letmein"); count != 1 {
		t.Errorf("the secret is printed %d times, and typed once:\n%s", count, &out)
	}
}

func TestKeepLeavesDriftOpen(t *testing.T) {
	out, interrupt := start(t, Options{Keep: true}, "netdrift remediate --config")
	// Two on the fabric: the tag that was added is no third.
	for _, want := range []string{`fabric .* 2 findings`, `orchestrator .* 2 findings`, `router8001 .* 1 finding`, `NETDRIFT_TOKEN=\w+\n`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%s is not in:\n%s", want, out)
		}
	}
	page, err := http.Head(regexp.MustCompile(`status page +(\S+)\n`).FindStringSubmatch(out.String())[1])
	if err != nil {
		t.Fatal(err)
	}
	page.Body.Close()
	if page.StatusCode != http.StatusOK {
		t.Errorf("the page answers %s", page.Status)
	}
	if err := interrupt(); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptedDemoEndsCleanly(t *testing.T) {
	out, interrupt := start(t, Options{}, "Apply complete!")
	if err := interrupt(); err != nil || strings.Contains(out.String(), "netdrift init") {
		t.Errorf("it ended with %v:\n%s", err, out)
	}
}

func TestATakenAddressIsAnError(t *testing.T) {
	leavesNoFiles(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	address := taken.Addr().String()
	if err := Run(t.Context(), new(screen), Options{Listen: address}); err == nil || !strings.Contains(err.Error(), address) {
		t.Errorf("got %v, want an error that names %s", err, address)
	}
}
